"""The image functions that `scipy.misc` had until SciPy 1.2, with the same pixels. Needs Pillow.

Pillow alone does not replace them: they stretched every array but a uint8 one to 0..255.
"""

from __future__ import annotations

import numbers
from typing import Any

import numpy
from PIL import Image

from chainercompat import old_pillow

__all__ = ["bytescale", "fromimage", "imread", "imresize", "imrotate", "imsave", "toimage"]


def imread(name: Any, flatten: bool = False, mode: str | None = None) -> Any:
    with Image.open(name) as image:
        return fromimage(image, flatten, mode)


def imsave(name: Any, arr: Any, format: str | None = None) -> None:
    toimage(arr, channel_axis=2).save(name, format)


def imresize(arr: Any, size: Any, interp: str = "bilinear", mode: str | None = None) -> Any:
    """`size` is a percentage if an integer, a fraction if a float, else (height, width)."""
    image = toimage(arr, mode=mode)
    if isinstance(size, numbers.Real):
        factor = size / 100 if isinstance(size, numbers.Integral) else size
        size = int(image.height * factor), int(image.width * factor)
    return fromimage(image.resize((size[1], size[0]), _resampling(interp)))


def imrotate(arr: Any, angle: float, interp: str = "bilinear") -> Any:
    return fromimage(toimage(arr).rotate(angle, _resampling(interp)))


def fromimage(im: Any, flatten: bool = False, mode: str | None = None) -> Any:
    if mode is None and im.mode == "P":
        mode = "RGBA" if "transparency" in im.info else "RGB"
    if mode is not None and mode != im.mode:
        im = old_pillow.convert(im, mode)
    if flatten or im.mode == "1":
        im = im.convert("F" if flatten else "L")
    return numpy.array(im)


def toimage(
    arr: Any,
    high: int = 255,
    low: int = 0,
    cmin: float | None = None,
    cmax: float | None = None,
    pal: Any = None,
    mode: str | None = None,
    channel_axis: int | None = None,
) -> Any:
    array = numpy.asarray(arr)
    if array.ndim != 2:
        pixels = bytescale(_channels_last(array, channel_axis), cmin, cmax, high, low)
        return _image(mode or ("RGB" if pixels.shape[2] == 3 else "RGBA"), pixels)
    if mode == "F":
        return _image(mode, array.astype(numpy.float32))
    if mode == "1":
        return Image.fromarray(array > high)
    if mode == "I":
        least, most = _limits(array, cmin, cmax)
        stretched = (array * 1.0 - least) * (high - low) / (most - least) + low
        return _image(mode, stretched.astype(numpy.uint32))
    image = _image("L", bytescale(array, cmin, cmax, high, low))
    if pal is not None or mode == "P":
        palette = numpy.arange(256).repeat(3) if pal is None else pal
        image.putpalette(numpy.asarray(palette, numpy.uint8).tobytes())
    return image


def bytescale(
    data: Any, cmin: float | None = None, cmax: float | None = None, high: int = 255, low: int = 0
) -> Any:
    """Stretch `cmin..cmax`, by default the array's own range, to `low..high`; uint8 is kept."""
    if data.dtype == numpy.uint8:
        return data
    least, most = _limits(data, cmin, cmax)
    gain = (high - low) / (float(most - least) or 1)
    return (((data - least) * gain + low).clip(low, high) + 0.5).astype(numpy.uint8)


def _limits(array: Any, least: float | None, most: float | None) -> tuple[Any, Any]:
    return array.min() if least is None else least, array.max() if most is None else most


def _channels_last(array: Any, axis: int | None) -> Any:
    if axis is None:
        axis = next((array.shape.index(count) for count in (3, 4) if count in array.shape), None)
    if array.ndim != 3 or axis is None or array.shape[axis] not in (3, 4):
        raise ValueError(f"an image has two axes, or 3 or 4 channels too; not shape {array.shape}")
    return numpy.moveaxis(array, axis, 2)


def _image(mode: str, pixels: Any) -> Any:
    return Image.frombytes(mode, (pixels.shape[1], pixels.shape[0]), pixels.tobytes())


def _resampling(interp: str) -> Any:
    return getattr(Image, "BICUBIC" if interp == "cubic" else interp.upper())
