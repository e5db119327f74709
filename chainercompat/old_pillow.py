"""What Pillow computed before 7.0, where no argument brings it back."""

from __future__ import annotations

from typing import Any

import numpy
from PIL import Image

__all__ = ["convert"]

_LUMA = (19595, 38470, 7471)  # ITU-R 601's weights of red, green and blue, in 16 bits.


def convert(image: Any, mode: str, **options: Any) -> Any:
    """`image.convert(mode)`, with grey levels rounded down."""
    converted = image.convert(mode, **options)
    if mode not in ("L", "LA") or image.mode not in ("RGB", "RGBA", "RGBX", "P"):
        return converted
    colours = numpy.asarray(image.convert("RGBA"), numpy.int32)[..., :3]
    grey = Image.fromarray((colours @ _LUMA >> 16).astype(numpy.uint8))
    converted.paste(grey if mode == "L" else Image.merge(mode, (grey, converted.split()[1])))
    return converted
