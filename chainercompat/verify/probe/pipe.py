"""One process's end of the named pipe between the two sides, which carries named arrays."""

from __future__ import absolute_import

import fcntl
import json
import os

import numpy

_LENGTH_DIGITS = 12


class Pipe(object):
    """Raises `EnvironmentError` or `EOFError` once the other side has ended."""

    def __init__(self, path, leads):
        self._lock = os.open("{0}.{1}".format(path, leads), os.O_RDWR | os.O_CREAT)
        access = os.O_WRONLY if leads else os.O_RDONLY
        self._descriptor = os.open(path, access | os.O_NONBLOCK)
        fcntl.fcntl(self._descriptor, fcntl.F_SETFL, access)

    def claim(self):
        """Raises `EnvironmentError` if another process of this side holds the pipe."""
        fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def release(self):
        fcntl.flock(self._lock, fcntl.LOCK_UN)

    def send(self, kind, arrays):
        rows = [(name, array.shape, array.dtype.str) for name, array in arrays]
        header = json.dumps([kind, rows]).encode()
        self._write(str(len(header)).zfill(_LENGTH_DIGITS).encode() + header)
        for _, array in arrays:
            self._write(array.tobytes())

    def receive(self):
        kind, rows = json.loads(self._read(int(self._read(_LENGTH_DIGITS))).decode())
        arrays = []
        for name, shape, dtype in rows:
            data = self._read(int(numpy.prod(shape)) * numpy.dtype(str(dtype)).itemsize)
            arrays.append((name, numpy.ndarray(shape, str(dtype), data)))
        return kind, arrays

    def _write(self, data):
        rest = memoryview(data)
        while len(rest):
            rest = rest[os.write(self._descriptor, rest) :]

    def _read(self, size):
        """Unbuffered: a buffer would take what is meant for the side's next process."""
        pieces = []
        while size:
            pieces.append(os.read(self._descriptor, min(size, 2**16)))
            if not pieces[-1]:
                raise EOFError
            size -= len(pieces[-1])
        return b"".join(pieces)
