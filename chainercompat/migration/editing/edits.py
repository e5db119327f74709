"""The edits that a rule can ask for. Edits of different rules nest and combine."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Union

from chainercompat.migration.editing.code import Code, Part, Ref, as_code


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
    """A simple statement goes before this one or, by default, after it."""

    node: ast.stmt
    code: Part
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


@dataclass(frozen=True)
class EditImport:
    """Made by the editor: names leave the statement's list, and others join it."""

    node: ast.Import | ast.ImportFrom
    dropped: Sequence[ast.alias]
    added: Sequence[str]


@dataclass(frozen=True)
class Comment:
    """Made for a manual finding: lines of comment go above the statement."""

    node: ast.stmt
    lines: Sequence[str]


_InPlace = Union[Replace, Rename, ReplaceOperator, EditArgument, AddParameter, EditImport]
Edit = Union[_InPlace, ReplaceStatement, Insert, Wrap, MoveImport, Comment]


def lines_of(edit: ReplaceStatement) -> list[Line]:
    return [line if isinstance(line, Line) else Line(line) for line in edit.lines]


def leaves(edit: Edit) -> Iterator[Part]:
    """The nodes, names and text that the edit's new code is made of."""
    if isinstance(edit, MoveImport):
        parts: list[Part | None] = [Ref(edit.path or "")]
    elif isinstance(edit, ReplaceStatement):
        parts = [line.code for line in lines_of(edit)]
    else:
        parts = [edit.context if isinstance(edit, Wrap) else getattr(edit, "code", None)]
    return Code("", *(as_code(part) for part in parts if part is not None)).leaves()


def argument_left_out(edit: EditArgument) -> ast.expr | None:
    """The user's argument that the edit drops or replaces."""
    given = dict(zip(edit.slots, edit.node.args)) | {k.arg: k.value for k in edit.node.keywords}
    return given.get(edit.name) if edit.drop or edit.code is not None else None


def names_a_shim(edit: Edit) -> bool:
    refs = (leaf for leaf in leaves(edit) if isinstance(leaf, Ref))
    return any(ref.path.partition(".")[0] == "chainercompat" for ref in refs)
