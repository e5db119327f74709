"""Notes which line of the program, in which step, printed each part of the output."""

from __future__ import absolute_import

import os
import sys

import six


class _Marking(object):
    def __init__(self, stream, name, trace):
        self.__dict__.update(_stream=stream, _name=name, _trace=trace)

    def write(self, text):
        if text.strip():
            self._mark_print()
        if six.PY2 and not isinstance(text, bytes):
            text = text.encode("utf-8")  # Python 2 sets no encoding on a stream that we wrap.
        return self._stream.write(text)

    def _mark_print(self):
        try:
            offset = os.lseek(self._stream.fileno(), 0, os.SEEK_END)
        except OSError:  # A pipe to another of the program's processes.
            return
        self._trace.write("print", self._name, offset=offset)

    def __getattr__(self, name):
        return getattr(self._stream, name)

    def __setattr__(self, name, value):
        setattr(self._stream, name, value)


def mark_writes(trace):
    sys.stdout = _Marking(sys.stdout, "stdout", trace)
    sys.stderr = _Marking(sys.stderr, "stderr", trace)
