"""The edits that a rule can ask for. Edits of different rules nest and combine."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Union

from chainercompat.migration.editing.code import Code, Part, Quoted, Ref


@dataclass(frozen=True)
class Replace:
    """An expression becomes `code`, which may hold the expression itself or its parts."""

    node: ast.expr
    code: Part


@dataclass(frozen=True)
class Rename:
    """The name after an attribute's dot, of a `def` or `class`, of a keyword or of a parameter."""

    node: ast.Attribute | ast.FunctionDef | ast.ClassDef | ast.keyword | ast.arg
    name: str


@dataclass(frozen=True)
class ReplaceOperator:
    """By one of the same precedence: `//`, or `//=` in an augmented assignment."""

    node: ast.BinOp | ast.AugAssign
    symbol: str


@dataclass(frozen=True)
class EditArgument:
    """Made by `Call.drop`, `Call.set` and `Call.rename`."""

    node: ast.Call
    slots: tuple[str, ...]  # The names of the positional arguments.
    name: str
    drop: bool = False
    code: Part | None = None
    keyword: str | None = None


@dataclass(frozen=True)
class AddParameter:
    """A parameter with a default goes after the function's last positional one."""

    node: ast.FunctionDef
    name: str
    code: Part


@dataclass(frozen=True)
class Line:
    """One line of a replacement, `depth` levels deeper than the statement that it replaces."""

    code: Part | None
    depth: int = 0
    comment: str = ""  # With the space before it, if it follows code.


@dataclass(frozen=True)
class ReplaceStatement:
    """A simple statement becomes these lines. With none, it is deleted."""

    node: ast.stmt
    lines: Sequence[Line | Part] = ()


@dataclass(frozen=True)
class Insert:
    """A simple statement goes before this one or, by default, after it. So may a comment."""

    node: ast.stmt
    code: Part | Line
    before: bool = False


@dataclass(frozen=True)
class Wrap:
    """Neighbouring statements, each on lines of its own, go into `with context:`.

    Without a context they are only indented, to go on with a block that another edit opens.
    """

    statements: Sequence[ast.stmt]
    context: Part | None

    @property
    def node(self) -> ast.stmt:
        return self.statements[0]


@dataclass(frozen=True)
class MoveImport:
    """The name that an import binds comes from `path` instead. With no path, it is dropped.

    For `from module import *`, the path is the new module.
    """

    node: ast.alias
    path: str | None


_InPlace = Union[Replace, Rename, ReplaceOperator, EditArgument, AddParameter]
Edit = Union[_InPlace, ReplaceStatement, Insert, Wrap, MoveImport]


def leaves(whole: Edit | Line | Part | None) -> Iterator[Part]:
    """The nodes, names and text that new code is made of."""
    if isinstance(whole, (ast.expr, ast.keyword, Ref, Quoted, str)):
        yield whole
    elif isinstance(whole, (Code, ReplaceStatement)):
        for part in whole.parts if isinstance(whole, Code) else whole.lines:
            yield from leaves(part)
    elif isinstance(whole, MoveImport):
        yield Ref(whole.path or "")
    elif isinstance(whole, Wrap):
        yield from leaves(whole.context)
    elif isinstance(whole, (Replace, EditArgument, AddParameter, Insert, Line)):
        yield from leaves(whole.code)


def names_a_shim(edit: Edit) -> bool:
    refs = (leaf for leaf in leaves(edit) if isinstance(leaf, Ref))
    return any(ref.path.partition(".")[0] == "chainercompat" for ref in refs)
