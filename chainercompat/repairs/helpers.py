"""What repaired source calls. Each imports its own libraries, since most are optional."""

from __future__ import annotations

import functools
import os
from typing import Any

import numpy


def require(*requirements: str) -> None:
    """Raise ImportError unless all the requirements are met."""
    from importlib import metadata

    from packaging.requirements import Requirement

    for requirement in map(Requirement, requirements):
        if requirement.marker and not requirement.marker.evaluate():
            continue
        version = metadata.version(requirement.name)
        if not requirement.specifier.contains(version, prereleases=True):
            raise ImportError(f"{requirement} is required, but {version} is installed")


def at_least_float32(array: Any) -> Any:
    return array.astype(numpy.float32) if array.dtype == numpy.float16 else array


def widen(number: Any) -> Any:
    """A scalar in 64 bits, as NumPy 1 made it on meeting a Python number."""
    if not hasattr(number, "astype") or number.ndim:
        return number
    wide = numpy.int64 if number.dtype.kind in "biu" else numpy.float64
    return number.astype(numpy.promote_types(number.dtype, wide))


def read(dataset: Any, current_value: object) -> Any:
    """The content of an HDF5 dataset, as text wherever h5py 2 gave text."""
    import h5py

    string = h5py.check_string_dtype(dataset.dtype)
    if string and (
        isinstance(current_value, str) or (current_value is None and string.encoding == "utf-8")
    ):
        return numpy.asarray(dataset.asstr("utf-8")[()], dtype=object)
    return numpy.asarray(dataset)


def define_messages(namespace: dict[str, Any], serialized_file: bytes) -> None:
    """Fill a generated protobuf module from the descriptor that it embeds."""
    from google.protobuf import descriptor_pool
    from google.protobuf.internal import builder

    descriptor = descriptor_pool.Default().AddSerializedFile(serialized_file)
    namespace["DESCRIPTOR"] = descriptor
    builder.BuildMessageAndEnumDescriptors(descriptor, namespace)
    builder.BuildTopDescriptorsAndMessages(descriptor, namespace["__name__"], namespace)


def onnx_tensor_types() -> dict[Any, int]:
    """ONNX's number for each of NumPy's dtypes, as `onnx.mapping` had it."""
    from onnx import helper

    return {helper.tensor_dtype_to_np_dtype(code): code for code in helper.get_all_tensor_dtypes()}


def honour_chainer_seed(cupy: Any) -> None:
    """Let CHAINER_SEED seed a GPU's generator. A program may set it until its first draw."""
    generator: Any = getattr(cupy.random, "_generator", None)
    if not hasattr(generator, "_random_states"):
        return
    stock = generator.get_random_state

    @functools.wraps(stock)
    def get_random_state() -> Any:
        seed = None if "CUPY_SEED" in os.environ else os.environ.get("CHAINER_SEED")
        if seed and cupy.cuda.Device().id not in generator._random_states:
            generator.set_random_state(generator.RandomState(int(seed)))
        return stock()

    cupy.random.get_random_state = generator.get_random_state = get_random_state


def process_context() -> Any:
    """The start method that the program has settled on, else `fork` as before Python 3.14."""
    import multiprocessing

    return multiprocessing.get_context(multiprocessing.get_start_method(allow_none=True) or "fork")
