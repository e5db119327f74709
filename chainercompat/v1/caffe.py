"""Reads a Caffe model the way v1 did."""

from __future__ import annotations

import functools
import warnings
from pathlib import Path
from typing import Any

import chainer
import numpy
from chainer.links.caffe import caffe_function as stock

from chainercompat.v1.normalization import BatchNormalization


class CaffeFunction(stock.CaffeFunction):
    """Skips the layers that v1 skipped, and ignores the scale blob of BatchNorm layers."""

    _skipped = frozenset({"_setup_deconvolution", "_setup_reshape", "_setup_sigmoid"})
    _draws_weights = True

    def __init__(self, model_path: str) -> None:
        super(stock.CaffeFunction, self).__init__()
        self.forwards: dict[str, Any] = {}
        self.split_map: dict[str, str] = {}
        self.layers: list[Any] = []
        net = stock.caffe_pb.NetParameter.FromString(Path(model_path).read_bytes())
        builders = stock._type_to_method if net.layer else stock._oldname_to_method
        for layer in net.layer or net.layers:
            build = builders.get(layer.type)
            if build is None or build.__name__ in self._skipped:
                message = f"Skip the layer {layer.name!r}: the program's Chainer lacked it"
                warnings.warn(message, stacklevel=2)
            elif layer.type == "BatchNorm":
                self._add_batch_normalization(layer)
            else:
                self._add_stock_layer(layer, build)

    def __call__(
        self, inputs: Any, outputs: Any, disable: Any = (), train: bool | None = None
    ) -> Any:
        """`train` decides whether dropout is on; without it, `chainer.config.train` does."""
        self.train = chainer.config.train if train is None else bool(train)
        with chainer.using_config("train", self.train):
            return super().__call__(inputs, outputs, disable)

    def _add_stock_layer(self, layer: Any, build: Any) -> None:
        for geometry in layer.convolution_param, layer.pooling_param:
            if geometry.pad_w and not geometry.pad_h:
                geometry.pad_w = 0
        random_state = numpy.random.get_state()
        build(self, layer)
        if build.__name__ in ("_setup_convolution", "_setup_inner_product"):
            if self._draws_weights:
                # v1 drew weights before it overwrote them, and every later draw depends on that.
                numpy.random.set_state(random_state)
                numpy.random.normal(size=self[layer.name].W.size)
            for param in self[layer.name].params():
                param.initializer = None  # It holds the file's blob, which cannot be pickled.

    def _add_batch_normalization(self, layer: Any) -> None:
        settings = layer.batch_norm_param
        mean, var = layer.blobs[:2]
        link = BatchNormalization(
            len(mean.data),
            settings.moving_average_fraction,
            settings.eps,
            use_gamma=False,
            use_beta=False,
        )
        link.avg_mean[...] = mean.data
        link.avg_var[...] = var.data
        self.add_link(layer.name, link)
        # The file decides this layer's mode, whatever the call says.
        self.forwards[layer.name] = functools.partial(
            stock._CallChildLink(self, layer.name), test=settings.use_global_stats
        )
        self._add_layer(layer)
