"""The alias sampler, and the two losses that draw from one, as they were until Chainer 6."""

from __future__ import annotations

from typing import Any

import chainer
import chainer.links as L
import numpy


class WalkerAlias(chainer.utils.WalkerAlias):
    """Tells a bucket's two outcomes apart in float64. Chainer 6 rounds the draw to float32."""

    def sample_cpu(self, shape: Any) -> Any:
        draws = numpy.random.uniform(0, len(self.threshold), shape)
        fractions, whole = numpy.modf(draws)
        buckets = whole.astype(int)
        return self.values[2 * buckets + (fractions > self.threshold[buckets])]

    def sample_xp(self, xp: Any, shape: Any) -> Any:
        return self.sample_cpu(shape) if xp is numpy else super().sample_xp(xp, shape)


class NegativeSampling(L.NegativeSampling):
    def __init__(
        self, in_size: int, counts: Any, sample_size: int, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(in_size, counts, sample_size, *args, **kwargs)
        self.sampler.__class__ = WalkerAlias  # Its table is the same, and slow to build.


class BlackOut(L.BlackOut):
    def __init__(self, in_size: int, counts: Any, sample_size: int) -> None:
        super().__init__(in_size, counts, sample_size)
        self.sampler.__class__ = WalkerAlias
