"""Chainer 2.1 behaviour on Chainer 7. Migrated code names these, so none is ever removed."""

from chainercompat import v3
from chainercompat.shims.tables import ShimTable

TABLE = ShimTable(
    {
        "v1.backprop": "backward",
        "v1.gradients": "ceil floor normalize",
        "v1.multiprocess_iterator": "MultiprocessIterator",
        "v1.normalization": "BatchNormalization LayerNormalization fixed_batch_normalization",
        "v1.triggers": "IntervalTrigger ManualScheduleTrigger get_trigger",
        "v1.variables": "hash_variables_by_identity matmul",
        "v2.caffe": "CaffeFunction",
        "v2.functions": "functions",
        "v2.normalization": "batch_normalization",
        "v2.recurrent": "LSTM StatelessLSTM",
        "v2.saved": "load_hdf5 load_npz load_pickle",
        "v2.trainer": "Trainer",
        "v2.vision": "BottleneckA BottleneckB BuildingBlock InceptionBN "
        "ResNetLayers ResNet50Layers ResNet101Layers ResNet152Layers",
    },
    later=v3.TABLE,
)
__version__ = "2.1.0"
__getattr__, __dir__ = TABLE.find, TABLE.names
