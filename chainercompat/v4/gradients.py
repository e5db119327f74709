"""The gradient that Chainer 5 redefined at a single point."""

from __future__ import annotations

from typing import Any

from chainer.functions.activation import leaky_relu as stock
from chainer.utils import force_array


class LeakyReLU(stock.LeakyReLU):
    """It keeps the stock name and forward pass, so that it exports as the stock Function does."""

    def forward(self, inputs: Any) -> Any:
        outputs = super().forward(inputs)
        self.retain_inputs((0,))
        return outputs

    def backward(self, indexes: Any, gradients: Any) -> Any:
        (x,), (gy,) = self.get_retained_inputs(), gradients
        number = x.dtype.type
        return (gy * force_array(x.xp.where(x.array < 0, number(self.slope), number(1))),)


def leaky_relu(x: Any, slope: float = 0.2) -> Any:
    """The gradient at 0 is 1, not `slope`. It can be differentiated again."""
    return LeakyReLU(slope).apply((x,))[0]
