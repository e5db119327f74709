"""What ChainerCV computed before 0.9, where no argument brings it back."""

from __future__ import annotations

import random
from typing import Any

__all__ = ["random_crop"]


def random_crop(
    img: Any, size: tuple[int, int], return_param: bool = False, copy: bool = False
) -> Any:
    """`transforms.random_crop`, with a crop that never reaches the last row or column."""
    rows, columns = (_random_span(length, wanted) for length, wanted in zip(img.shape[1:], size))
    crop = img[:, rows, columns].copy() if copy else img[:, rows, columns]
    return (crop, {"y_slice": rows, "x_slice": columns}) if return_param else crop


def _random_span(length: int, wanted: int) -> slice:
    if wanted > length:
        raise ValueError(f"cannot crop {wanted} pixels from {length}")
    start = random.choice(range(length - wanted)) if wanted < length else 0
    return slice(start, start + wanted)
