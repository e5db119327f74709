"""Chainer 3.5 behaviour on Chainer 7. Migrated code names these, so none is ever removed."""

from chainercompat import v4
from chainercompat.shims.tables import ShimTable

TABLE = ShimTable(
    {
        "v3.caffe": "CaffeFunction",
        "v3.iterators": "MultiprocessIterator",
        "v3.normalization": "BatchNormalization batch_normalization",
        "v3.recurrent": "NStepBiGRU NStepBiLSTM NStepBiRNNReLU NStepBiRNNTanh "
        "n_step_bigru n_step_bilstm n_step_birnn",
        "v3.saved": "load_pickle",
        "v3.vision": "BottleneckA BottleneckB BuildingBlock InceptionBN "
        "ResNetLayers ResNet50Layers ResNet101Layers ResNet152Layers",
    },
    later=v4.TABLE,
)
__version__ = "3.5.0"
__getattr__, __dir__ = TABLE.find, TABLE.names
