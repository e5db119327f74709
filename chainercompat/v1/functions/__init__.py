"""v1's Function classes, for code that keeps such an object or derives from its class."""

from chainercompat.v1.functions.regular import CLASSES as _REGULAR
from chainercompat.v1.functions.spatial import (
    AveragePooling2D,
    Convolution2DFunction,
    ConvolutionND,
    Deconvolution2DFunction,
    DeconvolutionND,
    DilatedConvolution2DFunction,
    MaxPooling2D,
    Pooling2D,
    Unpooling2D,
    Upsampling2D,
)
from chainercompat.v1.functions.stateful import BatchNormalizationFunction, Dropout, Gaussian

globals().update(_REGULAR)

__all__ = [
    "AveragePooling2D",
    "BatchNormalizationFunction",
    "Convolution2DFunction",
    "ConvolutionND",
    "Deconvolution2DFunction",
    "DeconvolutionND",
    "DilatedConvolution2DFunction",
    "Dropout",
    "Gaussian",
    "MaxPooling2D",
    "Pooling2D",
    "Unpooling2D",
    "Upsampling2D",
]
__all__ += _REGULAR
