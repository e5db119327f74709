"""InceptionBN and the ResNets, with the batch normalization of Chainer 2."""

from chainercompat.shims.vision import models_with
from chainercompat.v1.normalization import BatchNormalization

globals().update(models_with(BatchNormalization, __name__))
