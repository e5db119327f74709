"""The strings that spell an identifier, and the identifiers that replaced `async` and `await`."""

from __future__ import annotations

import ast

from chainercompat.migration.queries.surroundings import callee
from chainercompat.migration.rules.files import File, Files

LOOKUPS = (".get", ".pop", ".setdefault", ".has_key")


def is_exported(node: ast.expr, file: File) -> bool:
    statement = file.statement(node)
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return any(ast.unparse(target) in ("__all__", "__slots__") for target in targets)


def names_a_keyword(node: ast.expr, file: File) -> bool:
    """A key of `f(**{..})`, or one that is looked up in a function's own `**kwargs`."""
    parent = file.parent(node)
    if isinstance(parent, ast.Dict):
        outer = file.parent(parent)
        return node in parent.keys and isinstance(outer, ast.keyword) and outer.arg is None
    if isinstance(parent, ast.Call) and callee(parent, file) in LOOKUPS:
        parent = parent.func
    owner = (
        parent.comparators[0] if isinstance(parent, ast.Compare) else getattr(parent, "value", None)
    )
    function = file.scope(node).node
    if not isinstance(owner, ast.Name) or not isinstance(function, ast.FunctionDef):
        return False
    # A function that has `async_` itself looks for the old keyword on purpose.
    is_ported = any(each.arg in ("async_", "await_") for each in function.args.args)
    return not is_ported and function.args.kwarg is not None and function.args.kwarg.arg == owner.id


def is_formatted_with_renamed(node: ast.expr, file: File) -> bool:
    parent = file.parent(node)
    if not isinstance(parent, ast.Attribute) or not file.is_called(parent):
        return False
    return any(keyword.arg in ("async_", "await_") for keyword in file.parent(parent).keywords)


def has_module(name: str, files: Files) -> bool:
    parts = {part for file in files for part in file.module.path.with_suffix("").parts[-3:]}
    return bool(parts & {name, f"{name}_"})


def renamed_words(files: Files) -> set[str]:
    """The new names that the project has, whether this run or an earlier one gave them."""
    names = {f"{name}_" for name in ("async", "await") if has_module(name, files)}
    for file in files:
        if "async_" in file.text or "await_" in file.text:
            names.update(node.attr for node in file.nodes(ast.Attribute))
            names.update(node.id for node in file.nodes(ast.Name))
            names.update(node.arg or "" for node in file.nodes(ast.keyword))
            names.update(node.arg for node in file.nodes(ast.arg))
            names.update(node.name for node in file.nodes(ast.FunctionDef))
    return names
