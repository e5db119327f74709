"""Shows that a value is floating-point by looking back at where it was computed.

The analysis knows types but not dtypes, and takes `total = 0` for an integer. Both matter for
`total += loss.data` and then `total / n`, which nearly every training loop has.
"""

from __future__ import annotations

import ast

from chainercompat.migration import api
from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.kinds import FLOAT, FLOAT_ARRAY, MATRIX, NONE, PARAMETER
from chainercompat.migration.inference.models.arrays import of_dtype
from chainercompat.migration.inference.scopes import parameters_of
from chainercompat.migration.queries.surroundings import callee
from chainercompat.migration.queries.syntax import argument, short_name
from chainercompat.migration.queries.variables import attribute_writes, spellings
from chainercompat.migration.rules import File

from .writes import Located, just_stored, only_write_that_reaches, results, written

_FLOATS = frozenset({FLOAT, FLOAT_ARRAY, MATRIX, PARAMETER})
_KEEP_DTYPE = {
    *("abs", "absolute", "asarray", "copy", "get", "max", "min", "reshape", "sign", "square"),
    *("sum", "to_cpu", "to_gpu", "transpose"),
}
_TAKE_DTYPE = (".array", ".asarray", ".astype", ".empty", ".fromfile", ".ones", ".sum", ".zeros")
# Chainer's other functions take only floats, or give floats whatever they take.
_MAY_GIVE_INTEGERS = frozenset(
    """
    argmax argmin broadcast broadcast_to cast classification_summary concat copy depth2space dstack
    expand_dims flatten fliplr flipud forget get_item hstack identity pad pad_sequence permutate
    reshape rollaxis select_item separate space2depth split_axis squeeze stack swapaxes tile
    transpose transpose_sequence vstack where
    """.split()  # noqa: SIM905
)
_CLASSIFIER_RESULTS = ("loss", "accuracy")


def is_floating(node: ast.expr, file: File) -> bool:
    """Also true of a sum that is the integer 0 until the first float is added to it."""
    return _Proof().holds(node, file)


class _Proof:
    def __init__(self) -> None:
        self._known: dict[ast.AST, bool] = {}

    def holds(self, node: ast.expr, file: File) -> bool:
        if node not in self._known:
            self._known[node] = False  # A value that depends on itself proves nothing.
            values = file.values(node) - NONE.alone
            self._known[node] = (bool(values) and values <= _FLOATS) or self._by_origin(node, file)
        return self._known[node]

    def _by_origin(self, node: ast.expr, file: File) -> bool:
        if isinstance(node, ast.BinOp):
            return self.holds(node.left, file) or self.holds(node.right, file)
        if isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.Not):
            return self.holds(node.operand, file)
        if isinstance(node, (ast.Subscript, ast.Attribute)) and (value := just_stored(node, file)):
            return self.holds(value, file)
        if isinstance(node, ast.Subscript):
            return self.holds(node.value, file)
        if isinstance(node, ast.Call):
            return self._call(node, file)
        if isinstance(node, ast.Name):
            return self._variable(node, file)
        if isinstance(node, ast.Attribute):
            if node.attr in ("data", "array", "T"):
                return self.holds(node.value, file)
            return self._attribute(node, file)
        return False

    def _attribute(self, node: ast.Attribute, file: File) -> bool:
        writes = attribute_writes(node.attr, file)
        if not writes:
            return node.attr in _CLASSIFIER_RESULTS and file.is_variable(node)
        # Only of the project's own objects are these all the writes that there are.
        is_ours = all(isinstance(it, Instance) for it in file.values(node.value) - NONE.alone)
        has_default = any(cls.scope.binds(node.attr) for cls in file.facts.classes)
        return is_ours and not has_default and self._all_write_floats(writes)

    def _variable(self, node: ast.Name, file: File) -> bool:
        owner = file.scope(node).owner_of(node.id)
        if owner is None or node.id in owner.imported:
            return False
        names = spellings(node, file)
        if write := only_write_that_reaches(node, names, file):
            return self._all_write_floats([(write, file)])
        is_function = isinstance(owner.node, (ast.FunctionDef, ast.Lambda))
        if is_function and any(each.arg == node.id for each in parameters_of(owner.node)):
            return False
        return self._all_write_floats([(it, file) for it in names if type(it.ctx) is ast.Store])

    def _all_write_floats(self, writes: list[Located]) -> bool:
        # Whatever is added to a float, the sum is one.
        starts = [it for it in writes if not isinstance(it[1].parent(it[0]), ast.AugAssign)]
        values = [value for start in starts for value in written(*start)]
        if values and all(value and self.holds(*value) for value in values):
            return True
        floats = False
        for target, file in writes:
            scales = isinstance(getattr(file.parent(target), "op", None), (ast.Mult, ast.Div))
            for value in [] if scales else written(target, file):
                if value is None or not (_is_empty(value[0]) or self.holds(*value)):
                    return False
                floats |= not _is_empty(value[0])
        return floats

    def _call(self, node: ast.Call, file: File) -> bool:
        name = callee(node, file)
        dtype = argument(node, 0 if name == ".astype" else len(node.args), "dtype")
        if dtype and name.endswith(_TAKE_DTYPE):
            return of_dtype(file.values(dtype)) == FLOAT_ARRAY.alone
        if short_name(name) in _KEEP_DTYPE and not name.startswith("chainer.functions"):
            if name.startswith(".") and isinstance(node.func, ast.Attribute):
                return self.holds(node.func.value, file)
            return len(node.args) == 1 and self.holds(node.args[0], file)
        targets = file.facts.targets(node)
        if targets and all(isinstance(it, str) and _gives_floats(it) for it in targets):
            return True
        return all(result and self.holds(*result) for result in results(node, file))


def _gives_floats(function: str) -> bool:
    package, _, name = function.rpartition(".")
    if name == "__call__":
        return package.startswith(("chainer.links.", "chainercompat.v1."))
    is_function = api.stock_name(function).startswith("chainer.functions.")
    return is_function and name not in _MAY_GIVE_INTEGERS


def _is_empty(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and (node.value is None or repr(node.value) == "0")
