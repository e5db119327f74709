"""Notes what `verify` must know of the files that the program writes, and lets it move them."""

from __future__ import absolute_import

import errno
import functools
import hashlib
import os
import shutil

from .importing import on_import


def note_serialized_keys(trace):
    """A key that goes through a serializer may be one that only this release saves."""
    from chainer.serializers import hdf5, npz

    noted = set()

    def noting(call):
        @functools.wraps(call)
        def serialize(serializer, key, value):
            if key not in noted:
                noted.add(key)
                trace.write("serialized", key.rpartition("/")[2])
            return call(serializer, key, value)

        return serialize

    for serializer in (npz.DictionarySerializer, hdf5.HDF5Serializer):
        serializer.__call__ = noting(vars(serializer)["__call__"])


def note_plots(trace):
    """By their content, since the program may rename them. matplotlib's look has changed."""

    def watch():
        from matplotlib import figure as figures

        save = vars(figures.Figure)["savefig"]

        @functools.wraps(save)
        def savefig(figure, *args, **kwargs):
            result = save(figure, *args, **kwargs)
            for content in _saved(args[0] if args else kwargs["fname"], kwargs.get("format")):
                trace.write("plot", hashlib.sha256(content).hexdigest())
            return result

        figures.Figure.savefig = savefig

    on_import(["matplotlib.figure"], watch)


def _saved(target, suffix):
    if hasattr(target, "getvalue"):
        content = target.getvalue()
        return [content] if isinstance(content, bytes) else []
    if hasattr(target, "flush"):
        target.flush()
        target = getattr(target, "name", "")
    contents = []
    name = "%s" % (target,)
    for path in filter(os.path.isfile, (name, name.rstrip(".") + "." + (suffix or "png"))):
        with open(path, "rb") as file:
            contents.append(file.read())
    return contents


def move_across_layers():
    """An overlay may refuse a rename that the user's own file system would do."""

    def falling_back(rename):
        def move(source, destination, **options):
            try:
                rename(source, destination, **options)
            except OSError as error:
                if error.errno != errno.EXDEV or options:
                    raise
                _copy_and_remove(source, destination)

        return move

    for name in {"rename", "replace"} & set(vars(os)):
        setattr(os, name, falling_back(getattr(os, name)))


def _copy_and_remove(source, destination):
    if os.path.isdir(source) and not os.path.islink(source):
        if os.path.isdir(destination):
            os.rmdir(destination)
        shutil.copytree(source, destination, symlinks=True)
        shutil.rmtree(source)
        return
    if os.path.lexists(destination):
        os.unlink(destination)
    if os.path.islink(source):
        os.symlink(os.readlink(source), destination)
    else:
        shutil.copy2(source, destination)
    os.unlink(source)
