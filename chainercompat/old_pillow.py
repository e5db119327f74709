"""What Pillow computed before 7.0, where no argument brings it back."""

from __future__ import annotations

from typing import Any

import numpy
from PIL import Image

__all__ = ["convert"]

# ITU-R 601's weights of red, green and blue: in thousandths, and from Pillow 4.3 in 16 bits.
_DECIMAL_WEIGHTS = (299, 587, 114)
_BINARY_WEIGHTS = (19595, 38470, 7471)


def convert(image: Any, mode: str, *, binary_weights: bool = False, **options: Any) -> Any:
    """`image.convert(mode)`, with grey levels rounded down. Pillow 4.3 to 6 had binary weights."""
    converted = image.convert(mode, **options)
    if mode not in ("L", "LA") or image.mode not in ("RGB", "RGBA", "RGBX", "P"):
        return converted
    colours = numpy.asarray(image.convert("RGBA"), numpy.int32)[..., :3]
    weights = _BINARY_WEIGHTS if binary_weights else _DECIMAL_WEIGHTS
    grey = Image.fromarray((colours @ weights // sum(weights)).astype(numpy.uint8))
    converted.paste(grey if mode == "L" else Image.merge(mode, (grey, converted.split()[1])))
    return converted
