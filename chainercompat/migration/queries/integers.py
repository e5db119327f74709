"""Where a number is an integer, has to be one, or could be mistaken for one."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import INTEGRAL, NONE
from chainercompat.migration.queries.definitions import reads
from chainercompat.migration.queries.places import spellings
from chainercompat.migration.queries.surroundings import call_taking, consumer
from chainercompat.migration.rules.files import File

_TAKE_FLOAT_SLICES = ("numpy.mgrid", "numpy.ogrid", "numpy.r_", "numpy.c_", ".loc", ".ix")
_TAKE_SHAPES = ("numpy.zeros", "numpy.ones", "numpy.empty", "numpy.ndarray", ".reshape")


def are_integers(a: ast.expr, b: ast.expr, file: File) -> bool:
    return file.values(a) | file.values(b) <= INTEGRAL | NONE.alone


def must_be_whole(node: ast.expr, file: File) -> bool:
    """A float would have been refused as a size, or as the bound of a range or a slice."""
    while isinstance(parent := file.parent(node), (ast.BinOp, ast.UnaryOp)):
        node = parent
    if isinstance(parent, ast.Slice):
        sliced = next(it for it in file.ancestors(parent) if isinstance(it, ast.Subscript)).value
        name = file.name_of(sliced) or f".{getattr(sliced, 'attr', '')}"
        return name not in _TAKE_FLOAT_SLICES
    if isinstance(parent, ast.Tuple):
        first = getattr(call_taking(parent, file), "args", [])[:1]
        return consumer(parent, file) in _TAKE_SHAPES and parent in first
    return consumer(node, file) in ("builtins.range", "builtins.xrange", "six.moves.range")


def may_pass_for_integer(node: ast.expr, file: File) -> bool:
    """Whether the value may mingle with true integers, and so reach a `py2.div`."""
    while isinstance(parent := file.parent(node), ast.BinOp):
        if isinstance(parent.op, ast.Div):
            return False
        node = parent
    if isinstance(parent, ast.Assign) and isinstance(target := parent.targets[0], ast.Name):
        names = [name for name in spellings(target, file) if name is not target]
        return any(type(it.ctx) is ast.Store for it in names) or any(
            may_pass_for_integer(name, file) for name in reads(target, file)
        )
    name = consumer(node, file)
    is_spent = name.startswith(("builtins.", "numpy.")) and not name.endswith(("abs", "max", "min"))
    return not is_spent and not isinstance(parent, (ast.Compare, ast.Slice, ast.Subscript))
