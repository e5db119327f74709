"""The signatures that built-in links had in v1, for code that reads them to call its layers."""

from __future__ import annotations

from types import FunctionType, MethodType
from typing import Any

import chainer

from chainercompat.v1.counterparts import counterpart

_PROB = ["prob"]

# Real functions, since some programs read `__code__`. The nearest class that is here counts.
_CALLS: dict[str, Any] = {
    "BatchNormalization": lambda self, x, test=False, finetune=False: None,
    "Bias": lambda self, *xs: None,
    "Bilinear": lambda self, e1, e2: None,
    "BinaryHierarchicalSoftmax": lambda self, x, t: None,
    "BlackOut": lambda self, x, t: None,
    "BottleneckA": lambda self, x, test=True: None,
    "BottleneckB": lambda self, x, test=True: None,
    "BuildingBlock": lambda self, x, test=True: None,
    "CRF1d": lambda self, xs, ys, reduce="mean": None,
    "CaffeFunction": lambda self, inputs, outputs, disable=(), train=True: None,
    "Classifier": lambda self, *args: None,
    "GoogLeNet": lambda self, x, layers=_PROB, train=False: None,
    "InceptionBN": lambda self, x, test=None: None,
    "Link": lambda self, x: None,
    "NStepGRUBase": lambda self, hx, xs, train=True: None,
    "NStepLSTMBase": lambda self, hx, cx, xs, train=True: None,
    "NStepRNNBase": lambda self, hx, xs, train=True: None,
    "NegativeSampling": lambda self, x, t, reduce="sum": None,
    "Parameter": lambda self, volatile="off": None,
    "ResNetLayers": lambda self, x, layers=_PROB, test=True: None,
    "Scale": lambda self, *xs: None,
    "SimplifiedDropconnect": lambda self, x, train=True, mask=None: None,
    "StatelessGRU": lambda self, h, x: None,
    "StatelessLSTM": lambda self, c, h, x: None,
    "TheanoFunction": lambda self, *args: None,
    "VGG16Layers": lambda self, x, layers=_PROB, test=True: None,
}


def inspectable(callee: Any) -> Any:
    """For a built-in link or its `__call__`, a stand-in that has only v1's signature.

    A built-in function gives its shim, if it has one. Anything else comes back as it is.
    """
    if isinstance(callee, FunctionType):
        return counterpart(callee)
    link = callee.__self__ if isinstance(callee, MethodType) else callee
    if not isinstance(link, chainer.Link) or not callable(link):
        return callee
    method = link.__call__
    if callee not in (link, method) or not _is_built_in(method):
        return callee
    stock = [base.__name__ for base in type(link).__mro__ if _is_built_in(base)]
    return MethodType(next(_CALLS[name] for name in stock if name in _CALLS), link)


def _is_built_in(definition: Any) -> bool:
    return getattr(definition, "__module__", "").partition(".")[0] in ("chainer", "chainercompat")
