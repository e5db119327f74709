"""`Parameter` and `init_scope`: Chainer's own from v2 on, and stand-ins on v1."""

from __future__ import annotations

import contextlib
import copyreg
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import chainer
import numpy
from chainer import initializers

from chainercompat.shims.values import ARRAYS
from chainercompat.shims.version import ON_V1


class V1Parameter(chainer.Variable):
    """A trainable Variable, made from an array, or from an initializer and (later) a shape."""

    def __init__(self, initializer: Any = None, shape: Any = None, name: str | None = None) -> None:
        super().__init__(numpy.empty(0), volatile="auto", name=name)
        self.initializer = initializer
        self.data: Any = None
        self._waiting_link: chainer.Link | None = None
        if shape is not None:
            self.initialize(shape)
        elif isinstance(initializer, ARRAYS):
            self.data = initializer

    def initialize(self, shape: Any) -> None:
        initializer = numpy.nan if self.initializer is None else self.initializer
        if not callable(initializer):
            initializer = initializers.Constant(initializer)
        link, self._waiting_link = self._waiting_link, None
        xp = numpy if link is None else link.xp
        self.data = initializers.generate_array(initializer, shape, xp)
        self.grad = xp.full_like(self.data, numpy.nan)
        if link is not None:
            wanted = link._uninitialized_params.pop(self.name)
            link._params.append(self.name)
            if wanted._cleared:
                self.cleargrad()
            elif wanted._zeroed:
                self.zerograd()

    def __reduce__(self) -> Any:
        # Variable's own would make a copy a plain Variable, and fails without an array.
        return copyreg.__newobj__, (type(self),), vars(self)  # type: ignore[attr-defined]


Parameter: Any = V1Parameter if ON_V1 else chainer.Parameter


def init_scope(link: chainer.Link) -> contextlib.AbstractContextManager[None]:
    """Register the parameters and links that the `with` block assigns to attributes of `link`."""
    return _v1_init_scope(link) if ON_V1 else link.init_scope()


@contextlib.contextmanager
def _v1_init_scope(link: chainer.Link) -> Iterator[None]:
    before = dict(vars(link))
    yield
    for name, value in list(vars(link).items()):
        if before.get(name) is value:
            continue
        if isinstance(value, V1Parameter):
            _register_parameter(link, name, value)
        elif isinstance(value, chainer.Link) and isinstance(link, chainer.ChainList):
            raise TypeError(f"a ChainList takes its links by add_link, not as attributes: {name!r}")
        elif isinstance(value, chainer.Link) and isinstance(link, chainer.Chain):
            value.name = name
            if name not in link._children:
                link._children.append(name)


def _register_parameter(link: chainer.Link, name: str, param: V1Parameter) -> None:
    param.name = name
    if param.data is None:
        # v1 lists a parameter only once it has an array. Until then it notes calls of `cleargrads`.
        param._waiting_link = link
        link._uninitialized_params[name] = SimpleNamespace(_cleared=False, _zeroed=False)
    elif name not in link._params:
        link._params.append(name)
