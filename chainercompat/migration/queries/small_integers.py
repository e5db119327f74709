"""Whether a value may be made of integers of 8 or 16 bits, as pixels and sound samples are."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.array_calls import DtypeRule
from chainercompat.migration.queries.array_calls import array_call, library_names, operands_of
from chainercompat.migration.queries.definitions import Located, origins
from chainercompat.migration.queries.provenance import comes_from, sources_of
from chainercompat.migration.queries.syntax import argument, last_name, literal, short_name
from chainercompat.migration.rules.files import File

_DTYPES = frozenset({"uint8", "int8", "uint16", "int16", "ubyte", "u1", "i1", "u2", "i2", "B"})
_READERS = frozenset(
    {"cv2.imread", "cv2.imdecode", "imageio.imread", "skimage.io.imread", "skimage.img_as_ubyte"}
    | {
        f"{module}.{name}"
        for module in ("scipy.misc", "scipy.ndimage", "chainercompat.scipy_misc")
        for name in ("imread", "imresize")
    }
)
_KEEPING = frozenset({"cv2.resize", "cv2.cvtColor", "cv2.flip", "builtins.max", "builtins.min"})
_WIDENING = ("sum", "prod", "product", "cumsum")
_ARRAY_MAKERS = ("numpy.array", "numpy.asarray")


def may_be_small_integers(node: ast.expr, file: File) -> bool:
    """Only where the project shows it, by a dtype or by reading an image."""
    pending, seen = [Located(node, file)], set()
    while pending:
        if (each := pending.pop()) in seen:
            continue
        seen.add(each)
        part, home = each
        if isinstance(part, ast.Call) and "" not in library_names(part, home):
            if _makes_small_integers(part, home):
                return True
            pending += _operands_kept(part, home)
        elif isinstance(part, ast.Attribute) and part.attr not in ("T", "flat"):
            pending += origins(part, home)
        else:
            pending += sources_of(part, home)
    return False


def _dtype_of(name: str, call: ast.Call) -> ast.expr | None:
    row, operands = array_call(name), operands_of(name, call)
    if row and row.dtype_slot is not None and row.dtype_slot < len(operands):
        return operands[row.dtype_slot]
    return argument(call, 1 if name == "numpy.fromstring" else None, "dtype")


def _makes_small_integers(call: ast.Call, file: File) -> bool:
    for name in library_names(call, file):
        if dtype := _dtype_of(name, call):
            spellings = (literal(node) or last_name(node) or "" for node, _ in origins(dtype, file))
            return any(spelling.lstrip("<>") in _DTYPES for spelling in spellings)
        if name in _READERS or name.removeprefix("numpy.") in _DTYPES:
            return True
        if name in _ARRAY_MAKERS and call.args and comes_from(call.args[0], file, "PIL"):
            return True
    return False


def _operands_kept(call: ast.Call, file: File) -> list[Located]:
    """The operand whose dtype the result has, if any."""
    for name in library_names(call, file):
        row = array_call(name)
        keeps = row and row.dtype is DtypeRule.FIRST and short_name(name) not in _WIDENING
        if (keeps or name in _KEEPING) and not _dtype_of(name, call):
            return [Located(node, file) for node in operands_of(name, call)[:1]]
    return []
