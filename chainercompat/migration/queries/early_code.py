"""Whether a project was written for a release before Chainer 1.9."""

from __future__ import annotations

import ast
import re
from datetime import date
from pathlib import Path

from chainercompat.migration.project.readme import mentions
from chainercompat.migration.project.subprojects import Subproject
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
_DAY_OF_1_9 = date(2016, 5, 31)
_LEAST_MINOR = re.compile(r"(?:[^<!]=|>|[@:]v?)\s*1\.(\d+)")
_EARLY_PIN = re.compile(r"(==|<=|[^<>!=~]=|[@:]v?)\s*1\.[0-8](?!\d)|<\s*1\.[1-9](?!\d)")


def predates_1_9(file: File) -> bool:
    """Of the file's own project, if the tree holds several."""
    return file.module.path in file.project.ask(_early_files)


def _early_files(tree: Files) -> set[Path]:
    early = (project for project in tree.subprojects if _is_early(project, tree))
    return {path for project in early for path in project.files}


def _is_early(project: Subproject, tree: Files) -> bool:
    if any(_EARLY_PIN.search(pin.text) for pin in project.pins):
        return True
    paths = set(project.files)
    files = [file for file in tree if file.module.path in paths]
    if any(map(_shows_later_release, files)) or tree.ask(has_lazy_links):
        return False
    seems_early = any(
        file.calls("chainer.FunctionSet") or _takes_links_from_functions(file) for file in files
    )
    # `zero_grads()` outlived 1.9 in many a tutorial, so it takes a date too.
    if not seems_early and any(file.calls("chainer.Optimizer.zero_grads") for file in files):
        seems_early = (project.last_change or _DAY_OF_1_9) < _DAY_OF_1_9
    return seems_early and not _asks_for_later_release(project)


def _shows_later_release(file: File) -> bool:
    later = file.attributes("cleargrads", "init_scope") or file.references(*_LATER_NAMES)
    return bool(later) or _reads_variable_shape(file)


def _asks_for_later_release(project: Subproject) -> bool:
    """Old habits outlive a release, so the author's own word counts for more."""
    pinned = [int(minor) for pin in project.pins for minor in _LEAST_MINOR.findall(pin.text)]
    named = (each for readme in project.readmes for each in mentions(readme, "Chainer"))
    minors = pinned or [each.minor for each in named if 1 in each.majors and each.minor is not None]
    return min(minors, default=0) >= _FIRST_LATER


def _reads_variable_shape(file: File) -> bool:
    """Early code had to say `x.data.shape`."""
    return any(file.is_variable(node.value) for node in file.attributes("shape"))


def _takes_links_from_functions(file: File) -> bool:
    return any(
        isinstance(node, ast.Attribute) and file.name_of(node.value) == "chainer.functions"
        for node in file.references("chainer.links.*")
    )
