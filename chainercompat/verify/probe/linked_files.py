"""Keeps writes away from the user's tree, to which the copy's large files are symbolic links."""

from __future__ import absolute_import

import functools
import io
import os
import shutil
import sys

import six
from six.moves import builtins


def copy_before_writing(tree):
    inside = os.path.join(tree, "")

    def detach(path):
        if not isinstance(path, (six.text_type, bytes)) and not hasattr(path, "__fspath__"):
            return
        path = os.path.abspath(getattr(os, "fsdecode", lambda same: same)(path))
        while os.path.islink(path) and path.startswith(inside):
            target = os.path.join(os.path.dirname(path), os.readlink(path))
            if not target.startswith(inside) and os.path.isfile(target):
                os.unlink(path)
                shutil.copyfile(target, path)
            path = target

    def guard(owner, name, position=0):
        opener = getattr(owner, name)

        @functools.wraps(opener, assigned=("__name__",), updated=())
        def guarded(*args, **kwargs):
            mode = args[position + 1] if len(args) > position + 1 else kwargs.get("mode")
            if len(args) > position and mode not in ("r", "rb", "rt", "rU", "U", None):
                detach(args[position])
            return opener(*args, **kwargs)

        setattr(owner, name, guarded)

    def audit(event, arguments):
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            detach(arguments[0])

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(audit)
    else:
        guard(builtins, "open")
        guard(io, "open")
    if "h5py" in sys.modules:  # Chainer has imported it. It opens files in C.
        guard(sys.modules["h5py"].File, "__init__", position=1)
