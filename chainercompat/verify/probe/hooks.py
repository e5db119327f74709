"""Routes link calls, backward passes and updates through the recorder.

On v1 every link and optimizer brings its own `__call__` or `update`, so each class is wrapped when
its first instance appears.
"""

from __future__ import absolute_import

import functools
import inspect
import sys
import types


def install(chainer, recorder):
    # `migrate` renames a `forward` that would take over the calls of a built-in link.
    link_methods = dict.fromkeys(["__call__", "forward", "forward_"], recorder.call)
    optimizer_methods = {"setup": recorder.setup, "update": recorder.update}
    wrapped = set()

    def adopt(instance):
        if isinstance(instance, chainer.Link):
            recorder.models.entry(instance)
            _wrap_classes(type(instance), chainer.Link, link_methods, wrapped)
        elif isinstance(instance, chainer.Optimizer):
            _wrap_classes(type(instance), chainer.Optimizer, optimizer_methods, wrapped)
        return instance

    def new(cls, *args, **kwargs):
        return adopt(object.__new__(cls))

    # Pickle protocols 0 and 1 go round __new__.
    copyreg = vars(sys.modules.get("copy_reg") or sys.modules["copyreg"])
    revive = copyreg["_reconstructor"]
    copyreg["_reconstructor"] = functools.wraps(revive)(lambda *args: adopt(revive(*args)))
    chainer.Link.__new__ = chainer.Optimizer.__new__ = staticmethod(new)
    _wrap(chainer.Variable, "backward", chainer.Variable, recorder.backward)
    if recorder.is_in_step and hasattr(chainer, "FunctionNode"):
        _wrap(chainer.FunctionNode, "apply", chainer.FunctionNode, recorder.function)
    elif recorder.is_in_step:
        _wrap(chainer.Function, "__call__", chainer.Function, recorder.function)


def let_inspect_read_through():
    """Programs call their layers by signature, and Python 2 knows no `__signature__`."""
    if not hasattr(inspect, "signature"):
        read = vars(inspect)["getargspec"]
        vars(inspect)["getargspec"] = lambda function: read(
            getattr(function, "_recorded", function)
        )


def _wrap_classes(cls, base, handlers, wrapped):
    for owner in cls.__mro__:
        if owner not in wrapped:
            wrapped.add(owner)
            for name, handler in handlers.items():
                _wrap(owner, name, base, handler)


def _wrap(owner, name, base, handler):
    method = vars(owner).get(name)
    if not isinstance(method, types.FunctionType):
        return

    @functools.wraps(method)
    def recorded(self, *args, **kwargs):
        if isinstance(self, base):
            return handler(method, self, args, kwargs)
        return method(self, *args, **kwargs)  # `owner` is a mixin with other uses.

    vars(recorded)["_recorded"] = method
    if hasattr(inspect, "signature"):
        vars(recorded)["__signature__"] = inspect.signature(method)
    setattr(owner, name, recorded)
