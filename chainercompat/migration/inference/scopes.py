"""One walk over a file's tree: parents, indexes of nodes, and the names that each scope binds."""

from __future__ import annotations

import ast
import bisect
import functools
import operator
from ast import AST, Attribute, Call, Constant, Load, Name, Store
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, Union

NodeT = TypeVar("NodeT", bound=ast.AST)
FunctionNode = Union[ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda]

_start = operator.attrgetter("lineno", "col_offset")
_end = operator.attrgetter("end_lineno", "end_col_offset")
parent_of: Callable[[ast.AST], Any] = operator.attrgetter("parent")
_NONE: frozenset[str] = frozenset()
_LEAVES = frozenset({"ctx", "op", "ops", "id", "attr", "arg", "type_comment", "asname"})
_STATEMENTS = frozenset(ast.stmt.__subclasses__())


class Scope:
    """A module, a class body, a function or a lambda."""

    def __init__(self, node: Any, parent: Scope | None, module: ParsedModule) -> None:
        self.node = node
        self.parent = parent
        self.module = module
        self.is_class = isinstance(node, ast.ClassDef)
        self.assigned: set[str] = set()  # Bound by anything but an import.
        self.imported: dict[str, list[ast.alias]] = {}
        self.outer_names: frozenset[str] = _NONE  # Declared global or nonlocal.
        self.loop_names: frozenset[str] = _NONE  # The targets of comprehensions.
        self.calls: list[ast.Call] = []
        self._owners: dict[str, Scope | None] = {}
        self.has_closures = False
        self.is_generator = False

    @property
    def needs_arguments(self) -> bool:
        """Whether it is a function with a parameter that has no default, other than `self`."""
        args = getattr(self.node, "args", None)
        is_method = bool(self.parent and self.parent.is_class)
        return args is not None and len(args.args) - is_method > len(args.defaults)

    def binds(self, name: str) -> bool:
        return (name in self.assigned or name in self.imported) and name not in self.outer_names

    def owner_of(self, name: str) -> Scope | None:
        """The scope whose binding a use of `name` here sees; None for builtins and `import *`."""
        if name not in self._owners:
            self._owners[name] = self._find_owner(name)
        return self._owners[name]

    def _find_owner(self, name: str) -> Scope | None:
        if self.binds(name):
            return self
        scope = self.parent
        while scope is not None:
            if not scope.is_class and (scope.binds(name) or name in scope.loop_names):
                return scope
            scope = scope.parent
        return None


class ParsedModule:
    """Gives each node a `parent`, and each statement the names that it `reads` outside its blocks.

    The interpreter keeps a statement's `memo` there too.
    A node has room for these, where tables would add a tenth to the tree and be slower to reach.
    """

    def __init__(self, path: Path, tree: ast.Module, is_python2: bool) -> None:
        self.path = path
        self.tree = tree
        self.is_python2 = is_python2
        self.scope = Scope(tree, None, self)
        self.scopes: dict[ast.AST, Scope] = {tree: self.scope}
        self.names: defaultdict[str, list[ast.Name]] = defaultdict(list)
        self.attributes: defaultdict[str, list[ast.Attribute]] = defaultdict(list)
        self.stored_attributes: list[ast.Attribute] = []
        self._nodes: dict[type, list[Any]] = defaultdict(list)
        self._ordered: dict[type, tuple[list[Any], list[Any]]] = {}
        # The scope of everything that stands directly in a body.
        self._bodies: dict[ast.AST, Scope] = {tree: self.scope}
        self._reads: list[str] = []  # Of the statement being walked.
        self._walk(tree, None, self.scope)
        self.names.default_factory = self.attributes.default_factory = None
        # Names that some function assigns through `global` or `nonlocal`.
        self.shared_names = {name for scope in self.scopes.values() for name in scope.outer_names}

    @property
    def floors_division(self) -> bool:
        return self.is_python2 and "division" not in self.scope.imported

    def nodes(self, node_type: type[NodeT]) -> list[NodeT]:
        return self._nodes.get(node_type, [])

    @functools.cached_property
    def assigned_names(self) -> set[str]:
        """What any of its scopes binds, other than by an import."""
        return {
            name for each in self.scopes.values() for name in (*each.assigned, *each.loop_names)
        }

    @property
    def kinds(self) -> Iterable[type]:
        return self._nodes.keys()

    def release(self) -> None:
        self._ordered.clear()

    def within(self, node: Any, node_type: type[NodeT]) -> list[NodeT]:
        """The nodes of one kind in a statement or expression, far quicker than `ast.walk`."""
        if node is self.tree:
            return self.nodes(node_type)
        if node_type not in self._ordered:
            ordered = sorted(self.nodes(node_type), key=_start)
            self._ordered[node_type] = ordered, list(map(_start, ordered))
        ordered, starts = self._ordered[node_type]
        found = ordered[
            bisect.bisect_left(starts, _start(node)) : bisect.bisect_left(starts, _end(node))
        ]
        return [each for each in found if _end(each) <= _end(node)]

    def scope_of(self, node: Any) -> Scope:
        while node not in self._bodies:
            node = node.parent
        return self._bodies[node]

    def settable_names(self) -> set[str]:
        """Every name that this file may give an object or a class."""
        stored = {node.attr for node in self.stored_attributes}
        members = (scope.assigned for scope in self.scopes.values() if scope.is_class)
        return stored.union(*members)

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        """The statement and its neighbours."""
        parent = parent_of(statement)
        blocks: Any = (getattr(parent, name, ()) for name in ("body", "orelse", "finalbody"))
        return next(block for block in blocks if _holds(block, statement))

    def statement_of(self, node: Any) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = node.parent
        return node

    def _walk(self, node: Any, parent: ast.AST | None, scope: Scope) -> None:
        """The commonest kinds are spelled out, for speed."""
        node_type = type(node)
        while node_type is Attribute:
            node.parent = parent
            self._nodes[node_type].append(node)
            self.attributes[node.attr].append(node)
            if type(node.ctx) is Store:
                self.stored_attributes.append(node)
            parent, node = node, node.value
            node_type = type(node)
        node.parent = parent
        self._nodes[node_type].append(node)
        if node_type is Name:
            name = node.id
            self.names[name].append(node)
            if type(node.ctx) is Load:
                self._reads.append(name)
            else:
                self._bind_name(node, scope)
        elif node_type is Constant:
            pass
        elif node_type is Call:
            scope.calls.append(node)
            for child in (node.func, *node.args, *node.keywords):
                self._walk(child, node, scope)
        elif node_type in _STATEMENTS:
            outer, self._reads = self._reads, []
            self._walk_fields(node, node_type, scope)
            node.reads, node.memo, self._reads = tuple(self._reads), None, outer
        else:
            self._walk_fields(node, node_type, scope)

    def _walk_fields(self, node: Any, node_type: Any, scope: Scope) -> None:
        inner = self._bind(node, scope) if node_type in _BINDING_NODES else scope
        for name in _child_fields(node_type):
            children = getattr(node, name)
            if not children:
                continue
            if name == "body":
                for child in children if type(children) is list else (children,):
                    self._bodies[child] = inner
                    self._walk(child, node, inner)
            elif type(children) is list:
                for child in children:
                    if isinstance(child, AST):
                        self._walk(child, node, scope)
            elif isinstance(children, AST):
                self._walk(children, node, scope)

    def _bind_name(self, node: ast.Name, scope: Scope) -> None:
        parent = parent_of(node)
        if type(parent) in (ast.AugAssign, ast.Delete):
            self._reads.append(node.id)
        while isinstance(parent, (ast.Tuple, ast.List, ast.Starred)):
            parent = parent_of(parent)
        if type(parent) is ast.comprehension:
            scope.loop_names |= {node.id}
        else:
            scope.assigned.add(node.id)
        if node.id in scope.outer_names and not (
            scope.parent and scope.parent._find_owner(node.id)
        ):
            self.scope.assigned.add(node.id)

    def _is_global(self, name: str, scope: Scope) -> bool:
        """Whether a function has declared the name to be the module's."""
        return name in scope.outer_names and scope._find_owner(name) in (None, self.scope)

    def _bind(self, node: Any, scope: Scope) -> Scope:
        """Note what the node binds, and return the scope of its body."""
        if isinstance(node, ast.alias):
            scope.imported.setdefault(bound_name(node), []).append(node)
            if self._is_global(bound_name(node), scope):
                self.scope.imported.setdefault(bound_name(node), []).append(node)
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            scope.outer_names |= frozenset(node.names if scope.parent else ())
        elif isinstance(node, (ast.Yield, ast.YieldFrom)):
            scope.is_generator = True
        elif getattr(node, "name", None):
            scope.assigned.add(node.name)
        if not isinstance(node, _SCOPE_NODES):
            return scope
        scope.has_closures = True
        inner = self.scopes[node] = Scope(node, scope, self)
        if not isinstance(node, ast.ClassDef):
            inner.assigned.update(parameter.arg for parameter in parameters_of(node))
        return inner


_SCOPE_NODES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_BINDING_NODES = frozenset(
    {
        *_SCOPE_NODES,
        ast.alias,
        ast.Global,
        ast.Nonlocal,
        ast.Yield,
        ast.YieldFrom,
        ast.ExceptHandler,
    }
)


@functools.cache
def _child_fields(node_type: Any) -> tuple[str, ...]:
    return tuple(name for name in node_type._fields if name not in _LEAVES)


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def parameters_of(function: FunctionNode) -> list[ast.arg]:
    args = function.args
    every = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
    return [parameter for parameter in every if parameter]


def _holds(block: Any, statement: ast.stmt) -> bool:
    return bool(block) and (statement.lineno, statement.col_offset) <= (
        block[-1].lineno,
        block[-1].col_offset,
    )
