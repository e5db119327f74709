"""LSTMs that draw their biases where they are told None."""

from __future__ import annotations

from typing import Any

import chainer
import chainer.links as L

from chainercompat.v1.initializers import get_initializer


class _DrawingBiases(chainer.Chain):
    def __init__(
        self,
        in_size: int | None,
        out_size: int | None = None,
        lateral_init: Any = None,
        upward_init: Any = None,
        bias_init: Any = 0,
        forget_bias_init: Any = 1,
    ) -> None:
        biases = get_initializer(bias_init), get_initializer(forget_bias_init)
        super().__init__(in_size, out_size, lateral_init, upward_init, *biases)


class LSTM(_DrawingBiases, L.LSTM):
    pass


class StatelessLSTM(_DrawingBiases, L.StatelessLSTM):
    pass
