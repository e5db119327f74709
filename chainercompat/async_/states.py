"""Shares an optimizer's state, whether it keeps that itself (v1) or in update rules (later)."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import chainer

from chainercompat.async_ import slots
from chainercompat.async_.memory import Handle
from chainercompat.async_.params import require_initialized
from chainercompat.async_.pinning import Pinned
from chainercompat.async_.slots import Slot
from chainercompat.shims.update_rules import ensure_initialized_update_rule


class SharedStates(dict[str, dict[str, Handle]]):
    """The shared arrays by parameter path and state name, with the counts of steps beside them."""

    steps: dict[str, Handle]


def share_states_as_shared_arrays(optimizer: chainer.Optimizer) -> SharedStates:
    """Move the optimizer's state to shared memory, unless it is there, and return it."""
    shared = _extract(optimizer, keep_shared=True)
    set_shared_states(optimizer, shared)
    return shared


def extract_states_as_shared_arrays(optimizer: chainer.Optimizer) -> SharedStates:
    """Copy the optimizer's state to new shared memory, which the optimizer itself does not use."""
    return _extract(optimizer, keep_shared=False)


def set_shared_states(a: chainer.Optimizer, b: Mapping[str, Mapping[str, Handle]]) -> None:
    """Make the optimizer `a` use the shared state `b` in place of its own."""
    found = slots.shareable(_state_slots(_states(a)))
    handles = {f"{path}/{name}": b[path][name] for path in b for name in b[path]}
    if isinstance(b, SharedStates):
        found += _step_slots(a)
        handles.update(b.steps)
    slots.attach(found, handles)


def _extract(optimizer: chainer.Optimizer, *, keep_shared: bool) -> SharedStates:
    states = _states(optimizer)
    arrays, steps = slots.shareable(_state_slots(states)), _step_slots(optimizer)
    handles = slots.extract(arrays + steps, keep_shared=keep_shared)
    shared = SharedStates({path: {} for path in states})
    for slot in arrays:
        shared[slot.path.removesuffix(f"/{slot.name}")][slot.name] = handles[slot.path]
    shared.steps = {slot.path: handles[slot.path] for slot in steps}
    return shared


def _states(optimizer: chainer.Optimizer) -> dict[str, dict[str, Any]]:
    """The state of each parameter, created if need be, and safe from updates that rebind it."""
    if not isinstance(optimizer, chainer.Optimizer):
        raise TypeError(f"expected an optimizer, not {type(optimizer).__name__}")
    if getattr(optimizer, "target", None) is None:
        raise ValueError("the optimizer has no state to share yet: call its setup(link) first")
    require_initialized(optimizer.target)
    if hasattr(optimizer, "_states"):
        optimizer.prepare()
        optimizer._states = {path: Pinned(state) for path, state in optimizer._states.items()}
        return optimizer._states
    ruled = _ruled_params(optimizer)
    for param in ruled.values():
        ensure_initialized_update_rule(param)
        param.update_rule._state = Pinned(param.update_rule.state)
    return {path: param.update_rule.state for path, param in ruled.items()}


def _ruled_params(optimizer: chainer.Optimizer) -> dict[str, chainer.Variable]:
    if hasattr(optimizer, "_states"):
        return {}
    return {path: param for path, param in optimizer.target.namedparams() if param.update_rule}


def _state_slots(states: dict[str, dict[str, Any]]) -> list[Slot]:
    return [Slot(f"{path}/{name}", state, name) for path, state in states.items() for name in state]


def _step_slots(optimizer: chainer.Optimizer) -> list[Slot]:
    rules = {path: param.update_rule for path, param in _ruled_params(optimizer).items()}
    counters = {"the optimizer": optimizer, **rules}
    return [Slot(f"t of {name}", vars(counter), "t") for name, counter in counters.items()]
