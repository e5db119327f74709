"""The batch normalization function of Chainer 2."""

from __future__ import annotations

from typing import Any

import chainer.functions as F


def batch_normalization(x: Any, gamma: Any, beta: Any, *, eps: float = 2e-5, **running: Any) -> Any:
    """Leaves the caller's running statistics alone."""
    return F.batch_normalization(x, gamma, beta, eps=eps)
