"""Shows that a value is floating-point by looking back at where it was computed.

The analysis knows types but not dtypes, and takes `total = 0` for an integer. Both matter for
`total += loss.data` and then `total / n`, which nearly every training loop has.
"""

from __future__ import annotations

import ast
from collections import defaultdict

from chainercompat.migration.analysis.kinds import FLOAT, FLOAT_ARRAY, MATRIX, NONE, PARAMETER
from chainercompat.migration.analysis.scopes import Scope, parameters_of
from chainercompat.migration.rules import File, Files

from ._common import callee, spellings

_FLOATS = frozenset({FLOAT, FLOAT_ARRAY, MATRIX, PARAMETER})
_KEEP_DTYPE = {"abs", "asarray", "copy", "get", "max", "min", "reshape", "sum", "to_cpu", "to_gpu"}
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

_Write = tuple[ast.AST, File]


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
        if isinstance(node, ast.Call):
            return self._call(node, file)
        if isinstance(node, ast.Name):
            return self._variable(node, file)
        if isinstance(node, ast.Attribute):
            if node.attr in ("data", "array", "T"):
                return self.holds(node.value, file)
            if writes := file.project.ask(_attribute_writes).get(node.attr):
                return self._all_write_floats(writes)
            return node.attr in _CLASSIFIER_RESULTS and file.is_variable(node)
        return False

    def _variable(self, node: ast.Name, file: File) -> bool:
        owner = file.scope(node).owner_of(node.id)
        if owner is None or node.id in owner.imported:
            return False
        is_function = isinstance(owner.node, (ast.FunctionDef, ast.Lambda))
        if is_function and any(each.arg == node.id for each in parameters_of(owner.node)):
            return False
        names = [name for name in spellings(node, file) if isinstance(name.ctx, ast.Store)]
        return self._all_write_floats([(file.parent(name), file) for name in names])

    def _all_write_floats(self, writes: list[_Write]) -> bool:
        floats = False
        for statement, file in writes:
            if not isinstance(statement, (ast.Assign, ast.AugAssign)):
                return False
            scales = isinstance(getattr(statement, "op", None), (ast.Mult, ast.Div))
            if not scales and not _is_empty(statement.value):
                if not self.holds(statement.value, file):
                    return False
                floats = True
        return floats

    def _call(self, node: ast.Call, file: File) -> bool:
        name = callee(node, file)
        if name.rpartition(".")[2] in _KEEP_DTYPE and not name.startswith("chainer.functions"):
            if name.startswith(".") and isinstance(node.func, ast.Attribute):
                return self.holds(node.func.value, file)
            return len(node.args) == 1 and not node.keywords and self.holds(node.args[0], file)
        targets = file.facts.targets(node)
        return bool(targets) and all(self._gives_floats(target, file) for target in targets)

    def _gives_floats(self, target: Scope | str | None, file: File) -> bool:
        if isinstance(target, Scope):
            file = file.project.by_module[target.module]
            results = [it.value for it in file.nodes(ast.Return) if file.scope(it) is target]
            return bool(results) and all(it and self.holds(it, file) for it in results)
        package, _, name = (target or "").rpartition(".")
        if name == "__call__":
            return package.startswith(("chainer.links.", "chainercompat.v1."))
        return package == "chainer.functions" and name not in _MAY_GIVE_INTEGERS


def _is_empty(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and (node.value is None or repr(node.value) == "0")


def _attribute_writes(files: Files) -> dict[str, list[_Write]]:
    writes: dict[str, list[_Write]] = defaultdict(list)
    for file in files:
        for node in file.nodes(ast.Attribute):
            if isinstance(node.ctx, ast.Store):
                writes[node.attr].append((file.parent(node), file))
    return writes
