"""A rule: what it looks at, and what it may say."""

from __future__ import annotations

import ast
import enum
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, TypeVar, Union

from chainercompat.migration.editing.edits import Edit, Replace
from chainercompat.migration.rules.files import File, Files
from chainercompat.migration.rules.symptoms import Symptom, SymptomKind
from chainercompat.migration.rules.text_files import ManualAt, TextFile


class Applies(enum.Enum):
    V1 = "code written for a Chainer before the rule's change"
    PYTHON2 = "code written for Python 2"
    ALWAYS = "all code"


_V1, _ALWAYS = Applies.V1, Applies.ALWAYS  # Looking up a member is slow, and is done very often.


class Fix:
    """Edits that keep the behaviour. The tier is `shim` if they name chainercompat."""

    def __init__(self, node: ast.AST, message: str, *edits: Edit) -> None:
        self.node = node
        self.message = message
        self.edits = edits


class Manual(Fix):
    """A risk that the owner must look at. With edits, it leaves a TODO comment in their place."""


class Todo(Manual):
    """A risk whose cause another edit is about to hide, so it leaves a comment there."""

    def __init__(self, node: ast.expr, message: str) -> None:
        super().__init__(node, message, Replace(node, node))  # An edit that changes nothing.


@dataclass(frozen=True)
class Note:
    """Said once in the summary, however often it is yielded."""

    text: str


@dataclass(frozen=True)
class Fallback:
    """A result that counts only if no other rule has replaced or reported its node."""

    result: Fix


Results = Iterator[Union[Fix, Note, Fallback]]
_Select = Callable[[File], Iterable[Any]]
_Words = frozenset[object]
CheckT = TypeVar("CheckT", bound=Callable[..., Results])
ProjectCheck = Callable[[Files], Iterator[ManualAt]]
_ExamineText = Callable[[TextFile, Files], Iterator[ManualAt]]


class TextCheck(NamedTuple):
    suffixes: tuple[str, ...]
    examine: _ExamineText


class Check(NamedTuple):
    words: _Words  # It has nothing to do in a file whose vocabulary has none of these.
    select: _Select
    examine: Callable[..., Results]
    changed_in: tuple[int, ...] = ()  # If it is about only some of its rule's changes.


class Rule:
    """The registry fills in the name and the words from the rule's file and its docstring."""

    name: str
    topic: str
    summary: str
    explanation: str

    def __init__(
        self,
        before: str,
        after: str,
        applies: Applies = Applies.V1,
        *,
        changed_in: Sequence[int] = (2,),
        example_from: int = 1,
        cosmetic: bool = False,
    ) -> None:
        """`changed_in` are the major releases of Chainer that brought the rule's changes."""
        self.before = inspect.cleandoc("\n" + before)
        self.after = inspect.cleandoc("\n" + after)
        self.example_from = example_from  # The release that `before` is written for.
        self.applies = applies
        self.changed_in = tuple(changed_in)
        self.cosmetic = cosmetic  # The code computes the same without its edits.
        self.checks: list[Check] = []
        self.project_checks: list[ProjectCheck] = []
        self.text_checks: list[TextCheck] = []
        self.symptoms: list[Symptom] = []

    def symptom(
        self,
        kind: SymptomKind,
        cause: str,
        *,
        within: str = "",
        training: bool | None = None,
        arises_at_finding: bool = False,
        changed_in: Sequence[int] = (),
    ) -> None:
        """Lets `verify` name `cause` for such a difference, if this rule has a finding."""
        globs = tuple(within.split())
        releases = tuple(changed_in) or (self.changed_in if self.applies is _V1 else ())
        self.symptoms.append(Symptom(kind, cause, globs, training, arises_at_finding, releases))

    def symptoms_after(self, chainer: int) -> list[Symptom]:
        """Those that a port from this release may show. `vN.` in a cause names its shims."""
        return [
            symptom._replace(cause=symptom.cause.replace("vN.", f"v{chainer}."))
            for symptom in self.symptoms
            if not symptom.changed_in or chainer < max(symptom.changed_in)
        ]

    def only(self, *changed_in: int) -> Callable[[CheckT], CheckT]:
        """Above another decorator: that check is about the changes of these releases alone."""

        def narrow(check: CheckT) -> CheckT:
            self.checks[-1] = self.checks[-1]._replace(changed_in=changed_in)
            return check

        return narrow

    def calls(self, *names: str, uncertain: bool = False) -> Callable[[CheckT], CheckT]:
        """`check(call, file)` for each call that is sure to run one of these.

        With `uncertain`, also for those that may run something else.
        """
        return self._on(
            _words(names), lambda file: [c for c in file.calls(*names) if uncertain or c.is_certain]
        )

    def references(self, *names: str) -> Callable[[CheckT], CheckT]:
        """`check(node, file)` for each spelling of these names through the file's imports."""
        return self._on(_words(names), lambda file: file.references(*names))

    def attributes(self, *names: str) -> Callable[[CheckT], CheckT]:
        """`check(node, file)` for each `anything.name`, read or written."""
        return self._on(_words(names), lambda file: file.attributes(*names))

    def nodes(self, *kinds: type[ast.AST]) -> Callable[[CheckT], CheckT]:
        """`check(node, file)` for each node of these types. `ast.Module` gives one for the file."""
        if kinds == (ast.Module,):
            return self._on(frozenset(kinds), lambda file: (file.module.tree,))
        return self._on(frozenset(kinds), lambda file: chain(*map(file.module.nodes, kinds)))

    def project(self, check: ProjectCheck) -> ProjectCheck:
        """`check(project)`, once."""
        self.project_checks.append(check)
        return check

    def text_files(self, *suffixes: str) -> Callable[[_ExamineText], _ExamineText]:
        """`check(file, project)` for each file of the project whose name ends so."""

        def register(check: _ExamineText) -> _ExamineText:
            self.text_checks.append(TextCheck(suffixes, check))
            return check

        return register

    def _on(self, words: _Words, select: _Select) -> Callable[[CheckT], CheckT]:
        def register(check: CheckT) -> CheckT:
            self.checks.append(Check(words, select, check))
            return check

        return register

    def applies_to(self, file: File) -> bool:
        if self.applies is _V1:
            return file.crosses(*self.changed_in)
        return file.is_python2 or self.applies is _ALWAYS


def _words(names: tuple[str, ...]) -> _Words:
    """A prefix may match in any file, and every file is a module."""
    return frozenset([ast.Module] if any(name.endswith("*") for name in names) else names)
