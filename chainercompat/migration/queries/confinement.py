"""Decides whether the Variables made in some statements stay there.

If they do, `with chainer.no_backprop_mode()` round those statements says all that `volatile` said.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence

from chainercompat.migration.inference.kinds import PARAMETER, VARIABLES
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.definitions import is_update, reaching_definitions
from chainercompat.migration.queries.objects import holders, with_contents
from chainercompat.migration.queries.surroundings import member_taken
from chainercompat.migration.queries.syntax import SUSPENDING, method_name
from chainercompat.migration.queries.training_mode import calls_the_unknown
from chainercompat.migration.rules.files import File, Files

# Reading these of a Variable computes nothing.
_INSPECTIONS = frozenset({"data", "array", "shape", "size", "ndim", "dtype"})
_GRAPH_WALKS = frozenset({"backward", "unchain_backward"})
_NEED_A_GRAPH = frozenset({"chainer.Variable.backward", "chainer.Optimizer.update"})
_OUTLIVING = (*SUSPENDING, ast.Lambda, ast.FunctionDef, ast.ClassDef)


def carries_variables(node: ast.AST, file: File) -> bool:
    """For the target of a `+=`, what is added decides."""
    added = file.parent(node).value if is_update(node, file) else node
    values = with_contents(file.values(added), file.project)
    return UNKNOWN in values or not VARIABLES.isdisjoint(values)


def computed_with(statement: ast.stmt, names: set[str], file: File) -> bool:
    read = (node for node in file.within(statement, ast.Name) if isinstance(node.ctx, ast.Load))
    return any(node.id in names and _computes(node, file) for node in read)


def variables_assigned(statement: ast.stmt, file: File) -> set[str]:
    written = (node for node in file.within(statement, ast.Name) if isinstance(node.ctx, ast.Store))
    return {node.id for node in written if carries_variables(node, file)}


def is_confined(statements: Sequence[ast.stmt], file: File, may_train: bool = False) -> bool:
    """`may_train` allows a backward pass afterwards, for a flag that is off while training."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    if any(_lets_out(node, file) for node in nodes):
        return False
    if _may_need_a_graph([node for node in nodes if isinstance(node, ast.Call)], file):
        return False
    names = {name for each in statements for name in variables_assigned(each, file)}
    inside = set(nodes)
    if not names.isdisjoint(file.scope(statements[0]).outer_names):
        return False
    for node in (each for name in names for each in file.names(name)):
        is_read = isinstance(node.ctx, ast.Load) or is_update(node, file)
        if node in inside or not is_read or not _computes(node, file):
            continue
        if may_train and member_taken(node, file) in _GRAPH_WALKS:
            continue
        if any(definition in inside for definition, _ in reaching_definitions(node, file)):
            return False
    return True


def _lets_out(node: ast.AST, file: File) -> bool:
    if isinstance(node, ast.Return):
        return node.value is not None and carries_variables(node.value, file)
    if isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store):
        return carries_variables(node, file)
    if isinstance(node, ast.Call) and method_name(node) in ("append", "extend", "add"):
        return any(carries_variables(argument, file) for argument in node.args)
    return isinstance(node, _OUTLIVING)


def _may_need_a_graph(calls: list[ast.Call], file: File) -> bool:
    facts = file.facts
    scopes = facts.reachable(calls)
    if not scopes.isdisjoint(file.project.ask(_caching_functions)):
        return True
    calls = calls + [call for scope in scopes for call in scope.calls]
    return any(
        calls_the_unknown(call, facts) or not _NEED_A_GRAPH.isdisjoint(facts.reached(call))
        for call in calls
    )


def _caching_functions(project: Files) -> set[Scope]:
    """Those that keep a result of parameters alone, which had a graph even in a volatile call."""
    found = set()
    for parameter, file in holders(PARAMETER.alone, project):
        statement = file.statement(parameter)
        if isinstance(statement, ast.Assign) and _keeps_its_own_result(statement, file):
            found.add(file.scope(statement))
    return found


def _keeps_its_own_result(statement: ast.Assign, file: File) -> bool:
    results = VARIABLES - PARAMETER.alone
    is_kept = any(isinstance(target, ast.Attribute) for target in statement.targets)
    if not is_kept or results.isdisjoint(file.values(statement.value)):
        return False
    inputs = (file.values(name) for name in file.within(statement.value, ast.Name))
    return all(UNKNOWN not in values and results.isdisjoint(values) for values in inputs)


def _computes(name: ast.Name, file: File) -> bool:
    return member_taken(name, file) not in _INSPECTIONS
