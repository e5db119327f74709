"""Batch and layer normalization with v1's statistics and formulas."""

from __future__ import annotations

from typing import Any

import chainer
import chainer.functions as F
import chainer.links as L
import numpy

from chainercompat.shims.statistics import accumulate_eps

# Until 4.0 the stock link trains as v1's did.
_STOCK_ACCUMULATES_EPS = int(chainer.__version__.split(".")[0]) < 4


def fixed_batch_normalization(
    x: Any, gamma: Any, beta: Any, mean: Any, var: Any, eps: float = 2e-5, use_cudnn: bool = True
) -> Any:
    """Normalize by given statistics. As in v1, the gradient leaves `eps` out."""
    y = F.fixed_batch_normalization(x, gamma, beta, mean, var, eps)
    node = y.creator
    if node is None:
        return y
    if not hasattr(chainer, "FunctionNode"):
        node.eps = 0.0
        return y
    # Backward reads these two. `eps` itself stays, since an exporter takes it from the node.
    variance = getattr(var, "array", var)
    xp = chainer.cuda.get_array_module(variance)
    with numpy.errstate(divide="ignore", over="ignore"):
        node.inv_var = xp.reciprocal(variance)
    node.inv_std = xp.sqrt(node.inv_var)
    return y


class _Absent:
    """Hides an inherited class attribute, and yields to an instance's own."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, link: object, owner: type) -> Any:
        raise AttributeError(f"{owner.__name__!r} object has no attribute {self.name!r}")


class BatchNormalization(L.BatchNormalization):
    """The stock link, but `avg_var` starts at 0 and accumulates `eps`."""

    gamma = _Absent()
    beta = _Absent()
    _normalize_by = staticmethod(fixed_batch_normalization)

    def __init__(
        self,
        size: Any,
        decay: float = 0.9,
        eps: float = 2e-5,
        dtype: Any = numpy.float32,
        use_gamma: bool = True,
        use_beta: bool = True,
        initial_gamma: Any = None,
        initial_beta: Any = None,
        use_cudnn: bool = True,
    ) -> None:
        super().__init__(size, decay, eps, dtype)
        self.use_cudnn = use_cudnn
        self.avg_var[...] = 0
        wanted = ("gamma", use_gamma, initial_gamma), ("beta", use_beta, initial_beta)
        for name, used, initial in wanted:
            if not used:
                delattr(self, name)
            elif initial is not None:
                chainer.initializers._get_initializer(initial)(getattr(self, name).data)

    def __call__(self, x: Any, test: bool | None = None, finetune: bool = False) -> Any:
        """`test` decides the mode; without it, `chainer.config.train` does."""
        if test or (test is None and not chainer.config.train):
            gamma, beta = self._gamma_and_beta()
            return self._normalize_by(x, gamma, beta, self.avg_mean, self.avg_var, self.eps)
        if _STOCK_ACCUMULATES_EPS:
            with chainer.using_config("train", True):
                return super().__call__(x, finetune=finetune)

        decay = self.decay
        if finetune:
            self.N += 1
            decay = 1 - 1 / self.N
        y = F.batch_normalization(
            x,
            *self._gamma_and_beta(),
            eps=self.eps,
            running_mean=self.avg_mean,
            running_var=self.avg_var,
            decay=decay,
        )
        accumulate_eps(self.avg_var, x, self.eps, decay)
        return y

    forward = __call__

    def _gamma_and_beta(self) -> tuple[Any, Any]:
        return (
            self.gamma if hasattr(self, "gamma") else self.xp.ones_like(self.avg_mean),
            self.beta if hasattr(self, "beta") else self.xp.zeros_like(self.avg_mean),
        )


class LayerNormalization(L.LayerNormalization):
    """Divides by `std + eps`, where Chainer 3 and later divide by `sqrt(var + eps)`."""

    def __call__(self, x: Any) -> Any:
        if self.gamma.data is None:
            self._initialize_params(x.size // x.shape[0])
        centred = x - _row_means(x)
        normalized = centred / (F.sqrt(_row_means(F.square(centred))) + self.eps)
        return F.bias(F.scale(normalized, self.gamma), self.beta)

    forward = __call__


def _row_means(x: Any) -> Any:
    return F.broadcast_to(F.expand_dims(F.sum(x, axis=1) / x.shape[1], 1), x.shape)
