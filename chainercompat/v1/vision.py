"""The ready-made image models, which in v1 ran in test mode unless the call said otherwise."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import chainer
import chainer.functions as F
import chainer.links as L
from chainer.links.model.vision import googlenet, resnet, vgg

from chainercompat.v1.normalization import BatchNormalization
from chainercompat.v1.volatile import Variable


def _use_v1_parts(model: Any, *, pretrained: bool = False) -> None:
    """Change the parts' classes in place: building them anew would draw other weights."""
    for link in model.links(skipself=True):
        link.__class__ = _V1_PARTS.get(type(link), type(link))
        if isinstance(link, BatchNormalization) and not pretrained:
            link.avg_var[...] = 0


class InceptionBN(L.InceptionBN):
    """Trains unless `test`, the attribute `train` or `chainer.config.train` says not to."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _use_v1_parts(self)
        self.train = True

    def __call__(self, x: Any, test: bool | None = None) -> Any:
        train = (self.train and chainer.config.train) if test is None else not test
        with chainer.using_config("train", bool(train)):
            return super().__call__(x)


class _Bottleneck(chainer.Chain):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _use_v1_parts(self)

    def __call__(self, x: Any, test: bool = True) -> Any:
        with chainer.using_config("train", not test):
            return super().__call__(x)


class BottleneckA(_Bottleneck, resnet.BottleneckA):
    pass


class BottleneckB(_Bottleneck, resnet.BottleneckB):
    pass


class BuildingBlock(resnet.BuildingBlock):
    def __init__(self, n_layer: int, *args: Any, **kwargs: Any) -> None:
        super().__init__(n_layer, *args, **kwargs)
        _use_v1_parts(self)

    def __call__(self, x: Any, test: bool = True) -> Any:
        for name in self._forward:
            x = self[name](x, test=test)
        return x


_V1_PARTS = {
    L.BatchNormalization: BatchNormalization,
    resnet.BottleneckA: BottleneckA,
    resnet.BottleneckB: BottleneckB,
    resnet.BuildingBlock: BuildingBlock,
}


class _Model(chainer.Chain):
    # A table that the program may edit, where the stock property makes a new one at each read.
    functions: Any = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.functions = super().functions

    def _batch(self, prepare: Any, images: Any, size: Any, volatile: Any) -> Any:
        batch = chainer.dataset.concat_examples([prepare(image, size) for image in images])
        return Variable(self.xp.asarray(batch), volatile)


class VGG16Layers(_Model, L.VGG16Layers):
    def __call__(self, x: Any, layers: Sequence[str] = ("prob",), test: bool = True) -> Any:
        with chainer.using_config("train", not test):
            return super().__call__(x, layers)

    def extract(
        self,
        images: Any,
        layers: Sequence[str] = ("fc7",),
        size: Any = (224, 224),
        test: bool = True,
        volatile: Any = False,
    ) -> Any:
        return self(self._batch(vgg.prepare, images, size, volatile), layers=layers, test=test)


class GoogLeNet(_Model, L.GoogLeNet):
    def __call__(self, x: Any, layers: Sequence[str] = ("prob",), train: bool = False) -> Any:
        with chainer.using_config("train", bool(train)):
            return super().__call__(x, layers)

    def extract(
        self,
        images: Any,
        layers: Sequence[str] = ("pool5",),
        size: Any = (224, 224),
        train: bool = False,
        volatile: Any = False,
    ) -> Any:
        x = self._batch(googlenet.prepare, images, size, volatile)
        return self(x, layers=layers, train=train)


class ResNetLayers(_Model, resnet.ResNetLayers):
    def __init__(self, pretrained_model: str | None = "auto", *args: Any, **kwargs: Any) -> None:
        super().__init__(pretrained_model, *args, **kwargs)
        _use_v1_parts(self, pretrained=bool(pretrained_model))
        # The stock entry is a lambda, which cannot be pickled.
        self.functions["pool1"] = [functools.partial(F.max_pooling_2d, ksize=3, stride=2)]

    def __call__(self, x: Any, layers: Sequence[str] = ("prob",), test: bool = True) -> Any:
        wanted = set(layers)
        found: dict[str, Any] = {}
        for name, steps in self.functions.items():
            if len(found) == len(wanted):
                break
            for step in steps:
                has_mode = isinstance(step, (BatchNormalization, BuildingBlock))
                x = step(x, test=test) if has_mode else step(x)
            if name in wanted:
                found[name] = x
        return found

    def extract(
        self,
        images: Any,
        layers: Sequence[str] = ("pool5",),
        size: Any = (224, 224),
        test: bool = True,
        volatile: Any = False,
    ) -> Any:
        return self(self._batch(resnet.prepare, images, size, volatile), layers=layers, test=test)


class ResNet50Layers(ResNetLayers, L.ResNet50Layers):
    pass


class ResNet101Layers(ResNetLayers, L.ResNet101Layers):
    pass


class ResNet152Layers(ResNetLayers, L.ResNet152Layers):
    pass
