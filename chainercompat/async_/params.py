"""Shares the parameters and persistent values of a link. Gradients stay private."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import chainer

from chainercompat.async_ import slots
from chainercompat.async_.memory import Handle
from chainercompat.async_.pinning import Pinned
from chainercompat.async_.slots import Slot
from chainercompat.shims.links import persistent_slots
from chainercompat.shims.values import ARRAYS
from chainercompat.shims.version import ON_V1


def share_params_as_shared_arrays(link: chainer.Link) -> dict[str, Handle]:
    """Move the link's values to shared memory, unless they are there. Returns them by path."""
    found = slots.shareable(_slots_to_share(link))
    handles = slots.extract(found, keep_shared=True)
    slots.attach(found, handles)
    return handles


def extract_params_as_shared_arrays(link: chainer.Link) -> dict[str, Handle]:
    """Copy the link's values to new shared memory, which the link itself does not use."""
    return slots.extract(slots.shareable(_slots_to_share(link)), keep_shared=False)


def set_shared_params(a: chainer.Link, b: Mapping[str, Handle]) -> None:
    """Make the link `a` use the shared arrays `b` in place of its own values."""
    slots.attach(slots.shareable(_slots_to_share(a)), b)


def make_params_not_shared(a: chainer.Link) -> None:
    """Give the link `a` private copies of its parameters and persistent values."""
    if not ON_V1:
        for param in a.params():
            # After `Link.copy`, two parameters have one such list, and assigning changes both.
            param._data = list(param._data)
    persistents = (Slot(path, vars(owner), name) for path, owner, name in persistent_slots(a))
    found = (*(Slot(*named) for named in a.namedparams()), *persistents)
    slots.detach([slot for slot in found if isinstance(slot.value, ARRAYS)])


def assert_params_not_shared(a: chainer.Link, b: chainer.Link) -> None:
    """Raise AssertionError if a parameter of `a` has the memory of its namesake in `b`."""
    others = dict(b.namedparams())
    for path, param in a.namedparams():
        if param.data is not None and _overlap(param.data, others[path].data):
            raise AssertionError(f"the two links share {path}")


def _overlap(a: Any, b: Any) -> bool:
    xp = chainer.cuda.get_array_module(a)
    return xp is chainer.cuda.get_array_module(b) and xp.shares_memory(a, b)


def require_initialized(link: chainer.Link) -> None:
    if not isinstance(link, chainer.Link):
        raise TypeError(f"expected a link, not {type(link).__name__}")
    lazy = [path for path, param in link.namedparams() if param.data is None]
    if ON_V1:
        for path, part in link.namedlinks():
            lazy += (f"{path.rstrip('/')}/{name}" for name in part._uninitialized_params)
    if lazy:
        raise ValueError(
            f"cannot share the uninitialized {', '.join(sorted(lazy))}: "
            "call the model once, or give each link its input size"
        )


def _slots_to_share(link: chainer.Link) -> list[Slot]:
    require_initialized(link)
    found = [Slot(path, param) for path, param in link.namedparams()]
    for path, owner, name in persistent_slots(link):
        if not isinstance(vars(owner), Pinned):
            # `copyparams` and `serialize` assign to the `__dict__` itself.
            owner.__dict__ = Pinned(vars(owner))
        found.append(Slot(path, vars(owner), name))
    return found
