"""The places in a link or an optimizer that hold a value, and moving the values in and out."""

from __future__ import annotations

import numbers
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy

from chainercompat.async_ import pinning
from chainercompat.async_.memory import Handle, Layout, copy_to_block, handle_at, handle_of, view_of
from chainercompat.shims.values import ARRAYS


class Slot(NamedTuple):
    path: str
    owner: Any
    """A parameter, or the dict that holds the value."""
    name: str = "data"

    @property
    def value(self) -> Any:
        return self.owner[self.name] if isinstance(self.owner, dict) else self.owner.data

    def bind(self, value: Any) -> None:
        if isinstance(self.owner, dict):
            dict.__setitem__(self.owner, self.name, value)
        else:
            self.owner.data = value

    @property
    def memory(self) -> Hashable:
        """Equal for tied slots: those that hold one array, or a transposed or reshaped view."""
        value = self.value
        if not isinstance(value, ARRAYS):
            return id(self.owner), self.name
        if value.flags.forc and value.size:
            address = value.ctypes.data if isinstance(value, numpy.ndarray) else value.data.ptr
            return address, value.size, value.dtype
        return id(value)


def shareable(slots: Iterable[Slot]) -> list[Slot]:
    """The slots that hold numbers. An array on a GPU is an error; text and the like, a warning."""
    found = []
    for slot in slots:
        value = slot.value
        if isinstance(value, (numbers.Number, numpy.generic, numpy.ndarray)):
            if numpy.asarray(value).dtype.kind in "biufc":
                found.append(slot)
                continue
        elif hasattr(value, "shape") and hasattr(value, "device"):
            raise ValueError(f"{slot.path} is on {value.device}: call to_cpu() before sharing")
        message = f"{slot.path} is a {type(value).__name__}, so each process keeps its own"
        warnings.warn(message, stacklevel=4)
    return found


def extract(slots: Sequence[Slot], *, keep_shared: bool) -> dict[str, Handle]:
    """A handle for each slot, to a new copy of its value or else to the memory that it shares."""
    _refuse_partial_overlap(slots)
    handles = {slot.path: handle_of(slot.value) if keep_shared else None for slot in slots}
    private = [slot for slot in slots if handles[slot.path] is None]
    arrays = {slot.memory: numpy.asarray(slot.value) for slot in private}
    places = dict(zip(arrays, copy_to_block(list(arrays.values()))))
    for slot in private:
        handles[slot.path] = handle_at(*places[slot.memory], Layout.of(slot.value))
    return handles


def attach(slots: Sequence[Slot], handles: Mapping[str, Handle]) -> None:
    """Make each slot a view of its handle. If any does not fit, none is changed."""
    paths = {slot.path for slot in slots}
    if paths != handles.keys():
        raise ValueError(
            f"the shared arrays are of another model: they lack {sorted(paths - handles.keys())} "
            f"and have no place for {sorted(handles.keys() - paths)}"
        )
    views = [_fitting_view(slot, handles[slot.path]) for slot in slots]
    tied: dict[Hashable, tuple[Slot, Any]] = {}
    for slot, view in zip(slots, views):
        first, first_view = tied.setdefault(slot.memory, (slot, view))
        if first_view.ctypes.data != view.ctypes.data:
            raise ValueError(f"{first.path} and {slot.path} are tied, but their shared arrays not")
    pinning.install()
    # Slots that held one array object get one again, so that `deepcopy` keeps them tied.
    distinct: dict[Hashable, Any] = {}
    for slot, view in zip(slots, views):
        slot.bind(distinct.setdefault((view.ctypes.data, view.shape, view.strides), view))


def detach(slots: Sequence[Slot]) -> None:
    """Give the slots private copies, tied as they are now."""
    flat: dict[Hashable, Any] = {}
    copies: dict[int, Any] = {}
    values = [slot.value for slot in slots]
    for slot, value in zip(slots, values):
        layout = getattr(handle_of(value), "layout", None) or Layout.of(value)
        if slot.memory not in flat:
            flat[slot.memory] = value.flatten(layout.order)
        copy = flat[slot.memory].reshape(layout.shape, order=layout.order)
        copies[id(value)] = layout.scalar_type(copy) if layout.scalar_type else copy
    for slot, value in zip(slots, values):
        slot.bind(copies[id(value)])


def _fitting_view(slot: Slot, handle: Handle) -> Any:
    own = Layout.of(slot.value)
    shared = getattr(handle, "layout", None)
    if shared is None:  # A plain RawArray knows only its length and type.
        flat = numpy.ctypeslib.as_array(handle)
        shape = own.shape if flat.size == numpy.size(slot.value) else flat.shape
        shared = Layout(flat.dtype, shape, "C", None)
    # A Python number has no dtype of its own: a 0 may have become a 0.5 before it was shared.
    fits = shared.dtype == own.dtype or own.scalar_type in (int, float)
    if not fits or shared.shape != own.shape:
        raise ValueError(
            f"{slot.path} is {own.dtype} of shape {own.shape}, "
            f"but the shared array is {shared.dtype} of shape {shared.shape}"
        )
    return view_of(handle, shared)


def _refuse_partial_overlap(slots: Sequence[Slot]) -> None:
    by_base: dict[int, list[Slot]] = {}
    for slot in slots:
        if isinstance(value := slot.value, numpy.ndarray):
            others = by_base.setdefault(id(value if value.base is None else value.base), [])
            for other in others:
                if other.memory != slot.memory and numpy.shares_memory(other.value, value):
                    raise ValueError(f"{other.path} and {slot.path} overlap in part: cannot share")
            others.append(slot)
