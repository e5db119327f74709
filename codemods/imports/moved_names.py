"""Import moved modules and names from where they live now.

Chainer 2 took the links out of `chainer.functions`, and dropped aliases such as `L.linear` and
`F.vae`. Chainer 7 moved the recurrent modules under `rnn`. Every spelling is mended: `import`,
`from .. import`, `import *` and dotted names. An unused import of a removed name is dropped.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.scopes import bound_name
from chainercompat.migration.queries.moved_names import broken_imports, broken_references, path_in
from chainercompat.migration.rules import (
    Applies,
    Fallback,
    File,
    Fix,
    MoveImport,
    Ref,
    Replace,
    Results,
    Rule,
)

from .._shared.function_classes import shim_for

rule = Rule(
    before="layer = F.Linear(3, 4)",
    after="layer = L.Linear(3, 4)",
    applies=Applies.ALWAYS,
)


@rule.nodes(ast.Module)
def check_references(_: ast.Module, file: File) -> Results:
    for node, name in file.ask(broken_references):
        if path := path_in(name, file.target):
            message = f"`{ast.unparse(node)}` is now `{path}`"
            yield Fallback(Fix(node, message, Replace(node, Ref(path))))


@rule.nodes(ast.Module)
def check_imports(_: ast.Module, file: File) -> Results:
    for alias, path in file.ask(broken_imports):
        new_path, local = path_in(path, file.target), bound_name(alias)
        binds_package = local == "chainer" and alias.name == path
        if binds_package:
            # The dotted names that went through it are respelled, and import what they need.
            new_path = None if _imports_package_too(alias, file) else "chainer"
        elif new_path is None and file.exports(local):
            if (new_path := shim_for(path)) is None:
                continue
        elif new_path is None and file.names(local):
            continue  # It goes when other rules have replaced its last use.
        message = f"`{path}` has moved" if new_path else f"`{path}` is gone, and not needed here"
        yield Fallback(Fix(alias, message, MoveImport(alias, new_path)))


def _imports_package_too(alias: ast.alias, file: File) -> bool:
    broken = {each for each, _ in file.ask(broken_imports)}
    return not broken.issuperset(file.scope(alias).imported["chainer"])
