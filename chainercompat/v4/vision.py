"""InceptionBN and the ResNets, with the batch normalization of Chainer 4."""

from chainercompat.shims.vision import models_with
from chainercompat.v4.normalization import BatchNormalization

globals().update(models_with(BatchNormalization, __name__))
