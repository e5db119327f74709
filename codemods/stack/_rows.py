"""The kinds of row in the libraries' tables. Each row is one change, with the release that made it.

New code is a template. `{size}` is the call's argument of that name, and `{size:3}` gives it a
default. `{self}` is a method's receiver, `{call}` the whole call, and `{...}` the other arguments,
by keyword. `{@numpy.inf}` is a library's name, and `{'L'}` a string in the file's own quotes.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Union

from chainercompat.migration.api.libraries import Release
from chainercompat.migration.rules import Call

Condition = Callable[[Call], bool]
NAMES, CALLS, DEFAULTS = "library-names", "library-calls", "library-defaults"


@dataclass(frozen=True)
class Function:
    """One or more functions or classes of a module, and what they took by position."""

    module: str
    names: str
    parameters: str = ""

    @property
    def paths(self) -> list[str]:
        return [f"{self.module}.{name}" for name in self.names.split()]


@dataclass(frozen=True)
class Method(Function):
    """`module` is the class. Objects have no declared type, so a method is known by its name.

    With `is_common`, other objects have it too, and the receiver must be traced to the library.
    """

    is_common: bool = False


@dataclass(frozen=True)
class Moved:
    """A name that has only changed its spelling."""

    release: Release
    old: str
    new: str
    rule: str = NAMES


@dataclass(frozen=True)
class Removed:
    """A name, or a module with all its names, that has no exact successor."""

    release: Release
    name: str
    successor: str


@dataclass(frozen=True)
class MethodRenamed:
    release: Release
    callee: Method
    new: str
    when: Condition | None = None
    rule: str = NAMES


@dataclass(frozen=True)
class KeywordRenamed:
    """Without `new`, the argument is dropped. If that is `old` again, it now needs its keyword."""

    release: Release
    callee: Function
    old: str
    new: str | None
    when: Condition | None = None
    rule: str = CALLS


@dataclass(frozen=True)
class ArgumentChanged:
    """An argument that is now refused gives way to `keyword=code`."""

    release: Release
    callee: Function
    old: str
    keyword: str
    code: str
    when: Condition | None = None
    rule: str = CALLS


@dataclass(frozen=True)
class Default:
    """A call that leaves out `keyword` now does something else. `code` was the default."""

    release: Release
    callee: Function
    keyword: str
    code: str
    change: str
    when: Condition | None = None
    rule: str = DEFAULTS
    is_silent: bool = True


@dataclass(frozen=True)
class Rewritten:
    """The call becomes `code`. With no code, it did nothing, and its statement is dropped."""

    release: Release
    callee: Function
    code: str | None
    change: str = ""  # Unless the function is gone.
    when: Condition | None = None
    rule: str = CALLS
    is_silent: bool = False
    replaces: str = ""  # An argument whose meaning the new code already holds.


@dataclass(frozen=True)
class Risk:
    """A change to a call that no edit undoes."""

    release: Release
    callee: Function
    advice: str
    when: Condition | None = None
    rule: str = DEFAULTS
    is_silent: bool = True


CallRow = Union[MethodRenamed, KeywordRenamed, ArgumentChanged, Default, Rewritten, Risk]
Row = Union[Moved, Removed, CallRow]


def moved(release: Release, module: str, names: str, home: str, rule: str = NAMES) -> list[Row]:
    """`names` holds `old:new` for a renamed one, and a bare name for one that only moved."""
    pairs = ((name.split(":")[0], name.split(":")[-1]) for name in names.split())
    return [Moved(release, f"{module}.{old}", f"{home}.{new}", rule) for old, new in pairs]
