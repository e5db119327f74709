"""Reads a Caffe model the way Chainer 2 did."""

from chainercompat.v1.normalization import BatchNormalization
from chainercompat.v3 import caffe as v3


class CaffeFunction(v3.CaffeFunction):
    """Draws weights before it overwrites them, which every later draw depends on."""

    _draws_weights = True
    _normalization: type = BatchNormalization
