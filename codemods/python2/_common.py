"""Names, and small questions about a node's surroundings."""

from __future__ import annotations

import ast
from collections import defaultdict
from typing import Any

from chainercompat.migration.rules import File, Ref
from chainercompat.migration.sources.switches import is_version_switch

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def py2(name: str) -> Ref:
    return Ref(f"chainercompat.py2.{name}")


def builtin(name: str) -> Ref:
    return Ref(f"builtins.{name}")


def serves_both(node: ast.AST, file: File) -> bool:
    """Whether the author has already dealt with the two Pythons here."""
    return any(map(is_version_switch, file.ancestors(node)))


def callee(call: ast.Call, file: File) -> str:
    """The library's name for what is called; else `.name` for a method, or the empty string."""
    name = file.name_of(call.func)
    return name or (f".{call.func.attr}" if isinstance(call.func, ast.Attribute) else "")


def call_taking(node: ast.AST, file: File) -> ast.Call | None:
    parent = file.parent(node)
    if isinstance(parent, ast.keyword):
        parent = file.parent(parent)
    return parent if isinstance(parent, ast.Call) and parent.func is not node else None


def taker(node: ast.AST, file: File) -> str:
    """`callee` of the call that has the node as an argument."""
    call = call_taking(node, file)
    return callee(call, file) if call else ""


def method_call(node: ast.AST, file: File, *names: str) -> ast.Call | None:
    """The call `node.name(..)`, if that is what happens to the node."""
    parent = file.parent(node)
    is_method = isinstance(parent, ast.Attribute) and parent.attr in names
    return file.parent(parent) if is_method and file.is_called(parent) else None


def loop_over(node: ast.AST, file: File) -> ast.For | ast.comprehension | None:
    parent = file.parent(node)
    is_loop = isinstance(parent, (ast.For, ast.comprehension))
    return parent if is_loop and parent.iter is node else None


def is_library_method(node: ast.Attribute, file: File) -> bool:
    """Whether the node is called, and is no function of a module or method of the project."""
    if not file.is_called(node) or file.name_of(node):
        return False
    targets = file.facts.targets(file.parent(node))
    return all(target is None or isinstance(target, str) for target in targets)


def literal(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def argument(call: ast.Call, index: int, name: str) -> ast.expr | None:
    if index < len(call.args):
        return call.args[index]
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def spellings(name: ast.Name, file: File) -> list[ast.Name]:
    """Every read and write of the same variable."""
    return file.ask(_variables)[_variable(name, file)]


def reads(target: ast.AST | None, file: File) -> list[ast.Name]:
    """The reads of a variable, from this write of it up to the next."""
    if not isinstance(target, ast.Name):
        return []
    names = spellings(target, file)
    found = []
    for name in names[names.index(target) + 1 :]:
        if isinstance(name.ctx, ast.Load):
            found.append(name)
        elif not isinstance(file.parent(name), ast.AugAssign):
            break
    return found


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


def takes_effect(name: ast.Name, file: File) -> tuple[int, int]:
    """Where a name is read or written, so that `x = f(x)` reads before it writes."""
    if isinstance(name.ctx, ast.Store):
        for parent in file.ancestors(name):
            if isinstance(parent, ast.comprehension):
                return file.parent(parent).lineno, file.parent(parent).col_offset
            if isinstance(parent, (ast.Assign, ast.For)):
                return end_of(parent.iter if isinstance(parent, ast.For) else parent)
            if not isinstance(parent, (ast.Tuple, ast.List)):
                break
    return name.lineno, name.col_offset


def end_of(node: Any) -> tuple[int, int]:
    return node.end_lineno, node.end_col_offset


def comprehension_of(name: ast.Name, file: File) -> Any:
    """The comprehension whose own variable the name is, if any."""
    if name.id not in file.ask(_loop_names):
        return None
    around = [name, *file.ancestors(name)]
    for each in around:
        if isinstance(each, COMPREHENSIONS) and each.generators[0].iter not in around:
            targets = (part for loop in each.generators for part in ast.walk(loop.target))
            if any(isinstance(part, ast.Name) and part.id == name.id for part in targets):
                return each
    return None


def _loop_names(file: File) -> set[str]:
    return {name for scope in file.module.scopes.values() for name in scope.loop_names}


def _variable(name: ast.Name, file: File) -> tuple[object, str]:
    return comprehension_of(name, file) or file.scope(name).owner_of(name.id), name.id


def _variables(file: File) -> dict[tuple[object, str], list[ast.Name]]:
    found = defaultdict(list)
    for name in sorted(file.nodes(ast.Name), key=lambda name: takes_effect(name, file)):
        found[_variable(name, file)].append(name)
    return found
