"""Chainer 6.7 behaviour on Chainer 7. Migrated code names these, so none is ever removed."""

from chainercompat.shims.tables import ShimTable

TABLE = ShimTable(
    {
        "shims.reflection": "type_of",
        "v6.initializers": "Orthogonal",
        "v6.normalization": "BatchRenormalization",
        "v6.saved": "load_pickle",
        "v6.updaters": "StandardUpdater",
    }
)
__version__ = "6.7.0"
__getattr__, __dir__ = TABLE.find, TABLE.names
