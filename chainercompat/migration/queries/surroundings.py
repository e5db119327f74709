"""What the code round an expression does with it."""

from __future__ import annotations

import ast
import itertools

from chainercompat.migration.inference.containers import Collection, Mapping
from chainercompat.migration.inference.values import Values, union
from chainercompat.migration.queries.syntax import LOOPS
from chainercompat.migration.rules.files import File, Files

_TYPE_TESTS = ("builtins.isinstance", "builtins.issubclass")


def callee(call: ast.Call, file: File) -> str:
    """The library's name for what is called; else `.name` for a method, or the empty string."""
    name = file.name_of(call.func)
    return name or (f".{call.func.attr}" if isinstance(call.func, ast.Attribute) else "")


def is_call_of(node: ast.AST | None, file: File, *names: str) -> bool:
    return isinstance(node, ast.Call) and file.name_of(node.func) in names


def call_taking(node: ast.AST, file: File) -> ast.Call | None:
    """The call that has the node as an argument."""
    parent = file.parent(node)
    if isinstance(parent, ast.keyword):
        parent = file.parent(parent)
    return parent if isinstance(parent, ast.Call) and parent.func is not node else None


def consumer(node: ast.AST, file: File) -> str:
    """`callee` of the call that has the node as an argument."""
    call = call_taking(node, file)
    return callee(call, file) if call else ""


taker = consumer  # Its name in earlier releases.


def member_taken(node: ast.AST, file: File) -> str | None:
    """`shape` for the `x` of `x.shape`."""
    parent = file.parent(node)
    return parent.attr if isinstance(parent, ast.Attribute) else None


def method_call(node: ast.AST, file: File, *names: str) -> ast.Call | None:
    """The call `node.name(..)`, if that is what happens to the node."""
    method = file.parent(node)
    is_wanted = member_taken(node, file) in names and file.is_called(method)
    return file.parent(method) if is_wanted else None


def is_library_method(node: ast.Attribute, file: File) -> bool:
    """Whether the node is called, and is no function of a module or method of the project."""
    if not file.is_called(node) or file.name_of(node):
        return False
    targets = file.facts.targets(file.parent(node))
    return all(target is None or isinstance(target, str) for target in targets)


def loop_over(node: ast.AST, file: File) -> ast.For | ast.comprehension | None:
    parent = file.parent(node)
    is_loop = isinstance(parent, (ast.For, ast.comprehension))
    return parent if is_loop and parent.iter is node else None


def loops_around(node: ast.AST, file: File) -> list[ast.AST]:
    """Those of the node's own function, innermost first."""
    inside = itertools.takewhile(lambda each: each not in file.module.scopes, file.ancestors(node))
    return [each for each in inside if isinstance(each, LOOPS)]


def is_searched(node: ast.AST, file: File) -> bool:
    """As in `x in node`."""
    parent = file.parent(node)
    is_test = isinstance(parent, ast.Compare) and isinstance(parent.ops[0], (ast.In, ast.NotIn))
    return is_test and parent.left is not node


def is_edited_in_place(array: ast.expr, file: File) -> bool:
    """`array *= 2`, `array[i] = 0` or `array.fill(0)`."""
    parent = file.parent(array)
    if isinstance(parent, ast.Subscript) and parent.value is array:
        return isinstance(parent.ctx, ast.Store) or is_edited_in_place(parent, file)
    if isinstance(parent, ast.Attribute):
        return parent.attr == "fill"
    return isinstance(parent, ast.AugAssign) and parent.target is array


def is_rebound(place: ast.Attribute, file: File) -> bool:
    """`x.grad = g`, but not `x.grad += g`."""
    return isinstance(place.ctx, ast.Store) and not isinstance(file.parent(place), ast.AugAssign)


def is_compared(node: ast.expr, file: File) -> bool:
    """As in `type(link) is L.Linear`, or `in (L.Linear, ..)`."""
    parent = file.parent(node)
    if isinstance(parent, (ast.Tuple, ast.List, ast.Set)):
        return is_compared(parent, file)
    return isinstance(parent, ast.Compare)


def is_in_isinstance(node: ast.expr, file: File) -> bool:
    """Also through a tuple of classes that is defined elsewhere."""
    parent = file.parent(node)
    if isinstance(parent, ast.Tuple):
        tuples = {each for each in file.values(parent) if isinstance(each, Collection)}
        return is_in_isinstance(parent, file) or bool(tuples & file.project.ask(_tested_for))
    return is_call_of(parent, file, *_TYPE_TESTS) and node in parent.args[1:]


def is_only_tested_for(node: ast.expr, file: File) -> bool:
    """Of a class: in an `isinstance`, or in a table in which the program only looks classes up."""
    return is_in_isinstance(node, file) or _is_key_of_table(node, file)


def _is_key_of_table(node: ast.expr, file: File) -> bool:
    table = file.parent(node)
    is_dict = isinstance(table, ast.Dict) and node in table.keys
    is_listed = isinstance(table, (ast.Tuple, ast.List, ast.Set)) and not is_compared(table, file)
    if not is_dict and not is_listed:
        return False
    values = frozenset(it for it in file.values(table) if isinstance(it, (Collection, Mapping)))
    reads = [
        (read, home)
        for home in file.project
        for read in home.holding_any(values)
        if read is not table and not isinstance(getattr(read, "ctx", None), ast.Store)
    ]
    return bool(reads) and all(
        is_searched(read, home) or (is_dict and _is_read_by_key(read, home)) for read, home in reads
    )


def _is_read_by_key(table: ast.expr, file: File) -> bool:
    parent = file.parent(table)
    is_indexed = isinstance(parent, ast.Subscript) and parent.value is table
    return is_indexed or member_taken(table, file) == "get"


def _tested_for(project: Files) -> Values:
    tests = project.calls(*_TYPE_TESTS)
    return union(call.file.values(node) for call in tests for node in call.node.args[1:])


def classes_tested_for(project: Files) -> set[str | None]:
    """The library classes that an `isinstance` names."""
    tests = project.calls("builtins.isinstance")
    classes = ((node, call.file) for call in tests for node in call.node.args[1:])
    return {file.name_of(part) for node, file in classes for part in ast.walk(node)}


def is_used_as_value(node: ast.expr, file: File) -> bool:
    """Whether a class or a function is handed on, rather than called or tested for."""
    return not (file.is_called(node) or is_only_tested_for(node, file) or is_compared(node, file))


def names_used_as_values(project: Files) -> set[str | None]:
    """Of Chainer's links and functions, as in a table of cells."""
    return {
        file.name_of(node)
        for file in project
        for node in file.references("chainer.links.*", "chainer.functions.*")
        if is_used_as_value(node, file)
    }
