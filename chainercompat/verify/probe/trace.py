"""Writes one process's events to a file, each with the place in the user's source."""

from __future__ import absolute_import

import os
import sys
import time

from six.moves import cPickle as pickle


class Trace(object):
    def __init__(self, folder, tree):
        self.step = 1
        self._folder = folder
        self._tree = os.path.join(tree, "")
        self._user_files = {}
        self._process = None
        self._descriptor = -1

    def write(self, kind, subject="", arrays=(), site=None, **facts):
        if self._process != os.getpid():  # The first event, or the first since a fork.
            self._process = os.getpid()
            path = os.path.join(self._folder, "{0}.trace".format(self._process))
            self._descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        event = (kind, self.step, time.time(), subject, site or self.site(), arrays, facts)
        # Unbuffered, since workers end by os._exit and `--steps` ends by a signal.
        os.write(self._descriptor, pickle.dumps(event, 2))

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
