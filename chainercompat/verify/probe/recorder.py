"""Decides what is recorded of each link call, backward pass and update."""

from __future__ import absolute_import

import os
import signal
import threading

import numpy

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

    def __init__(self, trace, settings):
        self.models = Models(trace)
        self._trace = trace
        self._steps = settings["steps"]
        self._stop_marker = os.path.join(settings["traces"], "stopped")
        self._lockstep = settings["pipe"] and Lockstep(settings["pipe"], settings["leads"])
        self._details = Details(trace, self.models, settings["focus"])
        self._within = _Thread()
        self._has_optimizer = False
        self._initialised = set()
        self._activations = 0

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
        self._activations += getattr(getattr(result, "data", None), "size", 0)
        if inputs is not None:
            self._details.link_returned(link, inputs, result)
        if outermost:
            entry = self.models.entry(link)
            if not entry.called:  # Only now do lazy parameters exist.
                entry.called = True
                self._record_initial(link, self.models.parameters(link))
            self._trace.write("output", entry.name, numbered(arrays_in(result)))
        return result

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
            alive = self.models.alive()
            self._record_gradients([link for entry, link in alive if (entry.name or "").isdigit()])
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
            statistics = digests(self.models.statistics(link))
            self._trace.write("initial", self.models.name(link), digests(new))
            self._trace.write("statistics", self.models.name(link), sorted(statistics))

    def _record_gradients(self, links):
        for link in links:
            parameters = self.models.parameters(link)
            self._record_initial(link, parameters)
            # A cleared gradient and a zeroed one are the same to an optimizer.
            gradients = [
                (name, numpy.zeros_like(p.data) if p.grad is None else p.grad)
                for name, p in parameters
            ]
            name = self.models.name(link)
            self._trace.write("gradients", name, digests(gradients), load=self._activations)
            if self._lockstep:
                self._lockstep.share(gradients)

    def _end_step(self):
        self._activations = 0
        self._trace.step += 1
        self._details.follow_step()

    def _stop_if_done(self):
        """Stop as the next step begins, so that what follows the last one is still printed."""
        if self._steps and self._trace.step > self._steps:
            open(self._stop_marker, "w").close()
            # No handler of the program's can catch this, and its workers end too.
            os.killpg(os.getpgrp(), signal.SIGKILL)
