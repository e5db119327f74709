"""The other mentions of a place: a name, an attribute or a subscript."""

from __future__ import annotations

import ast
from typing import Any

from chainercompat.migration.queries.syntax import (
    COMPREHENSIONS,
    end_of,
    names_in,
    start_of,
)
from chainercompat.migration.rules.files import File, Files


def same(first: ast.AST, second: ast.AST, file: File) -> bool:
    """Whether two nodes are spelled alike, in one scope."""
    return _is_alike(first, second) and file.scope(first) is file.scope(second)


def spelled_alike(node: ast.AST, block: ast.AST, file: File) -> list[Any]:
    """Every place in the block that is spelled as the node is."""
    found = (each for each in _namesakes(node, file) if _is_alike(each, node))
    return [each for each in found if file.contains(block, each)]


def occurrences(node: ast.AST, file: File) -> list[Any]:
    """The same, for the node's own scope without the functions in it."""
    scope = file.scope(node)
    found = (each for each in _namesakes(node, file) if _is_alike(each, node))
    return [each for each in found if file.scope(each) is scope]


def mentions(node: ast.AST, file: File, context: type[ast.expr_context]) -> list[Any]:
    """The reads (`ast.Load`) or writes (`ast.Store`) of a variable. Attributes go by name alone."""
    if not isinstance(node, (ast.Name, ast.Attribute)):
        return []
    found = [each for each in _namesakes(node, file) if type(each.ctx) is context]
    if isinstance(node, ast.Attribute):
        return found
    owner = file.scope(node).owner_of(node.id)
    return [each for each in found if file.scope(each).owner_of(node.id) is owner]


def attribute_writes(name: str, file: File) -> list[tuple[ast.Attribute, File]]:
    """Each `anything.name = ..` in the whole project."""
    return file.project.ask(_attribute_writes).get(name, [])


def spellings(name: ast.Name, file: File) -> list[ast.Name]:
    """Every read and write of the same variable, in the order in which they take effect."""
    known = file.ask(_spellings)
    if name not in known:
        variables: dict[object, list[ast.Name]] = {}
        for each in sorted(file.names(name.id), key=lambda each: takes_effect(each, file)):
            owner = comprehension_of(each, file) or file.scope(each).owner_of(each.id)
            known[each] = variables.setdefault(owner, [])
            known[each].append(each)
    return known[name]


def takes_effect(name: ast.Name, file: File) -> tuple[int, int]:
    """Where a name is read or written, so that `x = f(x)` reads before it writes."""
    if isinstance(name.ctx, ast.Store):
        for parent in file.ancestors(name):
            if isinstance(parent, ast.comprehension):
                return start_of(file.parent(parent))
            if isinstance(parent, (ast.Assign, ast.For)):
                return end_of(parent.iter if isinstance(parent, ast.For) else parent)
            if not isinstance(parent, (ast.Tuple, ast.List)):
                break
    return start_of(name)


def comprehension_of(name: ast.Name, file: File) -> Any:
    """The comprehension whose own variable the name is, if any."""
    if name.id not in file.ask(_loop_names):
        return None
    around = [name, *file.ancestors(name)]
    for each in file.ancestors(name):
        is_inside = isinstance(each, COMPREHENSIONS) and each.generators[0].iter not in around
        if is_inside and name.id in names_in(*(loop.target for loop in each.generators)):
            return each
    return None


def _namesakes(node: ast.AST, file: File) -> list[Any]:
    """The few nodes that may be spelled as this one, found without reading the rest."""
    if isinstance(node, ast.Name):
        return file.names(node.id)
    return file.attributes(node.attr) if isinstance(node, ast.Attribute) else file.nodes(type(node))


def _is_alike(first: ast.AST, second: ast.AST) -> bool:
    if isinstance(first, ast.Name) and isinstance(second, ast.Name):
        return first.id == second.id
    if isinstance(first, ast.Attribute) and isinstance(second, ast.Attribute):
        return first.attr == second.attr and _is_alike(first.value, second.value)
    if isinstance(first, ast.Subscript) and isinstance(second, ast.Subscript):
        return _is_alike(first.value, second.value) and _is_alike(first.slice, second.slice)
    return type(first) is type(second) and ast.unparse(first) == ast.unparse(second)


def _attribute_writes(project: Files) -> dict[str, list[tuple[ast.Attribute, File]]]:
    writes: dict[str, list[tuple[ast.Attribute, File]]] = {}
    for file in project:
        for node in file.module.stored_attributes:
            writes.setdefault(node.attr, []).append((node, file))
    return writes


def _spellings(file: File) -> dict[ast.Name, list[ast.Name]]:
    """Filled by `spellings`, one name at a time."""
    return {}


def _loop_names(file: File) -> set[str]:
    return {name for scope in file.module.scopes.values() for name in scope.loop_names}
