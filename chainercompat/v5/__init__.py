"""Chainer 5.4 behaviour on Chainer 7. Migrated code names these, so none is ever removed."""

from chainercompat import v6
from chainercompat.shims.tables import ShimTable

TABLE = ShimTable(
    {
        "v1.initializers": "Orthogonal",
        "v1.sampling": "BlackOut NegativeSampling WalkerAlias",
        "v5.backprop": "backward",
        "v5.functions": "functions",
        "v5.gradients": "clip elu selu",
        "v5.iterators": "MultiprocessIterator MultithreadIterator SerialIterator",
        "v5.saved": "load_hdf5 load_npz load_pickle",
        "v5.trainer": "Trainer",
        "v5.updaters": "Evaluator StandardUpdater",
    },
    later=v6.TABLE,
)
__version__ = "5.4.0"
__getattr__, __dir__ = TABLE.find, TABLE.names
