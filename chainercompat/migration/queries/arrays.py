"""The dtype and the rank of an expression, from the expressions of the project that compute it.

The inference knows that something is an array or a Variable. This follows it back through reaching
definitions, arguments and results, as far as a literal or a call in `inference/array_calls.py`.
"""

from __future__ import annotations

import ast
import functools
import math

from chainercompat.migration.inference.containers import Collection
from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.kinds import FLOAT, INT, NONE, PARAMETER
from chainercompat.migration.inference.operators import may_be_fraction
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.inference.values import Values
from chainercompat.migration.queries.array_calls import (
    array_call,
    library_names,
    operands_of,
    result_type,
)
from chainercompat.migration.queries.array_types import (
    ANY,
    NO_VALUE,
    ArrayType,
    Dtype,
    broadcast,
    floated,
    join,
    narrowed,
    of_dtype,
    of_values,
)
from chainercompat.migration.queries.definitions import (
    Located,
    assigned_values,
    ingredients,
    is_update,
    reaching_definitions,
    returned_values,
)
from chainercompat.migration.queries.parameters import passed_values
from chainercompat.migration.queries.syntax import is_none, literal
from chainercompat.migration.rules.files import File, Files

QUOTIENTS = ("chainercompat.py2.div", "chainercompat.py2.idiv")
_LINKS_WITH_A_MATRIX = ("chainer.links.Linear", "chainer.links.EmbedID")
_MOST_PASSES = 12
_LONGEST_TRAIL = 500  # What lies further back is unknown, which spares the stack.


def array_type(node: ast.expr, file: File) -> ArrayType:
    found = file.project.ask(_Types).solve(node, file)
    return found if found.dtypes else ANY


def is_floating(node: ast.expr, file: File) -> bool:
    return array_type(node, file).is_floating


def may_hold_float32(node: ast.expr, file: File) -> bool:
    """Whether a float32 goes into it, also through calls of which nothing is known."""
    parts = (each for each in ingredients(node, file) if isinstance(each.node, ast.expr))
    return any(Dtype.FLOAT32 in array_type(*part).dtypes for part in parts)


def may_be_own_attribute(node: ast.Attribute, file: File) -> bool:
    """Whether it may be read from an object of the project that has such an attribute."""
    flow = file.facts.flow
    owners = (value for value in file.values(node.value) if isinstance(value, Instance))
    return any(it.member(flow, node.attr) or flow.read(it, node.attr) for it in owners)


class _Types:
    """A value that depends on itself is worked out again, from its last type, until it stays."""

    def __init__(self, project: Files) -> None:
        self._settled: dict[ast.AST, ArrayType] = {}
        # The types that rest on a cycle, and so may still change.
        self._last_pass: dict[ast.AST, ArrayType] = {}
        self._this_pass: dict[ast.AST, ArrayType] = {}
        self._unsettled_reads = 0
        self._depth = 0
        self._inferred = functools.cache(functools.partial(_inferred, project.facts))

    def solve(self, node: ast.expr, file: File) -> ArrayType:
        self._this_pass, self._depth = {}, 0
        for _ in range(_MOST_PASSES):
            self._last_pass, self._this_pass = self._this_pass, {}
            self._of(node, file)
            if self._this_pass == self._last_pass:
                self._settled.update(self._this_pass)
                break
        else:
            self._settled.update(dict.fromkeys(self._this_pass, ANY))
        return self._settled[node]

    def _of(self, node: ast.expr, file: File) -> ArrayType:
        if node in self._settled:
            return self._settled[node]
        if node in self._this_pass:
            self._unsettled_reads += 1
            return self._this_pass[node]
        if isinstance(node, ast.Constant) and repr(node.value) == "0":
            return self._settled.setdefault(node, of_dtype(Dtype.ZERO))
        values, reads_before = file.values(node), self._unsettled_reads
        found, is_collection = self._inferred(values)
        # What a list holds may change anywhere, so only the inference can tell.
        is_final = is_collection or values in (INT.alone, FLOAT.alone, NONE.alone)
        if not is_final and self._depth < _LONGEST_TRAIL:
            self._this_pass[node] = self._last_pass.get(node, NO_VALUE)
            self._depth += 1
            found = narrowed(self._of_syntax(node, file), found)
            self._depth -= 1
            del self._this_pass[node]
        (self._settled if self._unsettled_reads == reads_before else self._this_pass)[node] = found
        return found

    def _of_any(self, values: list[Located | None]) -> ArrayType:
        return join(self._of(*value) if value else ANY for value in values)

    def _of_syntax(self, node: ast.expr, file: File) -> ArrayType:
        if isinstance(node, ast.BinOp):
            return self._of_operation(node.op, node.left, node.right, file)
        if isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.Not):
            return self._of(node.operand, file)
        if isinstance(node, ast.IfExp):
            return join([self._of(node.body, file), self._of(node.orelse, file)])
        if isinstance(node, ast.Compare) and not isinstance(node.ops[0], (ast.In, ast.NotIn)):
            compared = broadcast(self._of(node.left, file), self._of(node.comparators[0], file))
            return compared._replace(dtypes=frozenset({Dtype.PYTHON_INT}))
        if isinstance(node, ast.Call):
            return self._of_call(node, file)
        if isinstance(node, ast.Subscript):
            return self._of_item(node, file)
        if isinstance(node, ast.Attribute):
            return self._of_attribute(node, file)
        return self._of_place(node, file) if isinstance(node, ast.Name) else ANY

    def _of_operation(
        self, operator: ast.operator, left: ast.expr, right: ast.expr, file: File
    ) -> ArrayType:
        types = {side: self._of(side, file) for side in (left, right)}
        found = _operate(operator, types[left], types[right], file)
        if may_be_fraction(operator, right):
            found = join([found, floated(found)])
        # Chainer v1 does not broadcast Variables, so the result has the shape of each.
        if file.chainer == 1 and any(
            it.is_scalar and file.is_variable(at) for at, it in types.items()
        ):
            return found.with_rank(0, 0)
        return found

    def _of_place(self, read: ast.expr, file: File) -> ArrayType:
        definitions = reaching_definitions(read, file)
        starts = []
        if not isinstance(read, ast.Name) and Located(read, file) in definitions:
            definitions = [each for each in definitions if each.node is not read]
            starts.append(ANY)  # It may also be written out of sight.
        starts += (self._of_definition(*it) for it in definitions if not is_update(*it))
        found = join(starts or [ANY])
        updates = [(home.parent(it), home) for it, home in definitions if is_update(it, home)]
        # Sums come first, so that scaling one does not count as scaling the 0 that it starts with.
        sums = [each for each in updates if isinstance(each[0].op, (ast.Add, ast.Sub))]
        for group in (sums, [each for each in updates if each not in sums]):
            changed = [_operate(it.op, found, self._of(it.value, at), at) for it, at in group]
            found = join([found, *changed])
        return found

    def _of_definition(self, node: ast.AST, file: File) -> ArrayType:
        if isinstance(node, ast.arg):
            return self._of_any(passed_values(node, file))
        if isinstance(getattr(node, "ctx", None), ast.Del):
            return NO_VALUE
        binder = file.parent(node)
        if isinstance(binder, (ast.For, ast.comprehension)) and binder.target is node:
            return self._of(binder.iter, file).with_added_axes(-1)
        return self._of_any(assigned_values(node, file))

    def _of_attribute(self, node: ast.Attribute, file: File) -> ArrayType:
        if node.attr in ("data", "array", "grad", "T") and not may_be_own_attribute(node, file):
            return self._of(node.value, file)
        if node.attr == "W" and file.is_a(node.value, *_LINKS_WITH_A_MATRIX):
            return ANY.with_rank(2, 2)
        if node.attr in ("W", "b") and file.values(node) == PARAMETER.alone:
            return ANY.with_rank(1, math.inf)
        if node.attr in ("loss", "accuracy") and file.is_a(node.value, "chainer.links.Classifier"):
            return of_dtype(Dtype.FLOAT32).with_rank(0, 0)
        return self._of_place(node, file)

    def _of_item(self, node: ast.Subscript, file: File) -> ArrayType:
        if name := literal(node.slice):
            found = self._of_place(node, file)
            if found.max_rank < math.inf:
                return found
            # Entries of that name elsewhere, as in an optimizer's `state`, hint at the rank.
            stored = join(self._of(value, file) for value in file.ask(_entries).get(name, ()))
            return found.with_rank(max(found.min_rank, stored.min_rank), math.inf)
        if _is_index_tuple(node.value, file) and file.is_a(node.slice, "builtins.int"):
            return of_dtype(Dtype.INTEGER).with_rank(1, 1)
        array = self._of(node.value, file)
        keys = getattr(node.slice, "elts", [node.slice])
        indices = [key for key in keys if not isinstance(key, ast.Slice) and not is_none(key)]
        found = array.with_added_axes(sum(map(is_none, keys)) - len(indices))
        if all(file.values(index) == INT.alone for index in indices):
            return found
        return found.with_rank(found.min_rank, math.inf)

    def _of_call(self, call: ast.Call, file: File) -> ArrayType:
        if all(isinstance(target, Scope) for target in file.facts.targets(call)):
            return self._of_any(returned_values(call, file) if file.facts.targets(call) else [None])
        return join(self._of_library_call(name, call, file) for name in library_names(call, file))

    def _of_library_call(self, name: str, call: ast.Call, file: File) -> ArrayType:
        if row := array_call(name):
            operands = operands_of(name, call)
            return result_type(row, call, operands, lambda node: self._of(node, file), file)
        if name in ("builtins.abs", "builtins.max", "builtins.min", "builtins.sum") and call.args:
            given = join(self._of(argument, file) for argument in call.args)
            if name == "builtins.abs" or (name != "builtins.sum" and len(call.args) > 1):
                return given
            return given.with_added_axes(-1)
        if name in QUOTIENTS and len(call.args) == 2:
            return broadcast(*(self._of(argument, file) for argument in call.args))
        return ANY


def _inferred(facts: Facts, values: Values) -> tuple[ArrayType, bool]:
    return of_values(values, facts), any(isinstance(value, Collection) for value in values)


def _operate(operator: ast.operator, left: ArrayType, right: ArrayType, file: File) -> ArrayType:
    found = broadcast(left, right)
    if isinstance(operator, ast.MatMult):
        return found.with_rank(0, math.inf)
    is_true_division = isinstance(operator, ast.Div) and not file.module.floors_division
    return floated(found) if is_true_division else found


def _is_index_tuple(node: ast.expr, file: File) -> bool:
    """`where(condition)` gives a tuple of index arrays, `where(condition, a, b)` an array."""
    if not isinstance(node, ast.Call) or len(node.args) > 1:
        return False
    return library_names(node, file) <= {"numpy.where", "numpy.nonzero", "numpy.ndarray.nonzero"}


def _entries(file: File) -> dict[str, list[ast.expr]]:
    """What is stored under each literal key."""
    entries: dict[str, list[ast.expr]] = {}
    for statement in file.nodes(ast.Assign):
        for target in statement.targets:
            if isinstance(target, ast.Subscript) and (key := literal(target.slice)):
                entries.setdefault(key, []).append(statement.value)
    return entries
