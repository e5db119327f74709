"""Chainer 4.5 behaviour on Chainer 7. Migrated code names these, so none is ever removed."""

from chainercompat import v5
from chainercompat.shims.tables import ShimTable

TABLE = ShimTable(
    {
        "v1.iterators": "SerialIterator",
        "v4.caffe": "CaffeFunction",
        "v4.functions": "functions",
        "v4.gradients": "leaky_relu",
        "v4.iterators": "MultiprocessIterator MultithreadIterator",
        "v4.normalization": "BatchNormalization BatchRenormalization "
        "LayerNormalization layer_normalization",
        "v4.saved": "load_pickle",
        "v4.signatures": "inspectable",
        "v4.updaters": "ParallelUpdater StandardUpdater",
        "v4.vision": "BottleneckA BottleneckB BuildingBlock InceptionBN "
        "ResNetLayers ResNet50Layers ResNet101Layers ResNet152Layers",
    },
    later=v5.TABLE,
)
__version__ = "4.5.0"
__getattr__, __dir__ = TABLE.find, TABLE.names
