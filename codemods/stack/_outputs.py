"""Tells a Variable that may have axes from a loss, where no shape shows."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.kinds import NUMBERS, VARIABLES, VECTOR
from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.queries.surroundings import method_call
from chainercompat.migration.queries.syntax import argument, called_name, last_name, literal
from chainercompat.migration.queries.variables import mentions, occurrences
from chainercompat.migration.rules import File

from ._axes import Axes
from ._origins import origins

_LOSS_NAME = re.compile(r"loss|cost|perp|(^|_)(acc|accuracy|err|error|nll|ppl)(_|\d|$)", re.I)
_LOSSES = re.compile(
    r"chainer\.(functions\.(mean_\w+_error|\w+_cross_entropy|\w*accuracy|\w+_nll|hinge|contrastive"
    r"|triplet|gaussian_kl_divergence|connectionist_\w+|crf1d)|links\.(Classifier|CRF1d)\.__call__)"
)
_REDUCTIONS = ("sum", "mean", "average", "max", "min", "logsumexp", "argmax", "argmin")
_ELEMENTWISE = ("to_cpu", "asnumpy", "abs", "exp", "log", "sqrt", "tanh", "sigmoid")


def may_have_axes(array: ast.expr, file: File, in_row: bool) -> bool:
    """Whether it is read from a Variable that is no loss. `in_row` counts `y.data[i]` too."""
    if isinstance(array, ast.BinOp):
        return any(may_have_axes(side, file, False) for side in (array.left, array.right))
    if isinstance(array, ast.Call) and called_name(array) in _ELEMENTWISE and array.args:
        return may_have_axes(array.args[0], file, in_row)
    if isinstance(array, ast.Call) and isinstance(array.func, ast.Attribute):
        has_axis = array.func.attr in _REDUCTIONS and argument(array, 0, "axis")
        variable = _variable_of(array.func.value, file) if has_axis else None
        return bool(variable and file.values(variable) != VECTOR.alone)
    if isinstance(array, ast.Subscript):
        # One index leaves an axis of a batch of outputs; a vector has none to leave.
        variable = _variable_of(array.value, file)
        is_row = in_row and not isinstance(array.slice, ast.Tuple)
        return bool(is_row and variable and file.values(variable) != VECTOR.alone)
    variable = _variable_of(array, file)
    return variable is not None and not _is_scalar(variable, file, set())


def _variable_of(array: ast.expr, file: File) -> ast.expr | None:
    """Much else has a `.data`, so that needs a sign of a Variable; `.array` does not."""
    if not isinstance(array, ast.Attribute) or array.attr not in ("data", "array"):
        return None
    if array.attr == "array":
        return array.value if file.may_be_variable(array.value) else None
    values = file.values(array.value)
    has_rival = any(isinstance(it, Instance) and not it.is_a(LINK) for it in values)
    return None if has_rival or VARIABLES.isdisjoint(values) else array.value


def _is_scalar(node: ast.expr, file: File, seen: set[ast.AST]) -> bool:
    if node in seen or file.values(node) <= NUMBERS:
        return True
    seen.add(node)
    if isinstance(node, (ast.BinOp, ast.UnaryOp)):
        parts = (it for it in ast.iter_child_nodes(node) if isinstance(it, ast.expr))
        return all(_is_scalar(it, file, seen) or not file.may_be_variable(it) for it in parts)
    if isinstance(node, ast.Call):
        return _gives_scalar(node, file, seen)
    if isinstance(node, ast.Subscript):
        is_element = isinstance(node.slice, ast.Tuple) and file.is_variable(node.value)
        name = literal(node.slice) or last_name(node.value) or ""
        return is_element or bool(_LOSS_NAME.search(name))
    if not isinstance(node, (ast.Name, ast.Attribute)):
        return False
    made = [it for it in origins(node, file) if isinstance(it, ast.expr) and it is not node]
    if any(Axes(file).of(it) > 0 for it in made):
        return False
    is_root = any(method_call(it, file, "backward") for it in occurrences(node, file))
    if is_root or _LOSS_NAME.search(last_name(node) or ""):
        return True
    sources = [*((it, file) for it in made), *_unpacked_into(node, file)]
    return bool(sources) and all(_is_scalar(it, home, seen) for it, home in sources)


def _unpacked_into(node: ast.expr, file: File) -> Iterator[tuple[ast.expr, File]]:
    """What `a, b = f()` gives the name, or the whole result where its parts do not show."""
    for target in mentions(node, file, ast.Store):
        names = file.parent(target)
        call = getattr(file.parent(names), "value", None)
        if not isinstance(names, ast.Tuple) or not isinstance(call, ast.Call):
            continue
        for callee in file.facts.targets(call):
            if not isinstance(callee, Scope):
                yield call, file
                continue
            home = file.project.by_module[callee.module]
            for result in (it.value for it in home.within(callee.node, ast.Return) if it.value):
                parts = getattr(result, "elts", ())
                fits = len(parts) == len(names.elts)
                yield parts[names.elts.index(target)] if fits else result, home


def _gives_scalar(call: ast.Call, file: File, seen: set[ast.AST]) -> bool:
    if _LOSS_NAME.search(called_name(call) or "") and called_name(call) != "huber_loss":
        return True
    return all(_returns_scalar(it, call, file, seen) for it in file.facts.targets(call))


def _returns_scalar(
    target: Scope | str | None, call: ast.Call, file: File, seen: set[ast.AST]
) -> bool:
    if isinstance(target, Scope):
        home = file.project.by_module[target.module]
        results = [it.value for it in home.within(target.node, ast.Return) if it.value]
        return bool(results) and all(_is_scalar(it, home, seen) for it in results)
    package, _, name = (target or "").rpartition(".")
    if package == "chainer.functions" and name in _REDUCTIONS:
        return not argument(call, 1, "axis") and not argument(call, None, "keepdims")
    if name in _ELEMENTWISE and call.args:
        return _is_scalar(call.args[0], file, seen)
    return bool(_LOSSES.fullmatch(target or "")) and not argument(call, None, "reduce")
