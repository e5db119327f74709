"""Batch normalization with the statistics that it had until Chainer 4."""

from __future__ import annotations

from typing import Any

import chainer.functions as F

from chainercompat.shims.statistics import accumulate_eps
from chainercompat.v1 import normalization as v1


class BatchNormalization(v1.BatchNormalization):
    """`avg_var` starts at 0 and accumulates `eps`."""

    _normalize_by = staticmethod(F.fixed_batch_normalization)


def batch_normalization(x: Any, gamma: Any, beta: Any, **options: Any) -> Any:
    """`running_var` accumulates `eps`."""
    y = F.batch_normalization(x, gamma, beta, **options)
    if (running_var := options.get("running_var")) is not None:
        accumulate_eps(running_var, x, options.get("eps", 2e-5), options.get("decay", 0.9))
    return y
