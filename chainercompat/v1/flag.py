"""The three values of `Variable.volatile`."""

from __future__ import annotations

from typing import Any


class Flag:
    """`ON`, `OFF` or `AUTO`. Each equals every spelling of itself: `ON == 'on' == True`."""

    value: bool | None
    _name: str

    def __new__(cls, name: Any) -> Flag:
        try:
            return _BY_SPELLING[name]
        except (KeyError, TypeError):
            raise ValueError(f"volatile is 'on', 'off', 'auto' or a bool, not {name!r}") from None

    def __bool__(self) -> bool:
        if self.value is None:
            raise ValueError("the flag AUTO is neither true nor false")
        return self.value

    def __eq__(self, other: object) -> bool:
        return self is (other if isinstance(other, Flag) else _BY_SPELLING.get(other))

    def __hash__(self) -> int:
        return hash(self.value)

    def __reduce__(self) -> tuple[type[Flag], tuple[bool | None]]:
        return Flag, (self.value,)

    def __repr__(self) -> str:
        return self._name


_BY_SPELLING: dict[object, Flag] = {}


def _define(name: str, value: bool | None) -> Flag:
    flag = object.__new__(Flag)
    flag.value, flag._name = value, name
    _BY_SPELLING.update({name: flag, name.lower(): flag, value: flag})
    return flag


ON = _define("ON", True)
OFF = _define("OFF", False)
AUTO = _define("AUTO", None)


def aggregate_flags(flags: list[Flag]) -> Flag:
    """The flag of a function's output, given those of its inputs."""
    decided = {Flag(flag).value for flag in flags} - {None}
    if len(decided) > 1:
        raise ValueError("volatile and non-volatile Variables cannot be mixed")
    return Flag(decided.pop() if decided else None)
