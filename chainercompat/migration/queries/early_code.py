"""Whether a project was written for a release before Chainer 1.9."""

from __future__ import annotations

import ast
import re

from chainercompat.migration.queries.links import has_lazy_links
from chainercompat.migration.rules.files import File, Files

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


def predates_1_9(project: Files) -> bool:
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
