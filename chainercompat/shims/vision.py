"""The ready-made image models, around the BatchNormalization of an earlier release."""

from __future__ import annotations

from typing import Any

import chainer
import chainer.links as L
from chainer.links.model.vision import resnet

_RESNETS = (resnet.ResNetLayers, L.ResNet50Layers, L.ResNet101Layers, L.ResNet152Layers)
_BLOCKS = (L.InceptionBN, resnet.BottleneckA, resnet.BottleneckB, resnet.BuildingBlock)


class _Model(chainer.Chain):
    _normalization: type

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        weights = args[0] if args else kwargs.get("pretrained_model", "auto")
        is_pretrained = isinstance(self, _RESNETS) and weights
        # The classes change in place: building the parts anew would draw other weights.
        for link in self.links():
            if type(link) is L.BatchNormalization:
                link.__class__ = self._normalization
                if not is_pretrained:
                    link.avg_var[...] = 0


def models_with(normalization: type, module: str) -> dict[str, type]:
    """A subclass of each model, by name, to be defined in `module`."""
    members = {"_normalization": normalization, "__module__": module}
    return {
        model.__name__: type(model.__name__, (_Model, model), members)
        for model in (*_RESNETS, *_BLOCKS)
    }
