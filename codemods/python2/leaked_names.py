"""Keep the variable of a list comprehension alive where later code reads it.

In Python 2 it outlived the comprehension, and overwrote a variable of the same name. So did the
name of a caught exception. A comprehension that is a whole statement becomes a loop.
"""

from __future__ import annotations

import ast
from collections import Counter

from chainercompat.migration.queries.leaks import is_read_after
from chainercompat.migration.queries.syntax import COMPREHENSIONS, names_in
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
from chainercompat.migration.sources.lexing import comments_in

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
    variables = names_in(*(loop.target for loop in node.generators))
    leaked = [name for name in sorted(variables) if is_read_after(name, node, file)]
    if not leaked:
        return
    message = f"`{leaked[0]}` is read later, and Python 3 keeps it inside the comprehension"
    if lines := _as_loop(node, file):
        yield Fix(node, message, ReplaceStatement(file.parent(node), lines))
    else:
        yield Manual(node, f"{message}; write a loop instead")


@rule.nodes(ast.ExceptHandler)
def check_handler(node: ast.ExceptHandler, file: File) -> Results:
    if node.name and is_read_after(node.name, node, file):
        yield Manual(node, f"`{node.name}` is read later, and Python 3 deletes it; keep a copy")


def _as_loop(node: ast.ListComp, file: File) -> list[Line]:
    statement = file.parent(node)
    if isinstance(statement, ast.Expr):
        lines, body = [], Code("{}", node.elt)
    elif isinstance(statement, ast.Assign) and _is_fresh(statement, node):
        (target,) = statement.targets
        lines, body = [Line(Code("{} = []", target))], Code("{}.append({})", target, node.elt)
    else:
        return []
    if not file.source.stands_alone(statement):
        return []
    parts, headers = [node.elt], []
    for loop in node.generators:
        headers.append(Code(f"for {ast.unparse(loop.target)} in {{}}:", loop.iter))
        headers += [Code("if {}:", test) for test in loop.ifs]
        parts += [loop.iter, *loop.ifs]
    # The comments between its parts go above the loop.
    kept = [comment for part in parts for comment in comments_in(file.source.of(part))]
    loose = Counter(comments_in(file.source.of(statement))) - Counter(kept)
    lines += [Line(None, comment=comment) for comment in loose.elements()]
    return lines + [Line(code, depth) for depth, code in enumerate([*headers, body])]


def _is_fresh(statement: ast.Assign, node: ast.ListComp) -> bool:
    """Whether the list goes to one plain name, which the comprehension does not use."""
    target, *others = statement.targets
    return not others and isinstance(target, ast.Name) and target.id not in names_in(node)
