"""Reaching definitions: which writes may have given a read its value, and the reverse.

A *place* is a name, an attribute or a subscript. A *definition* is the node that writes one: the
target of an assignment, a loop or a `with`, a parameter, an import's alias, a `def` or a `class`.
`x += 1` is a definition that builds on the earlier ones, so those reach past it.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.modules import Module
from chainercompat.migration.inference.scopes import Scope, parameters_of
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.control_flow import ControlFlow
from chainercompat.migration.queries.places import (
    attribute_writes,
    comprehension_of,
    mentions,
    occurrences,
    spellings,
)
from chainercompat.migration.queries.surroundings import method_call
from chainercompat.migration.queries.syntax import method_name, precedes, start_of
from chainercompat.migration.rules.files import File

PLACES = (ast.Name, ast.Attribute, ast.Subscript)
# Beyond this a name could be anything, and following it would take cubic time.
_MOST_DEFINITIONS = 40


class Located(NamedTuple):
    """A node, and the file that holds it."""

    node: Any
    file: File


def reaching_definitions(read: ast.expr, file: File) -> list[Located]:
    """Never empty: a place that may also be written out of sight is among its own definitions."""
    if not isinstance(read, PLACES):
        return [Located(read, file)]
    if isinstance(read, ast.Name):
        return [Located(node, file) for node in _name_definitions(read, file) or [read]]
    place = _place(read, file)
    found = place.reaching(read)
    local = [Located(node, file) for node in _in_order(found - {place.flow.entry})]
    if isinstance(read, ast.Subscript):
        return local + [Located(read, file)] * (place.flow.entry in found or not local)
    if place.flow.entry in found or not local:
        return local + [it for it in _attribute_definitions(read, file) if it not in local]
    return local + _written_by_calls(read, local, file)


def reads(definition: ast.AST | None, file: File) -> list[ast.Name]:
    """The reads of a variable that this write of it reaches."""
    if not isinstance(definition, ast.Name):
        return []
    names = (name for name in spellings(definition, file) if isinstance(name.ctx, ast.Load))
    return [name for name in names if definition in _name_definitions(name, file)]


def uses(node: ast.expr, file: File) -> list[ast.expr]:
    """The node, or else the reads of the variable that it is assigned to."""
    parent = file.parent(node)
    if isinstance(parent, ast.withitem):
        return [*reads(parent.optional_vars, file)]
    if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Name):
        return [*reads(parent.targets[0], file)]
    if isinstance(parent, ast.Tuple) and isinstance(file.parent(parent), ast.Assign):
        targets = getattr(file.parent(parent).targets[0], "elts", ())
        if len(targets) == len(parent.elts):
            return [*reads(targets[parent.elts.index(node)], file)]
    return [node]


def lasting_uses(node: ast.expr, file: File) -> list[ast.expr]:
    """The same, and for what is assigned to an attribute, the file's reads of that attribute."""
    targets = getattr(file.parent(node), "targets", [])
    if len(targets) == 1 and isinstance(targets[0], ast.Attribute):
        return mentions(targets[0], file, ast.Load)
    return uses(node, file) if len(targets) < 2 else [node]


def latest_assignment(use: ast.expr, file: File) -> ast.Assign | None:
    """Of the plain assignments that reach `use`, the nearest above it in its own function."""
    if not isinstance(use, PLACES):
        return None
    statements = (getattr(node, "parent", None) for node in _place(use, file).reaching(use))
    assignments = (each for each in statements if isinstance(each, ast.Assign))
    earlier = [each for each in assignments if precedes(each, file.statement(use))]
    return max(earlier, key=start_of, default=None)


def is_read_outside(definition: ast.Name, block: ast.AST, file: File) -> bool:
    """Whether the value that a write in the block gives may be read, or added to, outside it."""
    return any(
        (isinstance(name.ctx, ast.Load) or is_update(name, file))
        and not file.contains(block, name)
        and definition in _name_definitions(name, file)
        for name in spellings(definition, file)
    )


def is_loop_carried(read: ast.expr, loop: ast.For | ast.While, file: File) -> bool:
    """Whether a read in the loop may see what an earlier turn wrote to the same place."""
    if isinstance(read, ast.Name) and comprehension_of(read, file):
        return False
    place = _place(read, file)
    start = loop.test if isinstance(loop, ast.While) else loop.target
    if start not in place.flow.predecessors or start not in place.steps_before(read, start):
        return False
    found = place.reaching(read) - {place.flow.entry}
    return not place.is_killed_at(start) and any(file.contains(loop, node) for node in found)


def is_update(definition: ast.AST, file: File) -> bool:
    """As the `x` of `x += 1`."""
    parent = file.parent(definition)
    return isinstance(parent, ast.AugAssign) and parent.target is definition


def assigned_values(definition: ast.AST, file: File) -> list[Located | None]:
    """What a definition may assign, or add, to its place. None stands for what cannot be seen."""
    if not isinstance(getattr(definition, "ctx", None), ast.Store):
        return [None]
    parent = file.parent(definition)
    if isinstance(parent, (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.NamedExpr)):
        return [Located(parent.value, file) if parent.value else None]
    if not isinstance(parent, ast.Tuple) or not isinstance(file.parent(parent), ast.Assign):
        return [None]
    value, index = file.parent(parent).value, parent.elts.index(definition)  # type: ignore[arg-type]
    rows = returned_values(value, file) if isinstance(value, ast.Call) else [Located(value, file)]
    return [
        Located(row.node.elts[index], row.file)
        if row and isinstance(row.node, ast.Tuple) and len(row.node.elts) == len(parent.elts)
        else None
        for row in rows
    ]


def bound_from(definition: ast.AST, file: File) -> ast.expr | None:
    """The expression that a definition takes its value out of, whole or by unpacking or looping."""
    binder = file.parent(definition)
    while isinstance(binder, (ast.Tuple, ast.List, ast.Starred)):
        binder = file.parent(binder)
    if not isinstance(getattr(definition, "ctx", None), ast.Store):
        return None
    return getattr(binder, "iter", None) or getattr(binder, "value", None)


def returned_values(call: ast.Call, file: File) -> list[Located | None]:
    """What the project's functions return to this call. None stands for anything else."""
    found: list[Located | None] = []
    for target in file.facts.targets(call):
        if not isinstance(target, Scope):
            return [None]
        home = file.project.by_module[target.module]
        inside = home.within(target.node, ast.Return)
        returns = [each.value for each in inside if home.scope(each) is target]
        found += [Located(value, home) if value else None for value in returns] or [None]
    return found or [None]


def origins(node: ast.expr, file: File) -> list[Located]:
    """What `node` may stand for, through any chain of assignments and of the project's imports.

    Each is an expression, or the `for` or the comprehension that binds it. A place that may come
    from elsewhere, as a parameter does, or that `+=` changes, is among its own origins.
    """
    known = file.ask(_Memo).origins
    if node not in known:
        known[node] = list(dict.fromkeys(_origins(Located(node, file), set())))
    return known[node]


def ingredients(node: ast.expr, file: File) -> Iterator[Located]:
    """Every node of every expression that may have gone into `node`, appended ones included."""
    pending = [Located(node, file)]
    seen: set[Located] = set()
    while pending:
        if (each := pending.pop()) in seen:
            continue
        seen.add(each)
        yield each
        part, home = each
        pending += (Located(child, home) for child in ast.iter_child_nodes(part))
        if isinstance(part, (ast.Name, ast.Attribute)) and isinstance(part.ctx, ast.Load):
            sources = origins(part, home)
            pending += (Located(getattr(it, "iter", it), at) for it, at in sources)
            for definition, at in reaching_definitions(part, home) if each in sources else ():
                pending += [Located(whole, at)] if (whole := bound_from(definition, at)) else []
            for use in mentions(part, home, ast.Load):
                if call := method_call(use, home, "append"):
                    pending += (Located(given, home) for given in call.args)


def taken_out_of(node: ast.expr, file: File, views: Container[str] = ()) -> list[ast.AST]:
    """What the value is, or is a part of: through names, unpacking, loops and subscripts.

    It also goes through calls without arguments, as of a weak reference, and through the
    attributes and methods in `views`. A name that leads no further gives its definition.
    """
    found: list[ast.AST] = []
    pending: list[ast.AST] = [node]
    seen = set()
    while pending:
        if (part := pending.pop()) in seen:
            continue
        seen.add(part)
        if isinstance(part, ast.Name):
            for each in _name_definitions(part, file):
                if not is_update(each, file):
                    whole = bound_from(each, file)
                    (pending if whole else found).append(whole or each)
        elif isinstance(part, ast.Tuple):
            pending += part.elts
        elif isinstance(part, ast.Call) and (not part.args or method_name(part) in views):
            pending.append(part.func)
        elif isinstance(part, ast.Subscript) or (
            type(part) is ast.Attribute and part.attr in views
        ):
            pending.append(part.value)
        else:
            found.append(part)
    return found


def _origins(read: Located, seen: set[Located]) -> Iterator[Located]:
    definitions = reaching_definitions(*read)
    if len(seen) + len(definitions) > _MOST_DEFINITIONS:
        definitions = [read]
    while definitions:
        if (definition := definitions.pop(0)) in seen:
            continue
        node, file = definition
        if definition == read or is_update(node, file):
            yield read
            continue
        seen.add(definition)
        binder = file.parent(node)
        if isinstance(binder, ast.withitem):
            yield Located(binder.context_expr, file)
        elif isinstance(binder, (ast.For, ast.comprehension)) and binder.target is node:
            yield Located(binder, file)
        elif isinstance(binder, ast.ImportFrom):
            definitions += _module_definitions(binder, node.name, file) or [read]
        else:
            for value in assigned_values(node, file):
                yield from _origins(value, seen) if value else [read]


def _name_definitions(read: ast.Name, file: File) -> list[ast.AST]:
    known = file.ask(_Memo).definitions
    if read not in known:
        known[read] = _find_name_definitions(read, file)
    return known[read]


def _find_name_definitions(read: ast.Name, file: File) -> list[ast.AST]:
    if comprehension_of(read, file):
        return [name for name in spellings(read, file) if not isinstance(name.ctx, ast.Load)]
    scope = file.scope(read)
    owner = scope.owner_of(read.id)
    every = _bindings(read.id, owner, file) if owner else []
    if owner is not scope or len(every) < 2:  # A closure may run after any of them.
        return every
    shared = read.id in file.module.shared_names
    elsewhere = {node for node in every if shared and _scope_bound(node, file) is not scope}
    return _in_order(_place(read, file).reaching(read) - {scope.node} | elsewhere)


def _bindings(name: str, owner: Scope, file: File) -> list[ast.AST]:
    """Every definition of one of the scope's variables."""
    known = file.ask(_Memo).bindings
    if (name, owner) not in known:
        writes = (node for node in file.names(name) if not isinstance(node.ctx, ast.Load))
        found: list[ast.AST] = [node for node in writes if not comprehension_of(node, file)]
        found += file.ask(_named_definitions).get(name, ())
        found = [node for node in found if file.scope(node).owner_of(name) is owner]
        found += owner.imported.get(name, ())
        if owner.parent and not owner.is_class:
            found += [each for each in parameters_of(owner.node) if each.arg == name]
        known[name, owner] = found
    return known[name, owner]


def _named_definitions(file: File) -> dict[str, list[ast.AST]]:
    found = defaultdict(list)
    for node in (*file.module.scopes, *file.nodes(ast.ExceptHandler)):
        found[getattr(node, "name", None) or ""].append(node)
    return found


def _scope_bound(definition: ast.AST, file: File) -> Scope:
    if isinstance(definition, ast.arg):
        return file.module.scopes[file.parent(file.parent(definition))]
    return file.scope(definition)


def _module_definitions(module: ast.AST, name: str, file: File) -> list[Located]:
    """Of a global variable of the project's modules that this node may be."""
    parsed = (each.parsed for each in file.values(module) if isinstance(each, Module))
    homes = [file.project.by_module[each] for each in parsed if each]
    return [Located(it, home) for home in homes for it in _bindings(name, home.module.scope, home)]


def _attribute_definitions(read: ast.Attribute, file: File) -> list[Located]:
    """The writes anywhere in the project to this attribute of what may be the same object."""
    owners = file.values(read.value) - NONE.alone
    found = _module_definitions(read.value, read.attr, file)
    for node, home in attribute_writes(read.attr, file):
        written = home.values(node.value)
        if UNKNOWN in owners | written or not owners.isdisjoint(written):
            found.append(Located(node, home))
    # Only of the project's own objects are these all the writes that there are.
    is_ours = all(isinstance(owner, (Instance, Module)) for owner in owners)
    has_default = read.attr in file.facts.class_members
    return found if found and is_ours and not has_default else [*found, Located(read, file)]


def _written_by_calls(read: ast.Attribute, local: list[Located], file: File) -> list[Located]:
    """What the functions that are called between the local writes and the read may write."""
    scope = file.scope(read)
    writes = _attribute_definitions(read, file)
    others = [each for each in writes if each.file.scope(each.node) is not scope]
    if not others:
        return []
    place = _place(read, file)
    between = place.steps_before(read) - {place.flow.step_of(each.node) for each in local}
    called = file.facts.reachable(it for it in scope.calls if place.flow.step_of(it) in between)
    return [each for each in others if each.file.scope(each.node) in called]


def _in_order(nodes: frozenset[ast.AST]) -> list[ast.AST]:
    # An alias has no position on Python 3.9.
    return sorted(nodes, key=lambda it: (getattr(it, "lineno", 0), getattr(it, "col_offset", 0)))


def _place(read: ast.expr, file: File) -> _Place:
    memo, scope = file.ask(_Memo), file.scope(read)
    key = scope, read.id if isinstance(read, ast.Name) else ast.unparse(read)
    if key not in memo.places:
        if scope not in memo.flows:
            memo.flows[scope] = ControlFlow(scope.node)
        if isinstance(read, ast.Name):
            every = _bindings(read.id, scope.owner_of(read.id) or scope, file)
            writes = [node for node in every if _scope_bound(node, file) is scope]
        else:
            writes = [it for it in occurrences(read, file) if not isinstance(it.ctx, ast.Load)]
        memo.places[key] = _Place(memo.flows[scope], writes, file)
    return memo.places[key]


class _Place:
    """The writes of one place in one scope, on that scope's control-flow graph."""

    def __init__(self, flow: ControlFlow, writes: list[ast.AST], file: File) -> None:
        self.flow = flow
        self._writes: dict[ast.AST, list[ast.AST]] = {flow.entry: [flow.entry]}
        self._killing = {flow.entry}
        self._reaching: dict[ast.AST, frozenset[ast.AST]] = {}
        for write in writes:
            step = flow.step_of(write)
            self._writes.setdefault(step, []).append(write)
            if not isinstance(file.parent(write), (ast.AugAssign, ast.NamedExpr)):
                self._killing.add(step)

    def is_killed_at(self, step: ast.AST) -> bool:
        return step in self._killing

    def reaching(self, read: ast.AST) -> frozenset[ast.AST]:
        """The writes that reach the read, and the scope's entry if there is a way past them all."""
        start = self.flow.step_of(read)
        if start not in self._reaching:
            found = set() if start in self._killing else self._inline_writes(start)
            pending, seen = list(self.flow.predecessors[start]), set()
            while pending:
                if (step := pending.pop()) in seen:
                    continue
                seen.add(step)
                found.update(self._writes.get(step, ()))
                if step in self._killing:
                    continue
                if step in self._reaching:
                    found |= self._reaching[step]
                else:
                    pending += self.flow.predecessors[step]
            self._reaching[start] = frozenset(found)
        return self._reaching[start]

    def steps_before(self, read: ast.AST, limit: ast.AST | None = None) -> set[ast.AST]:
        """Those from the writes that reach the read, or from `limit`, up to the read."""
        start = self.flow.step_of(read)
        pending, seen = list(self.flow.predecessors[start]), {start}
        while pending:
            if (step := pending.pop()) not in seen:
                seen.add(step)
                if step is not limit and step not in self._killing:
                    pending += self.flow.predecessors[step]
        return seen

    def _inline_writes(self, step: ast.AST) -> set[ast.AST]:
        """A `:=` may write before the same step reads."""
        return set() if isinstance(step, ast.AugAssign) else set(self._writes.get(step, ()))


class _Memo:
    """The answers for one file so far."""

    def __init__(self, file: File) -> None:
        self.flows: dict[Scope, ControlFlow] = {}
        self.places: dict[tuple[Scope, str], _Place] = {}
        self.bindings: dict[tuple[str, Scope], list[ast.AST]] = {}
        self.definitions: dict[ast.Name, list[ast.AST]] = {}
        self.origins: dict[ast.expr, list[Located]] = {}
