"""The functions whose mode was an argument. Each obeys that argument and ignores the config."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import chainer
from chainer import functions

from chainercompat.v1.bidirectional import both_ways


def dropout(x: Any, ratio: float = 0.5, train: Any = True) -> Any:
    return _in_mode(True, functions.dropout, x, ratio) if train else x


def zoneout(h: Any, x: Any, ratio: float = 0.5, train: Any = True) -> Any:
    return _in_mode(True, functions.zoneout, h, x, ratio) if train else x


def _in_mode(train: Any, function: Callable[..., Any], *args: Any) -> Any:
    with chainer.using_config("train", bool(train)):
        return function(*args)


def _n_step(name: str, train: Any, n_layers: int, ratio: float, *args: Any, **options: str) -> Any:
    function = functools.partial(getattr(functions, name), **options)
    if "_bi" in name and train and ratio and n_layers > 1:
        one_way = functools.partial(getattr(functions, name.replace("_bi", "_")), **options)
        function = functools.partial(both_ways, one_way)
    return _in_mode(train, function, n_layers, ratio, *args)


def _named(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """Lets pickle find a function that a factory made."""
    function.__name__ = function.__qualname__ = name
    return function


def _rnn(name: str) -> Callable[..., Any]:
    def n_step(
        n_layers: int,
        dropout_ratio: float,
        hx: Any,
        ws: Any,
        bs: Any,
        xs: Any,
        train: Any = True,
        use_cudnn: bool = True,
        activation: str = "tanh",
    ) -> Any:
        return _n_step(name, train, n_layers, dropout_ratio, hx, ws, bs, xs, activation=activation)

    return _named(name, n_step)


def _gru(name: str) -> Callable[..., Any]:
    def n_step(
        n_layers: int,
        dropout_ratio: float,
        hx: Any,
        ws: Any,
        bs: Any,
        xs: Any,
        train: Any = True,
        use_cudnn: bool = True,
    ) -> Any:
        return _n_step(name, train, n_layers, dropout_ratio, hx, ws, bs, xs)

    return _named(name, n_step)


def _lstm(name: str) -> Callable[..., Any]:
    def n_step(
        n_layers: int,
        dropout_ratio: float,
        hx: Any,
        cx: Any,
        ws: Any,
        bs: Any,
        xs: Any,
        train: Any = True,
        use_cudnn: bool = True,
    ) -> Any:
        return _n_step(name, train, n_layers, dropout_ratio, hx, cx, ws, bs, xs)

    return _named(name, n_step)


n_step_rnn = _rnn("n_step_rnn")
n_step_birnn = _rnn("n_step_birnn")
n_step_gru = _gru("n_step_gru")
n_step_bigru = _gru("n_step_bigru")
n_step_lstm = _lstm("n_step_lstm")
n_step_bilstm = _lstm("n_step_bilstm")
