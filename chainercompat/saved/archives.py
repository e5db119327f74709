"""npz and HDF5 files as flat tables of arrays. Reading one runs no code that it holds."""

from __future__ import annotations

import contextlib
import functools
import os
import zipfile
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, Union

import numpy
from numpy.lib import format as npy

from chainercompat.saved import inert

File = Union[str, "os.PathLike[str]", IO[bytes]]
# Each array is read when it is asked for. Chainer saves None as a 0-d array of objects.
Archive = Mapping[str, Callable[[], Any]]

# `numpy.array(None)`. NumPy 2's own pickle of it names a module that NumPy 1 lacks.
_PICKLED_NONE = b"cnumpy\narray\n(NtR."


def key_of(*parts: str) -> str:
    """One spelling of a key, whatever slashes its parts begin or end with."""
    return "/".join(name for part in parts for name in part.split("/") if name)


def is_none(array: Any) -> bool:
    return array.shape == () and array[()] is None


def name_of(file: Any) -> str:
    is_path = isinstance(file, (str, os.PathLike))
    return os.fspath(file) if is_path else str(getattr(file, "name", "the file"))


@contextlib.contextmanager
def damage_as(message: str) -> Iterator[None]:
    """A damaged file makes its reader raise nearly anything: turn that into one ValueError."""
    try:
        yield
    except (FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        raise ValueError(f"{message} ({error})") from error


@contextlib.contextmanager
def open_npz(file: File) -> Iterator[Archive]:
    def read(member: str) -> Any:
        with damage_as(f"cannot read {member} in {name_of(file)}"), archive.open(member) as stream:
            return _read_npy(stream)

    with damage_as(f"{name_of(file)} is not an npz file, or is cut short"):
        archive = zipfile.ZipFile(file)
    with archive:
        yield {
            key_of(member.removesuffix(".npy")): functools.partial(read, member)
            for member in archive.namelist()
        }


def _read_npy(stream: IO[bytes]) -> Any:
    short_header = npy.read_magic(stream) == (1, 0)
    _, _, dtype = (npy.read_array_header_1_0 if short_header else npy.read_array_header_2_0)(stream)
    if dtype.hasobject:
        return numpy.asarray(inert.plain(inert.read(stream)))
    stream.seek(0)
    return npy.read_array(stream, allow_pickle=False)


@contextlib.contextmanager
def open_hdf5(file: File) -> Iterator[Archive]:
    import h5py

    def read(dataset: Any) -> Any:
        with damage_as(f"cannot read {dataset.name} in {name_of(file)}"):
            return numpy.asarray(None if dataset.shape is None else dataset[()])

    def collect(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset):
            arrays[key_of(name)] = functools.partial(read, item)

    arrays: dict[str, Callable[[], Any]] = {}
    with contextlib.ExitStack() as stack:
        with damage_as(f"{name_of(file)} is not an HDF5 file, or is cut short"):
            stack.enter_context(h5py.File(file, "r")).visititems(collect)
        yield arrays


def write_npz(file: IO[bytes], arrays: Mapping[str, Any]) -> None:
    # Not `numpy.savez`, which takes the keys as keywords and so cannot write one named 'file'.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, array in arrays.items():
            with archive.open(f"{key}.npy", "w", force_zip64=True) as stream:
                if is_none(array):
                    npy.write_array_header_1_0(stream, npy.header_data_from_array_1_0(array))
                    stream.write(_PICKLED_NONE)
                else:
                    npy.write_array(stream, array)


def write_hdf5(file: IO[bytes], arrays: Mapping[str, Any]) -> None:
    import h5py

    with h5py.File(file, "w") as root:
        for key, array in arrays.items():
            root[key] = array.item() if array.dtype.kind == "U" else array
