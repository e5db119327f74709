"""Recurrent links with v1's constructors, defaults and ways to choose the mode."""

from __future__ import annotations

from functools import partial
from typing import Any

import chainer
import chainer.functions as F
import chainer.links as L

from chainercompat.v1.bidirectional import both_ways
from chainercompat.v1.initializers import get_initializer


class _ZeroForgetBias(chainer.Chain):
    def __init__(
        self,
        in_size: int | None,
        out_size: int,
        lateral_init: Any = None,
        upward_init: Any = None,
        bias_init: Any = 0,
        forget_bias_init: Any = 0,
    ) -> None:
        super().__init__(
            in_size,
            out_size,
            lateral_init=lateral_init,
            upward_init=upward_init,
            # An explicit None meant a random draw, as it does for weights.
            bias_init=get_initializer(bias_init),
            forget_bias_init=get_initializer(forget_bias_init),
        )


class LSTM(_ZeroForgetBias, L.LSTM):
    """The forget gate's bias starts at 0."""


class StatelessLSTM(_ZeroForgetBias, L.StatelessLSTM):
    """The forget gate's bias starts at 0."""


class GRU(L.StatelessGRU):
    """Stateless, called as `gru(h, x)`, and with the output size first."""

    def __init__(
        self,
        n_units: int,
        n_inputs: int | None = None,
        init: Any = None,
        inner_init: Any = None,
        bias_init: Any = 0,
    ) -> None:
        in_size = n_units if n_inputs is None else n_inputs
        super().__init__(in_size, n_units, init, inner_init, bias_init)


class StatefulZoneoutLSTM(L.StatefulZoneoutLSTM):
    """The attribute `train` decides the mode."""

    def __init__(
        self,
        in_size: int | None,
        out_size: int,
        c_ratio: float = 0.5,
        h_ratio: float = 0.5,
        train: bool = True,
    ) -> None:
        super().__init__(in_size, out_size, c_ratio, h_ratio)
        self.train = train

    def __call__(self, x: Any) -> Any:
        with chainer.using_config("train", bool(self.train)):
            return super().__call__(x)


class _NStep(chainer.ChainList):
    def __init__(
        self, n_layers: int, in_size: int, out_size: int, dropout: float, use_cudnn: bool = True
    ) -> None:
        super().__init__(n_layers, in_size, out_size, dropout)
        self.use_cudnn = use_cudnn

    def _run(self, train: bool | None, *inputs: Any) -> Any:
        with chainer.using_config("train", chainer.config.train if train is None else bool(train)):
            return super().__call__(*inputs)


class _OneState(_NStep):
    def __call__(self, hx: Any, xs: Any, train: bool | None = None) -> Any:
        return self._run(train, hx, xs)


class _TwoStates(_NStep):
    def __call__(self, hx: Any, cx: Any, xs: Any, train: bool | None = None) -> Any:
        return self._run(train, hx, cx, xs)


class Bidirectional(chainer.ChainList):
    def rnn(self, n_layers: int, ratio: float, *args: Any) -> Any:
        if n_layers > 1 and ratio and chainer.config.train:
            return both_ways(self._one_way, n_layers, ratio, *args)
        return super().rnn(n_layers, ratio, *args)


class NStepLSTM(_TwoStates, L.NStepLSTM):
    pass


class NStepBiLSTM(_TwoStates, Bidirectional, L.NStepBiLSTM):
    _one_way = staticmethod(F.n_step_lstm)


class NStepGRU(_OneState, L.NStepGRU):
    pass


class NStepBiGRU(_OneState, Bidirectional, L.NStepBiGRU):
    _one_way = staticmethod(F.n_step_gru)


class NStepRNNTanh(_OneState, L.NStepRNNTanh):
    pass


class NStepBiRNNTanh(_OneState, Bidirectional, L.NStepBiRNNTanh):
    _one_way = staticmethod(F.n_step_rnn)


class NStepRNNReLU(_OneState, L.NStepRNNReLU):
    pass


class NStepBiRNNReLU(_OneState, Bidirectional, L.NStepBiRNNReLU):
    _one_way = staticmethod(partial(F.n_step_rnn, activation="relu"))
