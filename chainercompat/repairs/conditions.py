"""Tells which breaking releases lie under Chainer."""

from __future__ import annotations

import functools
import importlib.util
import re
import sys


def _release(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


def at_least(module: str, *release: int) -> bool:
    """Importing `module` costs nothing extra: the code under repair is about to do so."""
    try:
        return _release(importlib.import_module(module).__version__) >= release
    except ImportError:
        return False


def numpy_2() -> bool:
    return at_least("numpy", 2)


def has_cupy() -> bool:
    """Without importing it: a broken CuPy may raise anything, which Chainer is ready for."""
    return importlib.util.find_spec("cupy") is not None


def cupy_14() -> bool:
    """For the modules that load after Chainer has tried to import CuPy."""
    return "cupy" in sys.modules and at_least("cupy", 14)


@functools.cache
def old_build_tools_are_gone() -> bool:
    """Whether `numpy.distutils` or `pkg_resources` may fail to import."""
    if sys.version_info >= (3, 12) or numpy_2():
        return True
    from importlib import metadata

    try:
        return _release(metadata.version("setuptools")) >= (74,)
    except metadata.PackageNotFoundError:
        return True


def forkserver_replaced_fork() -> bool:
    return sys.version_info >= (3, 14) and sys.platform not in ("darwin", "win32")
