"""v1's built-in Function classes, and the lower-case function that does the work of each."""

from __future__ import annotations

import functools

from chainercompat.migration import api
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import File

_V1 = api.release(1)
CLASSES = [name for name in _V1.subclasses("chainer.Function") if name != "chainer.Function"]

_INTERNAL_WITH_SHIM = (
    "BatchNormalizationFunction Convolution2DFunction ConvolutionND Deconvolution2DFunction "
    "DeconvolutionND DilatedConvolution2DFunction EmbedIDFunction LinearFunction Pooling2D"
)
_PUBLIC_WITHOUT_SHIM = (
    "ClassificationSummary ConnectionistTemporalClassification Forget Im2Col Pad PadSequence "
    "SimplifiedDropconnect SpatialPyramidPooling2D SpatialTransformerGrid "
    "SpatialTransformerSampler TheanoFunction TransposeSequence Zoneout"
)
# Their inputs or settings do not line up with the function's parameters.
_IRREGULAR = "BatchNormalizationFunction ConnectionistTemporalClassification Forget Dropout Zoneout"


def _has_shim(name: str) -> bool:
    if name != f"chainer.functions.{short_name(name)}":
        return short_name(name) in _INTERNAL_WITH_SHIM.split()
    return short_name(name) not in _PUBLIC_WITHOUT_SHIM.split() and "NStep" not in name


SHIMMED_CLASSES = frozenset(filter(_has_shim, CLASSES))


def function_of(name: str) -> str | None:
    """`MaxPooling2D` gives `chainer.functions.max_pooling_2d`."""
    if short_name(name) in _IRREGULAR.split() or "NStep" in name:
        return None
    letters = short_name(name).removesuffix("Function").replace("NormalizeL2", "normalize").lower()
    return _lower_case_functions().get(letters)


@functools.cache
def _lower_case_functions() -> dict[str, str]:
    names = _V1.taking("x", "x0", "x1", "xs", "X", "a", "y", "h", "anchor", "mean", "theta")
    public = (name for name in names if name == f"chainer.functions.{short_name(name)}")
    return {
        short_name(name).replace("_", ""): name for name in public if short_name(name).islower()
    }


def shim_for(path: str) -> str | None:
    """For a name that other files import from this one, where no use can be replaced instead."""
    name = api.release(1).resolve(path) or path
    if name in SHIMMED_CLASSES:
        return f"{api.SHIM_PACKAGE}.functions.{short_name(name)}"
    return f"{api.SHIM_PACKAGE}.FunctionSet" if name == "chainer.FunctionSet" else None


def path_of(name: str, major: int) -> str | None:
    """Where that release has the class. From Chainer 5 on, only its own module does."""
    paths = (name, *_V1.spellings(name), *api.release(4).spellings(name))
    return next(filter(None, map(api.release(major).resolve, paths)), None)


def is_callable_in(name: str, major: int) -> bool:
    return "chainer.Function" in api.release(major).lineage(path_of(name, major) or "")


def was_callable(name: str, file: File) -> bool:
    return file.chainer < 7 and is_callable_in(name, file.chainer)
