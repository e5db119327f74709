"""Answers a program's questions about classes and members as its own release did."""

from __future__ import annotations

from typing import Any

import chainer

_OURS, _CHAINERS = "chainercompat.", "chainer."
_NOT_GIVEN: Any = object()


def type_of(thing: Any) -> type:
    """`type(thing)`, with Chainer's own class in place of a shim that stands for it."""
    cls = type(thing)
    if not cls.__module__.startswith(_OURS):
        return cls
    homes = (chainer.links, chainer.optimizers, chainer.iterators, chainer.initializers)
    namesakes = [base for base in cls.__mro__ if base.__name__ == cls.__name__]
    namesakes += [getattr(home, cls.__name__) for home in homes if hasattr(home, cls.__name__)]
    return next((each for each in namesakes if each.__module__.startswith(_CHAINERS)), cls)


def has_own(thing: Any, name: str) -> bool:
    """`hasattr`, for which a member that Chainer supplies does not count."""
    return not _is_supplied(thing, name) and hasattr(thing, name)


def get_own(thing: Any, name: str, default: Any = _NOT_GIVEN) -> Any:
    """`getattr`, likewise."""
    if has_own(thing, name):
        return getattr(thing, name)
    if default is _NOT_GIVEN:
        raise AttributeError(f"{type(thing).__name__!r} object has no {name!r} of its own")
    return default


def _is_supplied(thing: Any, name: str) -> bool:
    is_class = isinstance(thing, type)
    if not is_class and name in getattr(thing, "__dict__", ()):
        return False
    classes = (thing if is_class else type(thing)).__mro__
    owner = next((cls for cls in classes if name in vars(cls)), None)
    return owner is not None and owner.__module__.startswith((_CHAINERS, _OURS))
