"""Blocks of shared memory, and the handles to the arrays in them."""

from __future__ import annotations

import ctypes
import itertools
import os
from collections.abc import Sequence
from multiprocessing.heap import Arena
from typing import Any, Literal, NamedTuple

import numpy

from chainercompat.shims.values import ARRAYS

# A flat ctypes array, like a `multiprocessing.RawArray`. Ours also have a `layout`.
Handle = Any

_CACHE_LINE = 64


class Layout(NamedTuple):
    dtype: Any
    shape: tuple[int, ...]
    order: Literal["C", "F"]
    scalar_type: type | None
    """What a number was before it became a 0-d array."""

    @classmethod
    def of(cls, value: Any) -> Layout:
        scalar_type = None if isinstance(value, ARRAYS) else type(value)
        array = numpy.asarray(value) if scalar_type else value
        return cls(array.dtype, array.shape, "F" if array.flags.fnc else "C", scalar_type)


class _InBlock:
    block: Any
    offset: int
    layout: Layout

    def __reduce__(self) -> Any:
        return handle_at, (self.block, self.offset, self.layout)


def handle_at(block: Any, offset: int, layout: Layout) -> Handle:
    try:
        item: Any = numpy.ctypeslib.as_ctypes_type(layout.dtype)
    except NotImplementedError:  # ctypes has no float16 and no complex numbers.
        item = ctypes.c_byte * layout.dtype.itemsize
    kind: Any = type("SharedArray", (_InBlock, item * int(numpy.prod(layout.shape))), {})
    handle = kind.from_buffer(block.buffer, offset)
    handle.block, handle.offset, handle.layout = block, offset, layout
    return handle


def copy_to_block(arrays: Sequence[Any]) -> list[tuple[Any, int]]:
    """Copy the arrays into one new block. Returns the block and the offset of each.

    The block has no name in the file system, so it goes when its last process does.
    """
    if not arrays:
        return []
    sizes = (-(-array.nbytes // _CACHE_LINE) * _CACHE_LINE for array in arrays)
    *offsets, end = itertools.accumulate(sizes, initial=0)
    block: Any = Arena(max(end, 1))
    # Writing to the descriptor spares a fault for each page, and a full disk is an OSError.
    with os.fdopen(block.fd, "wb", closefd=False) as file:
        for array, offset in zip(arrays, offsets):
            file.seek(offset)
            file.write(array.ravel(Layout.of(array).order).view(numpy.uint8))
    return [(block, offset) for offset in offsets]


def view_of(handle: Handle, layout: Layout) -> Any:
    return numpy.ndarray(layout.shape, layout.dtype, handle, order=layout.order)


def handle_of(value: Any) -> Handle | None:
    """The handle of which `value` is the view, if it is one."""
    base = value.base if type(value) is numpy.ndarray else None
    return base if isinstance(base, ctypes.Array) else None
