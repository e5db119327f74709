"""Decides what is recorded of each link call, backward pass and update."""

from __future__ import absolute_import

import atexit
import os
import signal
import threading

import numpy

from . import kinks
from .details import Details
from .digests import arrays_in, digests, numbered
from .lockstep import Lockstep
from .models import Models


class _Thread(threading.local):
    """What a thread is in the middle of. Calls within calls are Chainer's own affair."""

    links = 0
    backward = False
    updating = False
    awaits_gradients = None  # The target of an `update(lossfun)` that is under way.


class Recorder(object):
    """A step ends with an optimizer's update or, in a program without one, a backward pass."""

    def __init__(self, trace, identity, settings):
        self.models = Models(trace)
        self._trace = trace
        self._identity = identity
        self._steps = settings["steps"]
        self._stop_marker = os.path.join(settings["traces"], "stopped")
        self._lockstep = settings["pipe"] and Lockstep(settings["pipe"], settings["leads"])
        self._details = Details(trace, self.models, settings["focus"])
        self._within = _Thread()
        self._has_optimizer = False
        self._initialised = set()
        self.is_in_step = bool(self._lockstep)
        atexit.register(self._record_final)

    def call(self, method, link, args, kwargs):
        within = self._within
        outermost = not (within.links or within.backward)
        if outermost:
            self.models.name(link)
        inputs = self._details.inputs(args, kwargs)
        within.links += 1
        try:
            result = method(link, *args, **kwargs)
        finally:
            within.links -= 1
        if inputs is not None:
            self._details.link_returned(link, inputs, result)
        if outermost:
            entry = self.models.entry(link)
            if not entry.called:  # Only now do lazy parameters exist.
                entry.called = True
                self._record_initial(link, self.models.parameters(link))
            self._trace.write("output", entry.name, numbered(arrays_in(result)))
            self._record_statistics(link)
        return result

    def function(self, method, function, args, kwargs):
        """Only in step: `Function.__call__(*inputs)`, or `FunctionNode.apply(inputs)`."""
        thread, alignment = self._trace.thread(), kinks.alignment_of(function)
        takes_part = not thread.is_worker or (self._has_optimizer and not thread.is_in_pool)
        if alignment and takes_part and not self._within.backward:
            inputs = list(args[0] if method.__name__ == "apply" and args else args)
            arrays = [each for each in arrays_in(inputs) if _is_float_array(each)]
            if all(getattr(each, "creator", None) is None for each in inputs):
                alignment = kinks.SIGNS  # They may be weights, whose errors have to add up.
            if self._lockstep.share_inputs(arrays, alignment, trains=thread.is_worker):
                self._trace.write("kink")
        return method(function, *args, **kwargs)

    def setup(self, method, optimizer, args, kwargs):
        result = method(optimizer, *args, **kwargs)
        self._has_optimizer = True
        if hasattr(getattr(optimizer, "target", None), "namedlinks"):
            self.models.name(optimizer.target)
        return result

    def backward(self, method, loss, args, kwargs):
        within = self._within
        if within.backward:
            return method(loss, *args, **kwargs)
        self._stop_if_done()
        self._trace.write("loss", arrays=numbered([loss.data.ravel()]))
        within.backward = True
        try:
            result = method(loss, *args, **kwargs)
        finally:
            within.backward = False
        if within.awaits_gradients is not None:
            self._record_gradients([within.awaits_gradients])
        elif not self._has_optimizer:
            self._record_gradients(self.models.roots())
            self._end_step()
        return result

    def update(self, method, optimizer, args, kwargs):
        within = self._within
        target = getattr(optimizer, "target", None)
        if within.updating or not hasattr(target, "namedlinks"):
            return method(optimizer, *args, **kwargs)
        self._has_optimizer = True
        self._stop_if_done()
        if callable(args[0] if args else kwargs.get("lossfun")):
            within.awaits_gradients = target
        else:
            self._record_gradients([target])
        within.updating = True
        try:
            result = method(optimizer, *args, **kwargs)
        finally:
            within.updating, within.awaits_gradients = False, None
        weights = digests((name, p.data) for name, p in self.models.parameters(target))
        self._trace.write("weights", self.models.name(target), weights)
        self._end_step()
        return result

    def _record_initial(self, link, parameters):
        new = [(name, p.data) for name, p in parameters if name not in self._initialised]
        if new:
            self._initialised.update(name for name, _ in new)
            self._trace.write("initial", self.models.name(link), digests(new))
            self._identity.tell()

    def _record_statistics(self, link):
        statistics = self.models.statistics(link)
        if statistics:
            self._trace.write("statistics", self.models.name(link), digests(statistics))

    def _record_final(self):
        """What the program did to its models after their last use is seen nowhere else."""
        for link in self.models.roots():
            values = [(name, parameter.data) for name, parameter in self.models.parameters(link)]
            values += self.models.statistics(link)
            self._trace.write("final", self.models.name(link), digests(values))

    def _record_gradients(self, links):
        for link in links:
            parameters = self.models.parameters(link)
            self._record_initial(link, parameters)
            # A cleared gradient and a zeroed one are the same to an optimizer.
            gradients = [
                (name, numpy.zeros_like(p.data) if p.grad is None else p.grad)
                for name, p in parameters
            ]
            self._trace.write("gradients", self.models.name(link), digests(gradients))
            if self._lockstep and not self._trace.thread().is_in_pool:
                self._lockstep.share_gradients(gradients)

    def _end_step(self):
        self._trace.step += 1
        self._details.follow_step()

    def _stop_if_done(self):
        """Stop as the next step begins, so that what follows the last one is still printed."""
        if self._steps and self._trace.step > self._steps:
            self._identity.tell()
            open(self._stop_marker, "w").close()
            # No handler of the program's can catch this, and its workers end too.
            os.killpg(os.getpgrp(), signal.SIGKILL)


def _is_float_array(value):
    return isinstance(value, numpy.ndarray) and value.dtype.kind == "f"
