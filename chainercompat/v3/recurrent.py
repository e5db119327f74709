"""Bidirectional RNNs whose dropout masks fall where they fell until Chainer 4."""

from __future__ import annotations

from functools import partial
from typing import Any

import chainer
import chainer.functions as F
import chainer.links as L

from chainercompat.v1 import mode_functions
from chainercompat.v1.recurrent import Bidirectional


class NStepBiLSTM(Bidirectional, L.NStepBiLSTM):
    _one_way = staticmethod(F.n_step_lstm)


class NStepBiGRU(Bidirectional, L.NStepBiGRU):
    _one_way = staticmethod(F.n_step_gru)


class NStepBiRNNTanh(Bidirectional, L.NStepBiRNNTanh):
    _one_way = staticmethod(F.n_step_rnn)


class NStepBiRNNReLU(Bidirectional, L.NStepBiRNNReLU):
    _one_way = staticmethod(partial(F.n_step_rnn, activation="relu"))


def n_step_bilstm(*args: Any, **kwargs: Any) -> Any:
    return mode_functions.n_step_bilstm(*args, **kwargs, train=chainer.config.train)


def n_step_bigru(*args: Any, **kwargs: Any) -> Any:
    return mode_functions.n_step_bigru(*args, **kwargs, train=chainer.config.train)


def n_step_birnn(
    n_layers: int,
    dropout_ratio: float,
    hx: Any,
    ws: Any,
    bs: Any,
    xs: Any,
    activation: str = "tanh",
) -> Any:
    inputs = n_layers, dropout_ratio, hx, ws, bs, xs
    return mode_functions.n_step_birnn(*inputs, chainer.config.train, activation=activation)
