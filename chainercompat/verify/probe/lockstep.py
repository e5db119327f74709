"""Hands the original's gradients, and its inputs of kinks, to the other side through a named pipe.

Training amplifies rounding until two correct runs share no digit. Once the other side has recorded
its own gradients and taken the original's, nothing is fed back, so a difference has to arise within
one step. The pipe holds the two sides in step and stores nothing.
"""

from __future__ import absolute_import

import os
import threading

from .kinks import follow
from .pairing import pair
from .pipe import Pipe

_START, _INPUTS, _GRADIENTS = "start", "inputs", "gradients"
# A port may call its functions in another order. It looks this far ahead for the original's call.
_MOST_CALLS_AHEAD, _MOST_BYTES_AHEAD = 128, 2**29


class Lockstep(object):
    """One process of each side trains through the pipe. Until one does, any may use it."""

    def __init__(self, path, leads):
        self._path = path
        self._leads = leads
        self._begin()

    def share_gradients(self, gradients):
        """Sends or takes `gradients`, a list of (name, array)."""
        self._exchange(lambda end: end.gradients(gradients), trains=True)

    def share_inputs(self, arrays, alignment, trains):
        """Sends or takes the inputs of a kinked function. Returns how many values changed sign."""
        return self._exchange(lambda end: end.inputs(arrays, alignment), trains)

    def _begin(self):
        self._process = os.getpid()
        self._turn = threading.Lock()
        self._ends = []  # This process's, once it is open.
        self._trains = self._is_out = False

    def _exchange(self, action, trains):
        if self._process != os.getpid():
            self._begin()
        with self._turn:
            try:
                return None if self._is_out else self._on_claimed_end(action, trains)
            except (EnvironmentError, EOFError):
                self._is_out = True  # Joining again later, it would be out of step.
                return None

    def _on_claimed_end(self, action, trains):
        if not self._ends:
            pipe = Pipe(self._path, self._leads)
            pipe.claim()
            self._ends.append((_Leader if self._leads else _Follower)(pipe))
        (end,) = self._ends
        end.pipe.claim()
        self._trains = self._trains or trains
        try:
            return action(end)
        finally:
            if not self._trains:
                end.pipe.release()


class _Leader(object):
    def __init__(self, pipe):
        self.pipe = pipe
        pipe.send(_START, [])

    def gradients(self, gradients):
        self.pipe.send(_GRADIENTS, gradients)

    def inputs(self, arrays, alignment):
        self.pipe.send(_INPUTS, [("", array) for array in arrays])


class _Follower(object):
    def __init__(self, pipe):
        self.pipe = pipe
        self._calls = []  # The inputs of the original's calls that have not come here yet.
        self._gradients = []  # Met while looking ahead.
        self._has_begun = False

    def gradients(self, gradients):
        while not self._gradients:
            self._receive()
            del self._calls[:]
        del self._calls[:]
        theirs = self._gradients.pop()
        shapes = ([(name, array.shape) for name, array in each] for each in (theirs, gradients))
        ours, names = dict(gradients), pair(*shapes)
        for name, values in theirs:
            array = ours.get(names.get(name))
            # In place, so that gradients which wrongly share memory go on doing so.
            if array is not None and array.shape == values.shape and array.flags.writeable:
                array[...] = values

    def inputs(self, arrays, alignment):
        index = 0
        while index < len(self._calls) or self._look_ahead():
            crossings = follow(arrays, self._calls[index], alignment)
            if crossings is not None:
                del self._calls[index]
                del self._calls[: max(0, index - _MOST_CALLS_AHEAD // 2)]
                return crossings
            index += 1
        return 0

    def _look_ahead(self):
        """Whether one more of the original's calls, in this step and this process, has come."""
        held = sum(array.nbytes for call in self._calls for array in call)
        if self._gradients or len(self._calls) >= _MOST_CALLS_AHEAD or held > _MOST_BYTES_AHEAD:
            return False
        is_first, kind = not self._has_begun, self._receive()
        return (self._receive() if is_first and kind == _START else kind) == _INPUTS

    def _receive(self):
        self._has_begun = True
        kind, arrays = self.pipe.receive()
        if kind == _GRADIENTS:
            self._gradients.append(arrays)
        elif kind == _INPUTS:
            self._calls.append([array for _, array in arrays])
        return kind
