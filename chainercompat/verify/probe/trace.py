"""Writes each thread's events to a file, each with the place in the user's source."""

from __future__ import absolute_import

import itertools
import multiprocessing
import os
import sys
import threading
import time

from six.moves import cPickle as pickle

# The modules whose workers take whichever task comes next.
_POOLS = ("multiprocessing.pool", "concurrent.futures.", "joblib.")


class _File(threading.local):
    process = -1
    descriptor = -1
    is_worker = False
    is_in_pool = False


class Trace(object):
    def __init__(self, folder, tree):
        self.step = 1
        self._folder = folder
        self._tree = os.path.join(tree, "")
        self._user_files = {}
        self._main = os.getpid(), threading.current_thread()
        self._numbers = itertools.count()
        self._file = _File()

    def thread(self):
        """The running thread's file, which knows `is_worker` and `is_in_pool`."""
        file = self._file
        if file.process != os.getpid():  # The first event, or the first since a fork.
            file.process = os.getpid()
            name = "{0}.{1}.trace".format(file.process, next(self._numbers))
            file.descriptor = os.open(
                os.path.join(self._folder, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND
            )
            is_spawned = type(multiprocessing.current_process()).__name__ != "_MainProcess"
            file.is_worker = is_spawned or self._main != (file.process, threading.current_thread())
            file.is_in_pool = file.is_worker and _is_in_pool()
            self.write("thread", is_worker=file.is_worker, is_in_pool=file.is_in_pool)
        return file

    def write(self, kind, subject="", arrays=(), site=None, **facts):
        descriptor = self.thread().descriptor
        event = (kind, self.step, time.time(), subject, site or self.site(), arrays, facts)
        # Unbuffered, since workers end by os._exit and `--steps` ends by a signal.
        os.write(descriptor, pickle.dumps(event, 2))

    def site(self):
        """The innermost line of the user's own code on the stack, as (file, line)."""
        frame = sys._getframe(1)
        while True:
            path = self.user_file(frame)
            if path:
                return path, frame.f_lineno
            if frame.f_back is None:
                return None
            frame = frame.f_back

    def user_file(self, frame):
        """The frame's file relative to the project, or None for a library's."""
        name = frame.f_code.co_filename
        if name not in self._user_files:
            path = os.path.abspath(name)
            inside = path.startswith(self._tree) and os.path.isfile(path)
            self._user_files[name] = path[len(self._tree) :] if inside else None
        return self._user_files[name]


def _is_in_pool():
    frame = sys._getframe(1)
    while frame.f_back and not frame.f_globals.get("__name__", "").startswith(_POOLS):
        frame = frame.f_back
    return frame.f_back is not None
