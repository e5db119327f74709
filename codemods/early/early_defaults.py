"""Report where code from before Chainer 1.9 meant other numbers than it gives on 1.24.

Until then `wscale=s` scaled the weights by `s`, and not by its root. The migration keeps what 1.24
computes. Code counts as early if it pins such a release, or if it has the habits of one
(`FunctionSet`, `F.Linear`, `zero_grads`), uses nothing that came later, and asks for no later
release in its requirements or its README.
"""

from __future__ import annotations

import ast
import re

from chainercompat.migration import api
from chainercompat.migration.queries.links import has_lazy_links
from chainercompat.migration.rules import File, Files, Note, Results, Rule, Todo

rule = Rule(
    before="""
        model = chainer.FunctionSet()
        model.out = L.Linear(3, 2, wscale=0.25)
    """,
    after="""
        model = chainer.FunctionSet()
        # TODO(chainercompat): early-defaults: `wscale` was linear before 1.9; this keeps its root
        model.out = L.Linear(3, 2, wscale=0.25)
    """,
)

_LATER_NAMES = (
    "chainer.dataset*",
    "chainer.initializers.*",
    "chainer.iterators.*",
    "chainer.links.NStep*",
    "chainer.no_backprop_mode",
    "chainer.report",
    "chainer.training.*",
)
_FIRST_LATER = 9
_LEAST_MINOR = re.compile(r"(?:[^<!]=|>|[@:]v?)\s*1\.(\d+)")
_EARLY_PIN = re.compile(r"(==|<=|[^<>!=~]=|[@:]v?)\s*1\.[0-8](?!\d)|<\s*1\.[1-9](?!\d)")
_SCALED = api.release(1).taking("wscale")
_SUMMARY = (
    "This code seems to predate Chainer 1.9. The migration keeps the numbers of 1.24, which had "
    "already changed `wscale`, LSTM's seeded weights, BatchNormalization's `eps` and the label -1."
)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    scaled = [
        call
        for call in file.calls(*_SCALED)
        if "wscale" in call and getattr(call["wscale"], "value", None) not in (0, 1)
    ]
    is_early = file.project.ask(_is_early)
    if is_early and file.calls("chainer.links.*"):
        yield Note(_SUMMARY)
        if scaled and not file.directives.has_todo(rule.name):
            first = min((call.node for call in scaled), key=lambda node: node.lineno)
            message = "`wscale` was linear before 1.9; this keeps its root"
            yield Todo(first, message)


def _is_early(project: Files) -> bool:
    if any(_EARLY_PIN.search(pin.text) for pin in project.pins):
        return True
    if project.has_attribute("cleargrads", "init_scope") or project.ask(has_lazy_links):
        return False
    if any(file.references(*_LATER_NAMES) or _reads_variable_shape(file) for file in project):
        return False
    has_habits = project.calls("chainer.FunctionSet", "chainer.Optimizer.zero_grads")
    seems_early = has_habits or any(map(_takes_links_from_functions, project))
    return bool(seems_early) and not _asks_for_later_release(project)


def _asks_for_later_release(project: Files) -> bool:
    """Old habits outlive a release, so the author's own word counts for more."""
    pinned = [int(minor) for pin in project.pins for minor in _LEAST_MINOR.findall(pin.text)]
    return min(pinned or project.readme_minors, default=0) >= _FIRST_LATER


def _reads_variable_shape(file: File) -> bool:
    """Early code had to say `x.data.shape`."""
    return any(file.is_variable(node.value) for node in file.attributes("shape"))


def _takes_links_from_functions(file: File) -> bool:
    return any(
        isinstance(node, ast.Attribute) and file.name_of(node.value) == "chainer.functions"
        for node in file.references("chainer.links.*")
    )
