"""How a rule's change shows in `verify`, when a port has missed it."""

from __future__ import annotations

from typing import Literal, NamedTuple

SymptomKind = Literal[
    "parameters",  # A parameter has another shape, or only one side has it.
    "scale",  # A parameter's initial value is a multiple of the original's.
    "initial",  # It differs in any other way.
    "statistics",  # A link's running statistics start elsewhere.
    "inputs",  # A link is given other data.
    "call",  # A call gives another result from the same inputs.
    "gradients",
    "weights",  # The update differs, though the gradients agree.
    "printed",
]


class Symptom(NamedTuple):
    kind: SymptomKind
    cause: str  # What changed, and what the port should do.
    within: tuple[str, ...]  # Globs for the function, link class or parameter. Empty means any.
    training: bool | None  # The mode that the port is in at a call, if that matters.
    arises_at_finding: bool  # The line at fault is the finding's, not the one where it shows.
    changed_in: tuple[int, ...] = ()  # The releases of Chainer that brought it; none for a library.
