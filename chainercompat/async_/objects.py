"""Shares whatever an agent is made of: links, optimizers, synchronized values, tuples of them."""

from __future__ import annotations

from multiprocessing.sharedctypes import SynchronizedBase
from typing import Any

import chainer

from chainercompat.async_.params import set_shared_params, share_params_as_shared_arrays
from chainercompat.async_.states import set_shared_states, share_states_as_shared_arrays


def as_shared_objects(obj: Any) -> Any:
    """Share `obj`, and return what `synchronize_to_shared_objects` needs to join it."""
    if isinstance(obj, tuple):
        return tuple(map(as_shared_objects, obj))
    if isinstance(obj, chainer.Link):
        return share_params_as_shared_arrays(obj)
    if isinstance(obj, chainer.Optimizer):
        return share_states_as_shared_arrays(obj)
    _require_synchronized(obj)
    return obj


def synchronize_to_shared_objects(obj: Any, shared_memory: Any) -> Any:
    """Attach `obj` to `shared_memory` and return it. A synchronized value is replaced instead."""
    if isinstance(obj, tuple):
        if len(obj) != len(shared_memory):
            raise ValueError(f"got {len(obj)} objects for {len(shared_memory)} shared ones")
        return tuple(map(synchronize_to_shared_objects, obj, shared_memory))
    if isinstance(obj, chainer.Link):
        set_shared_params(obj, shared_memory)
    elif isinstance(obj, chainer.Optimizer):
        set_shared_states(obj, shared_memory)
    else:
        _require_synchronized(obj)
        return shared_memory
    return obj


def _require_synchronized(obj: Any) -> None:
    if not isinstance(obj, SynchronizedBase):
        raise ValueError(
            f"cannot share a {type(obj).__name__}: only a link, an optimizer, "
            "a multiprocessing.Value or Array, or a tuple of them"
        )
