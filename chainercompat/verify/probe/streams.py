"""Notes which line of the program, in which step, printed each part of the output."""

from __future__ import absolute_import

import os
import sys
import threading

import six

from .importing import on_import


class _Marking(object):
    def __init__(self, stream, name, trace):
        self.__dict__.update(_stream=stream, _name=name, _trace=trace, _line=threading.local())

    def write(self, text):
        if six.PY2 and not isinstance(text, bytes):
            text = text.encode("utf-8")  # Python 2 sets no encoding on a stream that we wrap.
        if self._trace.thread().is_worker:
            # Whole lines, so that those of two workers do not run into each other.
            vars(self._line).setdefault("pieces", []).append(text)
            if text.endswith("\n"):
                self._write_line()
            return len(text)
        return self._write(text)

    def flush(self):
        self._write_line()
        self._stream.flush()

    def _write_line(self):
        self._write("".join(vars(self._line).pop("pieces", ())))

    def _write(self, text):
        if text.strip():
            self._mark_print()
        return self._stream.write(text)

    def _mark_print(self):
        try:
            offset = os.lseek(self._stream.fileno(), 0, os.SEEK_END)
        except OSError:  # A pipe to another of the program's processes.
            return
        self._trace.write(
            "print", self._name, offset=offset, by_worker=self._trace.thread().is_worker
        )

    def __getattr__(self, name):
        return getattr(self._stream, name)

    def __setattr__(self, name, value):
        setattr(self._stream, name, value)


def mark_writes(trace):
    sys.stdout = _Marking(sys.stdout, "stdout", trace)
    sys.stderr = _Marking(sys.stderr, "stderr", trace)


def note_logged_line_numbers(trace):
    """A log's format may give each message's line, which the migration moves."""
    noted = set()

    def watch():
        import logging

        format_record = vars(logging.Formatter)["format"]

        def noting(formatter, record):
            if "lineno" in (getattr(formatter, "_fmt", None) or "") and record.lineno not in noted:
                noted.add(record.lineno)
                trace.write("logged line", str(record.lineno))
            return format_record(formatter, record)

        vars(logging)["Formatter"].format = noting

    on_import(["logging"], watch)
