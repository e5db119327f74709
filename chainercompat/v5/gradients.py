"""Gradients that Chainer 6 redefined at single points. Each can be differentiated again."""

from __future__ import annotations

from typing import Any

import chainer
import chainer.functions as F
from chainer.utils import force_array


def elu(x: Any, alpha: float = 1.0) -> Any:
    """The gradient at 0 is 1, not `alpha`."""
    x = chainer.as_variable(x)
    return F.where(force_array(x.array < 0), F.elu(x, alpha), x)


def selu(x: Any, alpha: float = 1.6732632423543772, scale: float = 1.0507009873554805) -> Any:
    """The gradient at 0 is `scale`, not `scale * alpha`."""
    return scale * elu(x, alpha)


def clip(x: Any, x_min: float, x_max: float) -> Any:
    """The gradient on a bound is 0."""
    x = chainer.as_variable(x)
    is_inside = force_array((x.array > x_min) & (x.array < x_max))
    return F.where(is_inside, x, F.clip(x.array, x_min, x_max).array)
