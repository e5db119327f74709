"""Rewrites the syntax that only Python 2 has, with fissix's parser.

fissix's own fixers double the brackets of `print("%d" % n)`, invent names such as
`xxx_todo_changeme` and lose line numbers, so the tokens are edited here, in place.
"""

from __future__ import annotations

from chainercompat.migration.sources.changes import PYTHON2_SYNTAX, Change
from chainercompat.migration.sources.python2 import expressions, parameters, statements
from chainercompat.migration.sources.python2.tree import NotPython2, Tree, leaves, walk

__all__ = ["NotPython2", "convert"]

# Each returns what it changed, or None.
_REWRITES = {
    "NAME": statements.bare_print,
    "NOTEQUAL": expressions.not_equal,
    "NUMBER": expressions.number,
    "STRING": expressions.string,
    "atom": expressions.backticks,
    "except_clause": statements.except_clause,
    "exec_stmt": statements.exec_statement,
    "funcdef": parameters.function,
    "lambdef": parameters.lambda_,
    "old_lambdef": parameters.lambda_,
    "print_stmt": statements.print_statement,
    "raise_stmt": statements.raise_statement,
    "testlist_safe": expressions.bare_tuple,
}


def convert(text: str) -> tuple[str, list[int], list[Change]]:
    """The Python 3 text, the old line of each of its lines, and what changed."""
    tree = Tree(text)
    changes = []
    for node in reversed(list(walk(tree.root))):  # Inner nodes first.
        rewrite = _REWRITES.get(tree.kind(node))
        if rewrite and (message := rewrite(node, tree)):
            first = next(leaves(node))
            changes.append(Change(first.lineno, first.column, PYTHON2_SYNTAX, message))
    return (*tree.render(), changes)
