"""v1's Function classes, with the constructors that they had from Chainer 2 on."""

from __future__ import annotations

import inspect
from typing import Any

import chainer
import chainer.functions as F

from chainercompat.shims.tables import ShimTable
from chainercompat.v1 import functions as v1
from chainercompat.v1.functions.base import Builtin

_MOVED_TO_CONFIG = ("use_cudnn", "deterministic", "train")


class _Configured(Builtin):
    _parameters: inspect.Signature

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        given = self._parameters.bind(*args, **kwargs).arguments
        super().__init__(**given)

    def apply(self, inputs: Any) -> tuple[Any, ...]:
        """How Chainer 3 and later run such an object."""
        outputs = self(*inputs)
        return outputs if isinstance(outputs, tuple) else (outputs,)

    def _compute(self, *inputs: Any) -> Any:
        self.train = chainer.config.train
        return super()._compute(*inputs)


def function_classes(table: ShimTable, module: str) -> dict[str, type]:
    """Each class by name, to be defined in `module`, running the function that `table` has."""
    return {name: _derive(getattr(v1, name), table, module) for name in v1.__all__}


def _derive(cls: Any, table: ShimTable, module: str) -> type:
    signature = getattr(cls, "_signature", None) or inspect.signature(cls)
    kept = [each for name, each in signature.parameters.items() if name not in _MOVED_TO_CONFIG]
    members = {"__module__": module, "_parameters": inspect.Signature(kept)}
    function = getattr(cls, "_function", None)
    if hasattr(F, name := getattr(function, "__name__", "")):
        members["_function"] = table.counterpart(getattr(F, name))
    return type(cls.__name__, (_Configured, cls), members)
