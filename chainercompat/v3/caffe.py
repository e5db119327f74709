"""Reads a Caffe model the way Chainer 3 did."""

from chainercompat.v3.normalization import BatchNormalization
from chainercompat.v4 import caffe as v4


class CaffeFunction(v4.CaffeFunction):
    """Skips Reshape layers too."""

    _skipped = v4.CaffeFunction._skipped | {"_setup_reshape"}
    _normalization: type = BatchNormalization
