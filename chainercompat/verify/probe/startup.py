"""Prepares a Python process for recording, before the program's first line."""

from __future__ import absolute_import

import fcntl
import importlib
import json
import os
import random
import sys

from . import SETTINGS_VARIABLE
from .identity import Identity
from .importing import on_import

SEED = 0


def start():
    settings = _in_native_strings(json.loads(os.environ[SETTINGS_VARIABLE]))
    _sign_in(settings["traces"])
    identity = Identity(settings["traces"], settings["environment"])
    if not identity.is_own_python:
        return
    from . import crashes, decoders, draws, forks, hooks, library_draws, saving, streams
    from .trace import Trace

    trace = Trace(settings["traces"], settings["tree"])
    streams.mark_writes(trace)
    streams.note_logged_line_numbers(trace)
    crashes.report_uncaught(trace, settings["traces"])
    decoders.note_jpeg_decoder(settings["traces"])
    saving.note_plots(trace)
    saving.move_across_layers()
    hooks.let_inspect_read_through()
    random.seed(SEED)
    if settings["follows_python2"]:
        draws.follow_python2()
    library_draws.take_back()
    forks.seed_workers(SEED + 1)
    _stand_in_for_installing(settings["import_roots"])
    # Not yet: Python 2 has not chosen its encodings, and the program may set CHAINER_TYPE_CHECK.
    on_import(["numpy"], lambda: _prepare_numpy(settings))
    on_import(["gym.utils.seeding"], _seed_gym)
    libraries = ["chainer", "cupy", "cupyx"] if settings["cpu"] else ["chainer"]
    on_import(libraries, lambda: _prepare_chainer(settings, trace, identity))
    identity.tell()


def _prepare_numpy(settings):
    import numpy

    numpy.random.seed(SEED)
    if hasattr(numpy.random, "bit_generator"):
        # Where `RandomState()` and `seed()` get their entropy, from NumPy 1.19 on.
        vars(numpy.random.bit_generator)["randbits"] = lambda bits: SEED
    if settings["leads"]:
        _read_pickles_by_default(numpy.load)


class _WithoutEntropy(object):
    @staticmethod
    def urandom(count):
        return b"\0" * count


def _seed_gym():
    """An environment or a space that is given no seed takes one from `os.urandom`."""
    seeding = importlib.import_module("gym.utils.seeding")
    vars(seeding)["os"] = _WithoutEntropy


def _prepare_chainer(settings, trace, identity):
    import chainer

    identity.tell_of(chainer)

    from . import cpu, hooks, loaders, member_order, saving
    from .recorder import Recorder

    if settings["cpu"]:
        cpu.install()
    loaders.seed_each_example()
    member_order.sort_members(chainer)
    saving.note_serialized_keys(trace)
    hooks.install(chainer, Recorder(trace, identity, settings))


def _in_native_strings(value):
    """On Python 2, JSON gives `unicode`, which cannot be joined to a path that is not ASCII."""
    if isinstance(value, dict):
        return {str(key): _in_native_strings(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_in_native_strings(each) for each in value]
    return value.encode("utf-8") if sys.version_info[0] == 2 and hasattr(value, "encode") else value


def _stand_in_for_installing(roots):
    """The project's packages are found where an installer would put them, or just ahead."""
    installed = [index for index, path in enumerate(sys.path) if path.endswith("site-packages")]
    place = min(installed or [len(sys.path)])
    sys.path[place:place] = roots


def _read_pickles_by_default(load):
    """`allow_pickle`, the second default, was true until NumPy 1.16.3."""
    load.__defaults__ = load.__defaults__[:1] + (True,) + load.__defaults__[2:]


def _sign_in(folder):
    """Hold a lock for life, by which `verify` finds a process group that outlives the command."""
    path = os.path.join(folder, "{0}.group".format(os.getpgrp()))
    fcntl.flock(os.open(path, os.O_RDWR | os.O_CREAT), fcntl.LOCK_SH)
