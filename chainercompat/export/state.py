"""Turns what a link remembers between calls, such as an LSTM's `h`, into inputs and outputs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import chainer
import chainer.functions as F
import numpy

from chainercompat.export.calls import Call
from chainercompat.export.checking import disagreement
from chainercompat.export.report import NEXT, RESET
from chainercompat.export.tracing import ModelFailed, Trace, run, trace
from chainercompat.export.trees import Arrays, arrays_in, like, map_tensors


class _Attribute(NamedTuple):
    link: Any
    key: str
    content: Any
    arrays: Arrays


class Stateless:
    """A call as a function of its inputs alone. Making it runs the call."""

    def __init__(self, call: Call, as_variables: bool) -> None:
        self._call, self._as_variables = call, as_variables
        call.rewind()
        before = dict(_attributes(call))
        self.inputs = call.inputs
        #: What the call gives for `inputs`, with nothing of ours in between.
        self.expected = run(call.run, _copies(self.inputs))
        self._state = self._find_state(before)
        self._has_reset = False
        for name, attribute in self._state.items():
            earlier = before[name].arrays if name in before else {}
            for key, array in attribute.arrays.items():
                self.inputs[key] = earlier.get(key, numpy.zeros_like(array))
                self.expected[NEXT + key] = array
        if self._state and self._starts_unlike_zeros():
            self._has_reset = True
            self.inputs[RESET] = numpy.array(not before.keys() & self._state.keys())

    def __call__(self, inputs: Arrays) -> Arrays:
        outputs = self._step(inputs)
        if not self._has_reset:
            return outputs
        first = self._step(inputs, is_first=True)
        return {
            name: F.where(F.broadcast_to(inputs[RESET], later.shape), first[name], later).array
            for name, later in outputs.items()
        }

    def frozen_attributes(self, traced: Trace) -> list[str]:
        """The attributes, other than weights and saved statistics, that the file holds."""
        constants = {id(value.array) for value in traced.constants}
        return [
            attribute.key
            for _, attribute in _attributes(self._call)
            if attribute.key not in attribute.link._persistent
            and constants.intersection(map(id, attribute.arrays.values()))
        ]

    def _find_state(self, before: dict[str, _Attribute]) -> dict[str, _Attribute]:
        """The attributes that one call writes, and the next reads and writes again."""
        written = _written(before, dict(_attributes(self._call)))
        if not written:
            return {}
        read = {id(value.array) for value in trace(self._call.run, self.inputs).constants}
        rewritten = _written(written, dict(_attributes(self._call)))
        return {
            name: attribute
            for name, attribute in written.items()
            if name in rewritten and read.intersection(map(id, attribute.arrays.values()))
        }

    def _starts_unlike_zeros(self) -> bool:
        """A StatefulGRU without a state skips some biases, so no state stands for its start."""
        zeros = {
            key: numpy.zeros_like(array)
            for attribute in self._state.values()
            for key, array in attribute.arrays.items()
        }
        inputs = {**self.inputs, **zeros}
        try:
            first = run(lambda arrays: self._step(arrays, is_first=True), _copies(inputs))
        except ModelFailed:  # This model is never without a state.
            return False
        return disagreement(run(self._step, _copies(inputs)), first) is not None

    def _step(self, inputs: Arrays, is_first: bool = False) -> Arrays:
        for name, (link, key, content, _) in self._state.items():
            state = map_tensors(lambda leaf, tensor: like(tensor, inputs[leaf]), content, name)
            setattr(link, key, None if is_first else state)
        outputs = self._call.run(inputs, self._as_variables)
        for name, attribute in self._state.items():
            outputs.update(arrays_in(getattr(attribute.link, attribute.key), NEXT + name))
        return outputs


def _attributes(call: Call) -> Iterator[tuple[str, _Attribute]]:
    """Those that hold arrays, other than the parameters."""
    for path, link in call.links.items():
        for key, value in vars(link).items():
            name = "_".join(["state", *filter(None, path.split("/")), key])
            if not isinstance(value, chainer.Parameter) and (arrays := arrays_in(value, name)):
                content = map_tensors(lambda _, tensor: tensor, value, name)
                yield name, _Attribute(link, key, content, arrays)


def _written(before: dict[str, _Attribute], after: dict[str, _Attribute]) -> dict[str, _Attribute]:
    def identities(attribute: _Attribute) -> list[int]:
        return [id(array) for array in attribute.arrays.values()]

    return {
        name: attribute
        for name, attribute in after.items()
        if name not in before or identities(before[name]) != identities(attribute)
    }


def _copies(arrays: Arrays) -> Arrays:
    return {name: array.copy() for name, array in arrays.items()}
