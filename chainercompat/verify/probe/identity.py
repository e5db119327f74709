"""Tells `verify` which Python and which Chainer a process has, and which code it has loaded.

It runs in any Python that the command starts, so it needs the standard library alone.
"""

from __future__ import absolute_import

import atexit
import ctypes
import json
import mmap
import os
import sys

from . import RECORDED_MARK

_STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")
# Where these packages lie says all about their many modules.
_KNOWN = ("chainer.", "chainercompat", "numpy.")


class Identity(object):
    def __init__(self, folder, environment):
        self.is_own_python = os.path.realpath(sys.prefix) == os.path.realpath(environment)
        self._folder = folder
        self._start = os.getcwd()  # Python 2 names its modules' files from here.
        self._told = set(sys.modules)
        self._chainer = None
        if self.is_own_python:
            _map_for_life(os.path.join(folder, RECORDED_MARK))
        atexit.register(self.tell)

    def tell_of(self, chainer):
        self._chainer = {"version": chainer.__version__, "file": chainer.__file__}
        self.tell()

    def tell(self):
        names = set(sys.modules) - self._told
        self._told.update(names)
        modules = {it: _file_of(sys.modules.get(it)) for it in names if not it.startswith(_KNOWN)}
        statement = {
            "python": ".".join(map(str, sys.version_info[:3])),
            "executable": sys.executable,
            "is_own_python": self.is_own_python,
            "chainer": self._chainer,
            "modules": {name: self._full(file) for name, file in modules.items() if file},
            "arguments": [self._full("%s" % (word,)) for word in getattr(sys, "argv", ())],
        }
        with open(os.path.join(self._folder, "{0}.identity".format(os.getpid())), "a") as file:
            file.write(json.dumps(statement) + "\n")

    def _full(self, path):
        return os.path.normpath(os.path.join(_as_text(self._start), _as_text(path)))


def _map_for_life(path):
    """A mapping shows from outside the process, and passes to a fork but not to an exec."""
    with open(path, "rb") as file:
        mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(mapping))  # Or the shutdown would unmap it.


def _as_text(path):
    return path.decode("utf-8", "replace") if isinstance(path, bytes) else path


def _file_of(module):
    # Not by `getattr`, which would make a lazy module load.
    file = vars(module).get("__file__") if isinstance(module, type(sys)) else None
    if not isinstance(file, (bytes, type(b"".decode()))):
        return None
    file = _as_text(file)
    is_standard = file.startswith(_as_text(_STANDARD_LIBRARY)) and "-packages" not in file
    return None if is_standard else file
