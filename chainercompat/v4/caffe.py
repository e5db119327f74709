"""Reads a Caffe model the way Chainer 4 did."""

from __future__ import annotations

from typing import Any

from chainercompat.v1 import caffe as v1
from chainercompat.v4.normalization import BatchNormalization


class CaffeFunction(v1.CaffeFunction):
    """Skips Deconvolution and Sigmoid layers, and ignores a `pad_w` without a `pad_h`."""

    _skipped = frozenset({"_setup_deconvolution", "_setup_sigmoid"})
    _draws_weights = False
    _normalization: type = BatchNormalization

    def _add_batch_normalization(self, layer: Any) -> None:
        self._setup_batchnorm(layer)
        self[layer.name].__class__ = self._normalization
