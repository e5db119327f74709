"""The order in which a `**kwargs` dict yields its keys on 64-bit CPython 2.7.

Strings hash the same in every run there, so the order follows from the names and from the dicts
that they pass through on the way.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

_WORD = 2**64 - 1


def keyword_order(names: Sequence[str], *, bound: bool, forwards: int = 0) -> list[str]:
    """`bound` is for `super().__init__(..)`; a class or an unbound method is called through one
    more dict, filled backwards. `forwards` counts the constructors that pass `**kwargs` on."""
    order = _dict_order(names if bound else _dict_order(reversed(names)))
    for _ in range(forwards):
        order = _dict_order(order)
    return order


def _dict_order(keys: Iterable[str]) -> list[str]:
    size = 8
    slots: dict[int, str] = {}
    for key in keys:
        _insert(slots, size, key)
        if 3 * len(slots) >= 2 * size:
            size = 1 << (4 * len(slots)).bit_length()
            crowded, slots = slots, {}
            for index in sorted(crowded):
                _insert(slots, size, crowded[index])
    return [slots[index] for index in sorted(slots)]


def _insert(slots: dict[int, str], size: int, key: str) -> None:
    perturbation = _hash(key)
    index = perturbation % size
    while index in slots:
        index = (5 * index + perturbation + 1) % size
        perturbation >>= 5
    slots[index] = key


def _hash(name: str) -> int:
    value = ord(name[0]) << 7
    for character in name:
        value = (1000003 * value & _WORD) ^ ord(character)
    return value ^ len(name)
