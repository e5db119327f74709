"""Hands each step's gradients from the original to the other side, through a named pipe.

Training amplifies rounding until two correct runs share no digit. Once the other side has recorded
its own gradients and taken the original's, nothing is fed back, so a difference has to arise within
one step. The pipe holds the two sides in step and stores nothing.
"""

from __future__ import absolute_import

import fcntl
import io
import json
import os

import numpy

from .pairing import pair


class Lockstep(object):
    def __init__(self, pipe, leads):
        self._path = pipe
        self._leads = leads
        self._process = None
        self._pipe = None

    def share(self, gradients):
        """Send or take `gradients`, a list of (name, array)."""
        if self._process is None:
            self._process = os.getpid()
            self._pipe = self._open()
        if self._pipe is None or self._process != os.getpid():
            return
        try:
            (_send if self._leads else _take)(self._pipe, gradients)
        except (EnvironmentError, ValueError):  # The other side has ended.
            self._pipe = None

    def _open(self):
        try:
            # One process of each side at a time.
            claim = os.open("{0}.{1}".format(self._path, self._leads), os.O_RDWR | os.O_CREAT)
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            access = os.O_WRONLY if self._leads else os.O_RDONLY
            descriptor = os.open(self._path, access | os.O_NONBLOCK)
        except EnvironmentError:
            return None
        fcntl.fcntl(descriptor, fcntl.F_SETFL, access)
        return io.open(descriptor, "wb" if self._leads else "rb")


def _send(pipe, gradients):
    header = [(name, array.shape, array.dtype.str) for name, array in gradients]
    pipe.write(json.dumps(header).encode() + b"\n")
    for _, array in gradients:
        pipe.write(array.tobytes())
    pipe.flush()


def _take(pipe, gradients):
    header = [(name, tuple(shape), dtype) for name, shape, dtype in json.loads(pipe.readline())]
    ours = dict(gradients)
    names = pair([row[:2] for row in header], [(name, array.shape) for name, array in gradients])
    for name, shape, dtype in header:
        data = pipe.read(int(numpy.prod(shape)) * numpy.dtype(dtype).itemsize)
        array = ours.get(names.get(name))
        # In place, so that gradients which wrongly share memory go on doing so.
        if array is not None and array.shape == shape and array.flags.writeable:
            array[...] = numpy.frombuffer(data, dtype).reshape(shape)
