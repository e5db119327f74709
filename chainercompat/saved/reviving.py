"""Turns the objects in a v1 pickle into those that the migrated program would have made."""

from __future__ import annotations

import pickle
from typing import Any, ClassVar

import chainer
import chainer.functions as F
import chainer.links as L
from chainer import training

from chainercompat import v1
from chainercompat.saved.old_links import complete_link, revive_link
from chainercompat.saved.old_optimizers import revive_optimizer
from chainercompat.saved.unpickling import Python2Unpickler, find_array_maker

# Where to look for a name whose module has moved.
_PUBLIC = (L, F, chainer, training.triggers)


class V1Unpickler(Python2Unpickler):
    dispatch: ClassVar[dict[int, Any]] = dict(Python2Unpickler.dispatch)

    def load(self) -> Any:
        self._links: list[chainer.Link] = []
        self._optimizers: list[chainer.Optimizer] = []
        result = super().load()
        # These steps look into other objects, which in a cycle are built later.
        for link in self._links:
            complete_link(link)
        for optimizer in self._optimizers:
            revive_optimizer(optimizer)
        return result

    def find_class(self, module: str, name: str) -> Any:
        find = super(Python2Unpickler, self).find_class
        if not module.startswith("chainer."):
            return find_array_maker(module, name) or find(module, name)
        if name == "Variable":
            return chainer.Variable
        if name == "GRU":
            return L.StatelessGRU
        if name in _CAFFE_LAYERS:
            return _CAFFE_LAYERS[name]
        try:
            stock = find(module, name)
        except (ImportError, AttributeError):
            stock = next((getattr(home, name) for home in _PUBLIC if hasattr(home, name)), None)
        shim = getattr(v1, name, None) or getattr(v1.functions, name, None)
        if stock is None and shim is None:
            raise pickle.UnpicklingError(f"Chainer {chainer.__version__} has no {module}.{name}")
        return stock if shim is None or _differs_only_when_built(shim, stock) else shim

    def load_reduce(self) -> None:
        if self.stack[-2] is chainer.Variable:
            self.stack[-2:] = [_fill_variable(object.__new__(chainer.Variable), *self.stack[-1])]
        else:
            super().load_reduce()

    def load_build(self) -> None:
        thing, state = self.stack[-2:]
        if type(thing) is chainer.Variable:  # Early v1 pickled the attributes, and the graph.
            _fill_variable(thing, *map(state.get, ("data", "_volatile", "name", "_grad")))
            self.stack.pop()
            return
        super().load_build()
        if isinstance(thing, chainer.Link):
            revive_link(thing)
            self._links.append(thing)
        elif isinstance(thing, chainer.Optimizer):
            self._optimizers.append(thing)

    dispatch[pickle.REDUCE[0]] = load_reduce
    dispatch[pickle.BUILD[0]] = load_build


def _differs_only_when_built(shim: Any, stock: Any) -> bool:
    is_link = isinstance(stock, type) and issubclass(stock, chainer.Link)
    return is_link and shim.__call__ is stock.__call__


def _fill_variable(
    variable: chainer.Variable, data: Any, flag: Any = None, name: Any = None, grad: Any = None
) -> chainer.Variable:
    chainer.Variable.__init__(variable, data, name=name, grad=grad)
    if flag is v1.ON:
        v1.set_volatile(variable, flag)
    return variable


class CaffeLayer:
    """A function with fixed arguments, as a pickled CaffeFunction holds one for most layers."""

    func: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def __call__(self, x: Any) -> Any:
        kwargs = {key: value for key, value in self.kwargs.items() if key != "use_cudnn"}
        return self.func(x, *self.args, **kwargs)


class CaffeDropout:
    ratio: float

    def __call__(self, x: Any) -> Any:
        return F.dropout(x, self.ratio)


_CAFFE_LAYERS = {"_SingleArgumentFunction": CaffeLayer, "_DropoutFunction": CaffeDropout}
