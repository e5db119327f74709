"""Give special methods their Python 3 names.

Python 3 ignores `__div__`, `__nonzero__` and `next`, and makes a class with `__eq__` unhashable.
"""

from __future__ import annotations

import ast

from chainercompat.migration.rules import Applies, File, Fix, Insert, Manual, Rename, Results, Rule

rule = Rule(
    before="""
        class Batch(object):
            def __nonzero__(self):
                return False
    """,
    after="""
        class Batch(object):
            def __bool__(self):
                return False
    """,
    applies=Applies.PYTHON2,
)

_RENAMED = {
    "__div__": "__truediv__",
    "__idiv__": "__itruediv__",
    "__nonzero__": "__bool__",
    "__rdiv__": "__rtruediv__",
}
_SUCCESSORS = {
    "__cmp__": "__lt__",
    "__getslice__": "__getitem__",
    "__setslice__": "__setitem__",
}


@rule.nodes(ast.ClassDef)
def check_class(node: ast.ClassDef, file: File) -> Results:
    defined = file.module.scopes[node].assigned
    for method in node.body:
        if isinstance(method, ast.FunctionDef):
            yield from _check_method(method, defined, file)
        elif _sets_metaclass(method, file):
            yield Manual(method, "Python 3 ignores this; write `class C(.., metaclass=..)`")


@rule.attributes(*_RENAMED)
def check_use(node: ast.Attribute, file: File) -> Results:
    if file.is_called(node):
        new = _RENAMED[node.attr]
        yield Fix(node, f"`{node.attr}` is `{new}` in Python 3", Rename(node, new))


def _check_method(method: ast.FunctionDef, defined: set[str], file: File) -> Results:
    name = method.name
    if name in _RENAMED and _RENAMED[name] not in defined:
        new = _RENAMED[name]
        is_used = bool(file.names(name))
        edit = Insert(method, f"{new} = {name}") if is_used else Rename(method, new)
        yield Fix(method, f"`{name}` is `{new}` in Python 3", edit)
    elif name in _SUCCESSORS and _SUCCESSORS[name] not in defined:
        yield Manual(method, f"Python 3 ignores `{name}`; define `{_SUCCESSORS[name]}` and its kin")
    elif name == "next" and "__next__" not in defined and _takes_only_self(method):
        yield Fix(method, "`next` is `__next__` in Python 3", Insert(method, "__next__ = next"))
    elif name == "__eq__" and "__hash__" not in defined and _has_no_bases(file.parent(method)):
        edit = Insert(method, "__hash__ = object.__hash__")
        yield Fix(method, "`__eq__` alone makes a class unhashable in Python 3", edit)


def _sets_metaclass(node: ast.stmt, file: File) -> bool:
    """Code that ran under `ABCMeta` runs the same without it."""
    if not isinstance(node, ast.Assign) or ast.unparse(node.targets[0]) != "__metaclass__":
        return False
    return file.name_of(node.value) not in ("abc.ABCMeta", "builtins.type")


def _takes_only_self(method: ast.FunctionDef) -> bool:
    return len(method.args.args) - len(method.args.defaults) == 1 and not method.decorator_list


def _has_no_bases(node: ast.ClassDef) -> bool:
    return [ast.unparse(base) for base in node.bases] == ["object"]
