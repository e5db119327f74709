"""InceptionBN and the ResNets, with the batch normalization of Chainer 3."""

from chainercompat.shims.vision import models_with
from chainercompat.v3.normalization import BatchNormalization

globals().update(models_with(BatchNormalization, __name__))
