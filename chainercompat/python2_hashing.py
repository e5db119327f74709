"""The hashes of 64-bit CPython 2.7, and the order of a dict or set that follows from them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

_WORD = 2**64
_LARGE = 50_000  # A larger table grows by half as much.


def ordered(items: Iterable[Any], encoding: str | None = None) -> Any:
    """A dict's entries, or the set of other items, in the order that Python 2 gave them.

    `encoding` says that text keys were byte strings, which hash otherwise outside ASCII.
    """
    table: dict[int, tuple[int, Any]] = {}
    size = 8
    for key in dict.fromkeys(items):
        _insert(table, size, hash_of(key, encoding), key)
        if 3 * len(table) >= 2 * size:
            size = 1 << (len(table) * (2 if len(table) > _LARGE else 4)).bit_length()
            crowded, table = table, {}
            for slot in sorted(crowded):
                _insert(table, size, *crowded[slot])
    keys = [table[slot][1] for slot in sorted(table)]
    if not isinstance(items, Mapping):
        return dict.fromkeys(keys).keys()
    entries = {key: items[key] for key in keys}
    return Counter(entries) if isinstance(items, Counter) else entries


def hash_of(key: Any, encoding: str | None = None) -> int:
    if isinstance(key, str) and encoding:
        key = key.encode(encoding)
    if isinstance(key, (str, bytes)):
        codes = list(map(ord, key)) if isinstance(key, str) else key
        result = codes[0] << 7 if codes else 0
        for code in codes:
            result = (result * 1_000_003 ^ code) % _WORD
        return result ^ len(codes)
    if isinstance(key, tuple):
        result, factor = 0x345678, 1_000_003
        for left, part in zip(reversed(range(len(key))), key):
            result = (result ^ hash_of(part, encoding)) * factor % _WORD
            factor += 82_520 + 2 * left
        return (result + 97_531) % _WORD
    return hash(key) % _WORD


def _insert(table: dict[int, tuple[int, Any]], size: int, code: int, key: Any) -> None:
    slot, perturbation = code % size, code
    while slot in table:
        slot = (5 * slot + perturbation + 1) % size
        perturbation >>= 5
    table[slot] = code, key
