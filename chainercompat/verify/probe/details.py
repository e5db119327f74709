"""Records every call from the user's code into Chainer, during one step only.

These events never decide the verdict, since a port may compute the same thing by other calls.
Once two runs are known to part in a step, they tell at which line.
"""

from __future__ import absolute_import

import sys
from inspect import CO_OPTIMIZED

import chainer
import numpy

from .digests import arrays_in, digests, numbered
from .models import own_parameters, own_statistics

_MOST_EVENTS = 50000
_LIBRARIES = ("chainer.", "chainercompat.")
_ACCESSORS = ("array", "data", "grad", "__getattr__", "__init__")


def _holds_its_locals(frame):
    """Before Python 3.13, each event of a profiler rewrites the dict that `locals()` gave."""
    code = frame.f_code
    return "locals" in code.co_names and code.co_flags & CO_OPTIMIZED and frame.f_back


class Details(object):
    def __init__(self, trace, models, focus):
        self._trace = trace
        self._models = models
        self._focus = focus
        self._left = 0
        self._pending = {}
        self._described = -1
        self.follow_step()

    def follow_step(self):
        if self._trace.step == self._focus:
            self._left = _MOST_EVENTS
            sys.setprofile(self._profile)
        elif self._left:
            self._left = 0
            sys.setprofile(None)

    def inputs(self, args, kwargs):
        """The digests of a link's arguments, or None outside the step."""
        return numbered(arrays_in([args, kwargs], 4)) if self._left else None

    def link_returned(self, link, inputs, result):
        name = self._models.entry(link).name or ""
        self._write("link " + name, numbered(arrays_in(result)), inputs=inputs, link=name)

    def _profile(self, frame, event, result):
        if event == "call" and _holds_its_locals(frame):
            self._pause_for(frame)
        elif event == "call" and self._is_entry(frame):
            self._entered(frame)
        elif event == "return" and id(frame) in self._pending:
            inputs = self._pending.pop(id(frame))
            name = frame.f_code.co_name
            if name == "__len__" and result is not None:
                result = numpy.asarray(result)
            outputs = numbered(arrays_in(result))
            if outputs:
                self._write(name, outputs, inputs=inputs, several=isinstance(result, tuple))
        elif event == "return" and frame.f_code.co_name == "_mark_print":
            self._describe_new_links()

    def _pause_for(self, frame):
        """Until the caller goes on. A trace of the caller alone leaves this frame in peace."""
        sys.setprofile(None)
        frame.f_back.f_trace = self._resume
        sys.settrace(lambda *event: None)

    def _resume(self, frame, event, result):
        sys.settrace(None)
        frame.f_trace = None
        if self._left:
            sys.setprofile(self._profile)

    def _is_entry(self, frame):
        return (
            (frame.f_globals.get("__name__") or "").startswith(_LIBRARIES)
            and frame.f_code.co_name not in _ACCESSORS
            and frame.f_back is not None
            and self._trace.user_file(frame.f_back)
        )

    def _entered(self, frame):
        code, values = frame.f_code, frame.f_locals
        arguments = [values.get(name) for name in code.co_varnames[: code.co_argcount]]
        if code.co_name == "__setattr__":
            self._assigned(*arguments[:3])
        elif code.co_name != "__len__" or isinstance(arguments[0], chainer.Variable):
            self._pending[id(frame)] = numbered(arrays_in(arguments))

    def _assigned(self, owner, name=None, value=None):
        registrable = isinstance(value, (chainer.Link, chainer.Variable))
        if registrable and not getattr(owner, "within_init_scope", True):
            self._trace.write("unregistered", name)

    def _describe_new_links(self):
        """A link that is printed but never called is seen nowhere else."""
        for entry, link in self._models.alive():
            if entry.order > self._described and hasattr(link, "_params"):
                self._described = entry.order
                arrays = [(name, parameter.data) for name, parameter in own_parameters(link)]
                found = sorted(digests(arrays + own_statistics(link)))
                if found:
                    self._trace.write("made", type(link).__name__, found, entry.site)

    def _write(self, name, outputs, **facts):
        if self._left > 1:
            self._left -= 1
            training = getattr(getattr(chainer, "config", None), "train", True)
            self._trace.write("call", name, outputs, training=bool(training), **facts)
