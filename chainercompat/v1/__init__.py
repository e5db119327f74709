"""Chainer v1 behaviour on later Chainer. Migrated code names these, so none is ever removed."""

from __future__ import annotations

import importlib
from typing import Any

# The module that defines each public name. A module is imported when first used.
_NAMES: dict[str, tuple[str, ...]] = {
    "normalization": ("BatchNormalization", "LayerNormalization", "fixed_batch_normalization"),
    "calls": ("call",),
    "flag": ("AUTO", "Flag", "OFF", "ON", "aggregate_flags"),
    "mode_functions": (
        "dropout",
        "n_step_bigru",
        "n_step_bilstm",
        "n_step_birnn",
        "n_step_gru",
        "n_step_lstm",
        "n_step_rnn",
        "zoneout",
    ),
    "volatile": (
        "Variable",
        "force_backprop_mode",
        "no_backprop_mode",
        "set_volatile",
        "volatile_of",
    ),
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = importlib.import_module(f"{__name__}.{_MODULE_OF[name]}")
    value = globals()[name] = getattr(module, name)
    return value


def __dir__() -> list[str]:
    return __all__
