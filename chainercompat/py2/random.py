"""The draws that Python 2's `random` made from a seed.

The generator is the same in Python 3; what changed is how its output becomes an integer.
The functions here share their state with the standard `random` module.
"""

from __future__ import annotations

import math
import random as _standard
from collections.abc import Mapping
from typing import Any

from chainercompat.py2.hashing import hash_of

__all__ = [
    "Random",
    "betavariate",
    "choice",
    "gammavariate",
    "randint",
    "randrange",
    "sample",
    "seed",
    "shuffle",
]

_FLOAT_RANGE = 2**53  # Up to here, one float holds enough bits to pick an index.
_WORD = 2**64


class Random(_standard.Random):
    def seed(self, a: Any = None, version: int = 2) -> None:
        super().seed(_as_integer(a))

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        bounds = (0, start) if stop is None else (start, stop, step)
        if any(bound != int(bound) for bound in bounds):
            raise ValueError("non-integer argument for randrange()")
        values = range(*map(int, bounds))
        if not values:
            raise ValueError(f"empty range for randrange{bounds}")
        return values[self._index(values.index(values[-1]) + 1)]

    def randint(self, a: Any, b: Any) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: Any) -> Any:
        return seq[int(self.random() * len(seq))]

    def shuffle(self, x: Any, random: Any = None) -> None:
        draw = random or self.random
        for last in range(len(x) - 1, 0, -1):
            other = int(draw() * (last + 1))
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Any, k: int) -> list[Any]:  # type: ignore[override]
        size = len(population)
        if not 0 <= k <= size:
            raise ValueError("sample larger than population")
        # Python 2 chose its method by which took less memory, and they draw differently.
        pool_limit = 21 + (4 ** math.ceil(math.log(k * 3, 4)) if k > 5 else 0)
        if size <= pool_limit or isinstance(population, Mapping):
            return self._sample_from_pool(list(population), k)
        items = population
        if k and not hasattr(population, "__getitem__"):
            self.random()  # Python 2 drew an index before it found that a set takes none.
            items = tuple(population)
        picked: dict[int, None] = {}
        while len(picked) < k:
            picked[int(self.random() * size)] = None
        return [items[index] for index in picked]

    def gammavariate(self, alpha: float, beta: float) -> float:
        if alpha != 1 or beta <= 0:
            return super().gammavariate(alpha, beta)
        return -math.log(next(u for u in iter(self.random, None) if u > 1e-7)) * beta

    def _sample_from_pool(self, pool: list[Any], k: int) -> list[Any]:
        chosen = []
        for _ in range(k):
            index = int(self.random() * len(pool))
            chosen.append(pool[index])
            pool[index] = pool[-1]
            pool.pop()
        return chosen

    def _index(self, size: int) -> int:
        if size < _FLOAT_RANGE:
            return int(self.random() * size)
        bits = int(1.00001 + math.log(size - 1, 2))
        while (index := self.getrandbits(bits)) >= size:
            pass
        return index


class _Shared(Random):
    def random(self) -> float:
        return _standard.random()

    def getrandbits(self, k: int) -> int:
        return _standard.getrandbits(k)


def seed(a: Any = None) -> None:
    _standard.seed(_as_integer(a))


def _as_integer(value: Any) -> int | None:
    """Python 2 seeded with the hash of whatever was not an integer."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float) and not value.is_integer():
        return _hash_fraction(value)
    return hash_of(value, "utf-8")


def _hash_fraction(value: float) -> int:
    mantissa, exponent = math.frexp(value)
    rest, high = math.modf(mantissa * 2**31)
    return (int(high) + int(rest * 2**31) + (exponent << 15)) % _WORD


_shared = _Shared(0)
betavariate = _shared.betavariate
choice = _shared.choice
gammavariate = _shared.gammavariate
randint = _shared.randint
randrange = _shared.randrange
sample = _shared.sample
shuffle = _shared.shuffle
