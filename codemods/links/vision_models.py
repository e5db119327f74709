"""Keep the mode and the statistics of InceptionBN and the pretrained models.

`VGG16Layers`, `GoogLeNet` and the ResNets ran in test mode unless told otherwise. Now they run in
training mode by default, and give other features. `InceptionBN.train` is ignored. InceptionBN and
the ResNets also hold BatchNormalization links, whose running variance has changed.
"""

import ast

from chainercompat.migration.rules import File, Results, Rule

from .._shared.link_classes import links, swap

rule = Rule(
    before="model = L.VGG16Layers()",
    after="model = v1.VGG16Layers()",
    changed_in=[2, 3, 4, 5],
)

_RESNET_PARTS = ("ResNetLayers", "BuildingBlock", "BottleneckA", "BottleneckB")


# Under --plain, the rule for `train=` and `test=` sets the mode round each call.
@rule.only(2)
@rule.references(*links("VGG16Layers GoogLeNet"))
def check_with_dropout(node: ast.expr, file: File) -> Results:
    if not file.plain:
        yield from swap(node, file, "the model now runs in training mode by default")


@rule.references(
    *links("InceptionBN ResNet50Layers ResNet101Layers ResNet152Layers"),
    *(f"chainer.links.model.vision.resnet.{name}" for name in _RESNET_PARTS),
)
def check_with_statistics(node: ast.expr, file: File) -> Results:
    changes = "choice of mode and its running variance have" if file.crosses(2) else "variance has"
    yield from swap(node, file, f"the model's {changes} changed")
