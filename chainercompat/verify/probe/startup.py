"""Prepares a Python process for recording, before the program's first line."""

from __future__ import absolute_import

import fcntl
import json
import os
import random

from . import SETTINGS_VARIABLE

SEED = 0


def start():
    settings = json.loads(os.environ[SETTINGS_VARIABLE])
    _sign_in(settings["traces"])
    try:
        import chainer
    except ImportError:  # Some other interpreter that the program started.
        return
    import numpy

    from . import cpu, draws, hooks, linked_files, streams
    from .recorder import Recorder
    from .trace import Trace

    linked_files.copy_before_writing(settings["tree"])
    if settings["cpu"]:
        cpu.install()
    trace = Trace(settings["traces"], settings["tree"])
    streams.mark_writes(trace)
    hooks.install(chainer, Recorder(trace, settings))
    random.seed(SEED)
    numpy.random.seed(SEED)
    if hasattr(numpy.random, "bit_generator"):
        # Where `RandomState()` and `seed()` get their entropy, from NumPy 1.19 on.
        vars(numpy.random.bit_generator)["randbits"] = lambda bits: SEED
    if settings["leads"]:
        _read_pickles_by_default(numpy.load)
    if settings["follows_python2"]:
        draws.follow_python2()


def _read_pickles_by_default(load):
    """`allow_pickle`, the second default, was true until NumPy 1.16.3."""
    load.__defaults__ = load.__defaults__[:1] + (True,) + load.__defaults__[2:]


def _sign_in(folder):
    """Hold a lock for life, by which `verify` finds a process group that outlives the command."""
    path = os.path.join(folder, "{0}.group".format(os.getpgrp()))
    fcntl.flock(os.open(path, os.O_RDWR | os.O_CREAT), fcntl.LOCK_SH)
