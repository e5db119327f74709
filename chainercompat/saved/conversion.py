"""Rewrites a file of v1 with the keys that later Chainer asks for. Needs NumPy, but no Chainer."""

from __future__ import annotations

import gzip
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy

from chainercompat.saved import archives, inert
from chainercompat.saved.archives import key_of
from chainercompat.saved.pickled_arrays import arrays_of

Arrays = dict[str, Any]

_FORMAT_OF_MAGIC = {b"PK": "npz", b"\x89H": "hdf5", b"\x1f\x8b": "gzip"}
_FORMAT_OF_SUFFIX = {".npz": "npz", ".h5": "hdf5", ".hdf5": "hdf5"}
_ITERATION = "updater/iteration"


def convert(old: Path, new: Path, model: Path | None = None) -> tuple[str, int, list[str]]:
    """Write `new`. Returns its format, its number of arrays, and what to warn the user of."""
    kind, arrays = _read(old)
    for key, array in arrays.items():
        if array.dtype.kind == "S" and array.shape == ():
            arrays[key] = numpy.asarray(array.item().decode())
    _add_step_counts(arrays, _read(model)[1] if model else None)
    warnings = _upgrade_extensions(arrays)
    is_snapshot = _ITERATION in arrays
    kind = _FORMAT_OF_SUFFIX.get(new.suffix, "npz" if is_snapshot else kind)
    if is_snapshot and kind == "hdf5":
        # Chainer would want a group for each trigger, and the file does not name them.
        raise ValueError("stock Chainer loads a converted snapshot only from npz: name it .npz")
    with tempfile.TemporaryDirectory(dir=new.parent) as folder:
        draft = Path(folder, new.name)
        with draft.open("w+b") as file:
            (archives.write_hdf5 if kind == "hdf5" else archives.write_npz)(file, arrays)
        os.replace(draft, new)
    return kind, len(arrays), warnings


def _read(path: Path) -> tuple[str, Arrays]:
    with path.open("rb") as file:
        kind = _FORMAT_OF_MAGIC.get(file.read(2))
    if kind in ("npz", "hdf5"):
        with (archives.open_npz if kind == "npz" else archives.open_hdf5)(path) as archive:
            return kind, {key: read() for key, read in archive.items()}
    not_a_pickle = archives.damage_as(f"{path} is no npz, HDF5 or pickle file, or is cut short")
    with (gzip.open if kind == "gzip" else open)(path, "rb") as file, not_a_pickle:
        pickled = inert.read(file)
    with archives.damage_as(f"{path} holds an object that is not laid out as v1's were"):
        arrays = arrays_of(pickled)
    if not arrays:
        raise ValueError(f"{path} is a pickle with no Chainer model or optimizer in it")
    return "npz", arrays


def _below(keys: Iterable[str], folder: str) -> list[str]:
    prefix = folder and f"{folder}/"
    return [key.removeprefix(prefix) for key in keys if key.startswith(prefix)]


def _add_step_counts(arrays: Arrays, model: Arrays | None) -> None:
    """From 3.4 on, Chainer wants each parameter to have the optimizer's `t` beside its state."""
    for folder, _, name in [key.rpartition("/") for key in arrays]:
        steps = arrays.get(key_of(folder, "t"))
        if name != "epoch" or steps is None or steps.shape != ():
            continue
        params = {key.rpartition("/")[0] for key in _below(arrays, folder)} - {""}
        # An optimizer without state, such as SGD, saved no names: its model has them.
        if "optimizer:" in folder:
            params.update(_below(arrays, folder.replace("optimizer:", "model:")))
        elif model is not None:
            params.update(model)
        elif not params:
            raise ValueError(
                "this optimizer saved no names of parameters: give the model's file with --model"
            )
        for param in params:
            arrays.setdefault(key_of(folder, param, "t"), steps)


def _upgrade_extensions(arrays: Arrays) -> list[str]:
    warnings = []
    if _ITERATION in arrays:
        # It saved nothing in v1, so the file cannot tell whether the trainer had one.
        for name in "_original_flag", "_flag_called":
            arrays.setdefault(f"extensions/dump_graph/{name}", numpy.asarray(False))
    for key in _below(arrays, "extensions"):
        name = key.removesuffix("/_t")
        folder = f"extensions/{name}"
        if name == key or f"{folder}/_last_value" in arrays:
            continue
        if not name.startswith(("ExponentialShift", "LinearShift")):
            warnings.append(f"{name} is left as it is, which will not do if it is a renamed shift")
            continue
        shifts = arrays[f"{folder}/_t"] = numpy.asarray(arrays[f"{folder}/_t"] - 1)
        arrays[f"{folder}/_last_value"] = numpy.asarray(None)
        if shifts and name.startswith("ExponentialShift"):
            warnings.append(
                f"v1 did not save the value of {name}, so stock Chainer resumes with the initial "
                "value until the next shift"
            )
    return warnings
