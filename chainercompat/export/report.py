"""What was exported, and how it is told. The command imports this, so it needs no Chainer."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

BATCH = "batch"
#: The output `NEXT + name` is the next value of the input `name`.
NEXT = "next_"
#: An input that is true on the first step of a model for which zeros are not the initial state.
RESET = "reset_state"


class Port(NamedTuple):
    """An input or an output of the file."""

    name: str
    dtype: str
    shape: list[Any]  # Each size is a number, "batch", or None if it grows with the batch.

    def __str__(self) -> str:
        sizes = ", ".join("?" if size is None else str(size) for size in self.shape)
        return f"{self.name}: {self.dtype} ({sizes})"


@dataclass
class Report:
    inputs: list[Port]
    outputs: list[Port]
    #: Between onnxruntime and Chainer, over all outputs and all checks.
    largest_difference: float
    checked_on: list[str]
    notes: list[str]

    def lines(self, file: str) -> list[str]:
        feeds = ", ".join(
            f"{port.name!r}: {_variable_for(port, index)}" for index, port in enumerate(self.inputs)
        )
        return [
            *(f"Input   {port}" for port in self.inputs),
            *(f"Output  {port}" for port in self.outputs),
            f"Largest difference from Chainer: {self.largest_difference:.1e}, "
            f"on {', '.join(self.checked_on[:-1])} and {self.checked_on[-1]}.",
            *self._state_notes(),
            *self.notes,
            "",
            "    import onnxruntime",
            f"    session = onnxruntime.InferenceSession({file!r})",
            f"    outputs = session.run(None, {{{feeds}}})",
        ]

    def _state_notes(self) -> list[str]:
        names = {port.name for port in (*self.inputs, *self.outputs)}
        if not any(NEXT + port.name in names for port in self.inputs):
            return []
        start = f"zeros and {RESET}=True" if RESET in names else "zeros"
        return [
            f"The file is one step. Feed each {NEXT}state output to its state input at the next "
            f"step. For a link without a state yet, pass {start}."
        ]


def _variable_for(port: Port, index: int) -> str:
    return port.name if port.name.isidentifier() else f"input_{index}"
