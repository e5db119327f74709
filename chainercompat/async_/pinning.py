"""Keeps shared values in shared memory where Chainer would assign a new array or number.

The hooks are installed when something is first shared, and act only on what is shared.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from multiprocessing.context import get_spawning_popen
from multiprocessing.reduction import ForkingPickler
from typing import Any

import chainer
import numpy

from chainercompat import v1
from chainercompat.async_.memory import Handle, Layout, handle_of, view_of
from chainercompat.shims.version import ON_V1


class Pinned(dict[str, Any]):
    """A dict in which assigning to a shared array writes into it."""

    def __setitem__(self, name: str, value: Any) -> None:
        current = self.get(name)
        if current is not value or current is None:
            _assign(self, name, value)

    def __reduce__(self) -> Any:
        return Pinned if get_spawning_popen() else dict, (), None, None, iter(self.items())


def _assign(members: dict[str, Any], name: str, value: Any) -> None:
    current = members.get(name)
    if handle_of(current) is None:
        dict.__setitem__(members, name, value)
    elif current is not value:
        numpy.copyto(members[name], value)


class _StepCount:
    """The `t` of an optimizer or an update rule: an int to its users, even when it is shared."""

    def __get__(self, owner: Any, kind: type) -> Any:
        steps = 0 if owner is None else owner.__dict__.get("t", 0)
        return int(steps) if type(steps) is numpy.ndarray else steps

    def __set__(self, owner: Any, steps: int) -> None:
        _assign(owner.__dict__, "t", steps)


@functools.cache
def install() -> None:
    chainer.Link.__setattr__ = _keeping_persistents(chainer.Link.__setattr__)
    chainer.Optimizer.t = _StepCount()
    old_style = chainer.GradientMethod if ON_V1 else v1.GradientMethod
    old_style.update_one = _keeping_param(old_style.update_one)
    if not ON_V1:
        chainer.UpdateRule.t = _StepCount()
        chainer.UpdateRule.update = _keeping_param(chainer.UpdateRule.update)
    ForkingPickler.register(numpy.ndarray, _reduce_array)


def _keeping_persistents(set_attribute: Callable[..., None]) -> Callable[..., None]:
    def __setattr__(link: chainer.Link, name: str, value: Any) -> None:
        if handle_of(link.__dict__.get(name)) is not None and name in link._persistent:
            _assign(link.__dict__, name, value)
        else:
            set_attribute(link, name, value)

    return __setattr__


def _keeping_param(update: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(update)
    def update_in_place(rule: Any, param: chainer.Variable, *state: Any) -> None:
        shared = param.data
        if handle_of(shared) is None:
            return update(rule, param, *state)
        master = getattr(rule, "_fp32_param", None)
        if master is not None:
            # Under `use_fp32_update` the step starts from this copy: bring in the others' steps.
            numpy.copyto(master.data, shared, where=master.data.astype(shared.dtype) != shared)
        update(rule, param, *state)
        if param.data is not shared:
            shared[...] = param.data
            param.data = shared
        return None

    return update_in_place


def _reduce_array(array: Any) -> Any:
    """A shared array among the arguments of a new process is shared there too."""
    handle = handle_of(array)
    if handle is not None and get_spawning_popen():
        return _shared_view, (handle, Layout.of(array))
    return array.__reduce__()


def _shared_view(handle: Handle, layout: Layout) -> Any:
    install()
    return view_of(handle, layout)
