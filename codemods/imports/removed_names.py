"""Report the names that the target lacks and that no other rule replaces.

These are Chainer's internals, for the most part. The program would stop at each of them.
"""

import ast

from chainercompat.migration.inference.scopes import bound_name
from chainercompat.migration.queries.moved_names import (
    broken_imports,
    broken_references,
    is_in_any_release,
    path_in,
)
from chainercompat.migration.rules import Applies, Fallback, File, Manual, Results, Rule

from .._shared.function_classes import shim_for

rule = Rule(
    before="state = chainer.thread_local",
    after="state = chainer.thread_local",
    applies=Applies.ALWAYS,
)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    lacks = f"is not in Chainer {file.target}: replace it, or copy it into the project"
    for node, name in file.ask(broken_references):
        if path_in(name, file.target) is None:
            yield Fallback(Manual(node, f"`{name}` {lacks}"))
    for alias, path in file.ask(broken_imports):
        # A known name is reported where it is used, and its import goes with the last use.
        local = bound_name(alias)
        is_used = bool(file.names(local))
        stays = file.exports(local) or (is_used and not is_in_any_release(path))
        if (
            stays
            and local not in ("*", "chainer")
            and not (path_in(path, file.target) or shim_for(path))
        ):
            yield Fallback(Manual(alias, f"`{path}` {lacks}"))
