"""The gradient that Chainer 5 redefined at a single point."""

from __future__ import annotations

from typing import Any

import chainer
from chainer.utils import force_array


def leaky_relu(x: Any, slope: float = 0.2) -> Any:
    """The gradient at 0 is 1, not `slope`. It can be differentiated again."""
    x = chainer.as_variable(x)
    number = x.dtype.type
    return x * force_array(x.xp.where(x.array < 0, number(slope), number(1)))
