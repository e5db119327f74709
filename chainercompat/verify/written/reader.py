"""Compares arrays and pictures: `python -m chainercompat.verify.written.reader PAIRS.json`

It runs in one of `verify`'s environments, so that the tool needs neither h5py nor Pillow.
For each (format, our file, their file) it gives a list of entries, or null if ours is unreadable.
"""

from __future__ import annotations

import io
import json
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy

from chainercompat.verify.differences import ABSENT, RELATIVE_TOLERANCE, SMALLEST_SCALE, UNLIKE
from chainercompat.verify.written.entries import Entry
from chainercompat.verify.written.formats import Format

# Each array is read when it is needed. None stands for one that only a pickle could hold.
Arrays = dict[str, Callable[[], Any]]

# A single value may be off by these shares of itself, of the typical value and of the largest.
_OF_ITSELF, _OF_TYPICAL, _OF_LARGEST = 5e-4, 2e-4, 2e-6
# So few values may be unlike results side by side, and rounding has no long tail among them.
_FEW_VALUES = 256
# Bytes below this are labels or a mask, in which rounding can tip only a few.
_DIMMEST_PICTURE, _MOST_TIPPED = 32, 1e-3
# What a lossy format makes of a grey level: on average, and within one of its blocks.
_LOSSY_FORMATS = ("GIF", "JPEG", "MPO", "WEBP")
_LOSSY_MEAN, _LOSSY_BLOCK, _BLOCK = 2.0, 6.0, 8


def compare_files(kind: str, ours: str, theirs: str) -> list[Entry]:
    if kind == Format.PICTURE:
        return [_compare_pictures(ours, theirs)]
    with ExitStack() as stack:
        read = _read_hdf5 if kind == Format.HDF5 else _read_numpy
        return list(_compare_archives(read(ours, stack), read(theirs, stack)))


def _read_numpy(path: str, stack: ExitStack) -> Arrays:
    def unless_pickled(read: Callable[[], Any]) -> Any:
        try:
            return read()
        except ValueError:
            return None

    file = stack.enter_context(io.BufferedReader(io.FileIO(path)))
    content = unless_pickled(lambda: numpy.load(file))
    if hasattr(content, "files"):
        return {key: partial(unless_pickled, partial(content.get, key)) for key in content.files}
    arrays = [content]
    while content is not None and file.peek(1):  # `save` may be called again on one open file.
        arrays.append(content := unless_pickled(lambda: numpy.load(file)))
    return {str(index or ""): partial(arrays.__getitem__, index) for index in range(len(arrays))}


def _read_hdf5(path: str, stack: ExitStack) -> Arrays:
    import h5py

    arrays: Arrays = {}

    def visit(key: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset):
            arrays[key] = partial(item.__getitem__, ())
        arrays.update({f"{key}/{name}": partial(item.attrs.get, name) for name in item.attrs})

    file = stack.enter_context(h5py.File(path, "r"))
    visit("", file)
    file.visititems(visit)
    return arrays


def _compare_archives(ours: Arrays, theirs: Arrays) -> Iterator[Entry]:
    spare = [key for key in theirs if key not in ours]
    for key in sorted(ours):
        if key in theirs:
            yield compare_arrays(key, ours[key](), theirs[key]())
            continue
        # A port may have renamed a link.
        array, ending = ours[key](), key.rpartition("/")[2]
        alike = [other for other in spare if other.rpartition("/")[2] == ending]
        entries = [compare_arrays(key, array, theirs[other]()) for other in alike]
        best = min(entries, key=lambda entry: (not entry.agrees, entry.relative), default=None)
        if best and (best.agrees or math.isfinite(best.relative)):
            spare.remove(alike[entries.index(best)])
            yield best
        else:
            yield Entry(key, original="saved", candidate=ABSENT)
    yield from (Entry(key, original=ABSENT, candidate="saved") for key in spare)


def compare_arrays(key: str, ours: Any, theirs: Any) -> Entry:
    first, second = numpy.asarray(ours), numpy.asarray(theirs)
    if first.dtype.names and first.dtype.names == second.dtype.names:
        fields = [compare_arrays(key, first[name], second[name]) for name in first.dtype.names]
        agreed = Entry(key, agrees=True, values=sum(each.values for each in fields), relative=0)
        return next((each for each in fields if not each.agrees), agreed)
    if None not in (texts := (_as_text(first), _as_text(second))):
        return Entry(key, original=str(texts[0]), candidate=str(texts[1]), is_text=True)
    if {first.dtype.kind, second.dtype.kind} - set("biufc"):
        return Entry(key, is_readable=False)
    if first.shape != second.shape:
        return Entry(key, original=f"shape {first.shape}", candidate=f"shape {second.shape}")
    with numpy.errstate(all="ignore"):
        return _judge(key, first, second, _wrong_values(first, second))


def _as_text(array: Any) -> str | None:
    items = array.ravel().tolist() if array.dtype.kind in "SUO" else None
    if items is None or not all(isinstance(item, (bytes, str)) for item in items):
        return None
    return "\n".join(it.decode(errors="replace") if isinstance(it, bytes) else it for it in items)


def _wrong_values(first: Any, second: Any) -> Any:
    distance = _distance(first, second)
    if first.dtype == second.dtype == numpy.uint8:
        is_picture = first.max(initial=0) >= _DIMMEST_PICTURE and first.ndim > 1
        tipped = numpy.count_nonzero(distance)
        return distance > (1 if is_picture or tipped <= _MOST_TIPPED * first.size else 0)
    if first.dtype.kind in "biu" and second.dtype.kind in "biu":
        return first != second
    size = numpy.where(numpy.isfinite(first), abs(first.astype(numpy.result_type(first, "d"))), 0)
    # A counter or a sentinel beside the results says nothing of how finely those are rounded.
    is_exact = (distance == 0) & (size == numpy.round(size))
    scale = numpy.where(is_exact, numpy.minimum(size, 1), size)
    typical = numpy.quantile(scale[scale > 0], 0.5, method="lower") if scale.any() else 0
    coarseness = 100 if numpy.float16 in (first.dtype, second.dtype) else 1
    of_typical = _OF_TYPICAL / 10 if first.size <= _FEW_VALUES else _OF_TYPICAL
    allowed = _OF_ITSELF * size + of_typical * typical + _OF_LARGEST * scale.max(initial=0)
    wrong = distance > coarseness * (allowed + RELATIVE_TOLERANCE * SMALLEST_SCALE)
    if not wrong.any() and _relative(first, distance) > coarseness * RELATIVE_TOLERANCE:
        return distance > 0
    return wrong


def _distance(first: Any, second: Any) -> Any:
    wide = numpy.result_type(first, second, "d")
    distance = abs(first.astype(wide) - second.astype(wide))
    equal = (first == second) | ((first != first) & (second != second))
    return numpy.where(equal, 0, numpy.nan_to_num(distance, nan=math.inf, posinf=math.inf))


def _relative(first: Any, distance: Any) -> float:
    finite = first[numpy.isfinite(first)].astype(numpy.result_type(first, "d"))
    scale = max(float(numpy.linalg.norm(finite)), SMALLEST_SCALE * math.sqrt(first.size))
    return float(numpy.linalg.norm(distance)) / scale if first.size else 0.0


def _judge(key: str, first: Any, second: Any, wrong: Any) -> Entry:
    distance = _distance(first, second)
    relative = _relative(first, distance)
    if not wrong.any():
        # A grey level is the format's rounding, and says nothing of the computation's.
        if first.dtype.kind not in "fc":
            return Entry(key, True, first.size, 0.0)
        largest = abs(first[numpy.isfinite(first)]).max(initial=0)
        is_too_small = bool(distance.max(initial=0) > UNLIKE * largest)
        return Entry(key, True, first.size, relative, is_too_small=is_too_small)
    worst = numpy.unravel_index(numpy.argmax(numpy.where(wrong, distance, -1)), first.shape)
    place = f" at {[int(index) for index in worst]}" if worst else ""
    original, candidate = (f"{array[worst].item():.7g}{place}" for array in (first, second))
    return Entry(key, relative=relative, original=original, candidate=candidate)


def _compare_pictures(our_path: str, their_path: str) -> Entry:
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = None
    with Image.open(our_path) as ours, Image.open(their_path) as theirs:
        is_lossy = ours.format in _LOSSY_FORMATS
        is_plain = ours.mode == theirs.mode and ours.mode != "P" and ours.format != "GIF"
        first, second = (_pixels(each, None if is_plain else "RGBA") for each in (ours, theirs))
    if first.shape != second.shape:
        return compare_arrays("", first, second)
    if is_lossy:
        return _judge("", first, second, _wrong_after_loss(first, second))
    if first.dtype.kind in "iu" and first.dtype != numpy.uint8:
        return _judge("", first, second, _distance(first, second) > 1 + RELATIVE_TOLERANCE * first)
    return compare_arrays("", first, second)


def _pixels(picture: Any, mode: str | None) -> Any:
    from PIL import ImageSequence

    frames = [
        numpy.array(frame.convert(mode or frame.mode)) for frame in ImageSequence.Iterator(picture)
    ]
    return frames[0] if len(frames) == 1 else numpy.concatenate(frames)


def _wrong_after_loss(first: Any, second: Any) -> Any:
    error = first.astype("d") - second
    if abs(error).mean() > _LOSSY_MEAN:
        return error != 0
    edges = [(0, -length % _BLOCK) for length in error.shape[:2]] + [(0, 0)] * (error.ndim - 2)
    padded = numpy.pad(error, edges, mode="edge")
    rows, columns = (length // _BLOCK for length in padded.shape[:2])
    blocks = padded.reshape(rows, _BLOCK, columns, _BLOCK, -1).mean(axis=(1, 3))
    return (error != 0) & (abs(blocks).max() > _LOSSY_BLOCK)


def _answer(kind: str, ours: str, theirs: str) -> list[Entry] | None:
    try:
        return compare_files(kind, ours, theirs)
    except Exception:  # Each library has errors of its own for a damaged file.
        try:
            compare_files(kind, ours, ours)
        except Exception:
            return None
        return [Entry("", original="whole", candidate="damaged")]


if __name__ == "__main__":
    print(json.dumps([_answer(*pair) for pair in json.loads(Path(sys.argv[1]).read_bytes())]))
