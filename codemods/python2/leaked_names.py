"""Keep the variable of a list comprehension alive where later code reads it.

In Python 2 it outlived the comprehension, and overwrote a variable of the same name. So did the
name of a caught exception. A comprehension that is a whole statement becomes a loop.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from chainercompat.migration.queries.syntax import COMPREHENSIONS, end_of, names_in
from chainercompat.migration.queries.variables import comprehension_of, takes_effect
from chainercompat.migration.rules import (
    Applies,
    Code,
    File,
    Fix,
    Line,
    Manual,
    ReplaceStatement,
    Results,
    Rule,
)

rule = Rule(
    before="""
        squares = [i * i for i in (1, 2)]
        last = i
    """,
    after="""
        squares = []
        for i in (1, 2):
            squares.append(i * i)
        last = i
    """,
    applies=Applies.PYTHON2,
)


@rule.nodes(ast.ListComp)
def check_comprehension(node: ast.ListComp, file: File) -> Results:
    if any(isinstance(each, COMPREHENSIONS[1:]) for each in file.ancestors(node)):
        return
    leaked = [name for name in _variables(node) if _is_read_after(name, node, file)]
    if not leaked:
        return
    message = f"`{leaked[0]}` is read later, and Python 3 keeps it inside the comprehension"
    if lines := _as_loop(node, file):
        yield Fix(node, message, ReplaceStatement(file.parent(node), lines))
    else:
        yield Manual(node, f"{message}; write a loop instead")


@rule.nodes(ast.ExceptHandler)
def check_handler(node: ast.ExceptHandler, file: File) -> Results:
    if node.name and _is_read_after(node.name, node, file):
        yield Manual(node, f"`{node.name}` is read later, and Python 3 deletes it; keep a copy")


def _variables(node: ast.ListComp) -> Iterator[str]:
    for loop in node.generators:
        yield from (part.id for part in ast.walk(loop.target) if isinstance(part, ast.Name))


def _is_read_after(name: str, node: Any, file: File) -> bool:
    if isinstance(file.statement(node), (ast.Return, ast.Raise)):
        return False
    scope = file.scope(node)
    later = [
        each
        for each in file.names(name)
        if takes_effect(each, file) >= end_of(node) and file.scope(each) is scope
    ]
    for each in sorted(later, key=lambda each: takes_effect(each, file)):
        if _is_on_another_branch(each, node, file):
            continue
        own = comprehension_of(each, file)
        if isinstance(own, ast.ListComp) or _is_caught(each, file):
            return False
        if own is None:
            return isinstance(each.ctx, ast.Load) or isinstance(file.parent(each), ast.AugAssign)
    return False


def _is_caught(name: ast.Name, file: File) -> bool:
    handlers = (each for each in file.ancestors(name) if isinstance(each, ast.ExceptHandler))
    return any(handler.name == name.id for handler in handlers)


def _is_on_another_branch(later: ast.AST, earlier: ast.AST, file: File) -> bool:
    around = set(file.ancestors(earlier))
    child = later
    for parent in file.ancestors(later):
        if parent in around:
            is_else = isinstance(parent, ast.If) and child in parent.orelse
            return is_else and not around.isdisjoint(parent.body)
        child = parent
    return False


def _as_loop(node: ast.ListComp, file: File) -> list[Line]:
    statement = file.parent(node)
    if isinstance(statement, ast.Expr):
        lines, body = [], Code("{}", node.elt)
    elif isinstance(statement, ast.Assign) and _is_fresh(statement, node):
        (target,) = statement.targets
        lines, body = [Line(Code("{} = []", target))], Code("{}.append({})", target, node.elt)
    else:
        return []
    if not file.source.stands_alone(statement) or "#" in file.source.of(statement):
        return []
    headers = []
    for loop in node.generators:
        headers.append(Code(f"for {ast.unparse(loop.target)} in {{}}:", loop.iter))
        headers += [Code("if {}:", test) for test in loop.ifs]
    return lines + [Line(code, depth) for depth, code in enumerate([*headers, body])]


def _is_fresh(statement: ast.Assign, node: ast.ListComp) -> bool:
    """Whether the list goes to one plain name, which the comprehension does not use."""
    target, *others = statement.targets
    return not others and isinstance(target, ast.Name) and target.id not in names_in(node)
