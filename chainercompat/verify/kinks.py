"""Tells a wrong gradient from one that rounding pushed over a kink.

When an input of ReLU is within rounding of 0, or two inputs of max pooling are within rounding of
each other, two correct runs send the gradient different ways. That happens about once in ten
million activations, at random steps. A wrong formula shows at step after step.
"""

from __future__ import annotations

from collections import deque

from chainercompat.verify.differences import Difference

FEWEST_ACTIVATIONS = 20_000  # Before this many have been computed, a kink is too unlikely.
LARGEST_EFFECT = 0.2  # As a share of the whole gradient.
# With this many activations in a step, kinks come in runs, and together move at most this.
CROWDED_STEP, CROWDED_EFFECT = 1_000_000, 5e-3
WINDOW, MOST_IN_WINDOW = 8, 6


class Kinks:
    """Follows the gradients of one model."""

    def __init__(self) -> None:
        self.excused = 0
        self._activations = 0
        self._recent: deque[list[Difference]] = deque(maxlen=WINDOW)

    def judge(self, found: list[Difference], effect: float, activations: int) -> list[Difference]:
        """The differences, of this step or of recent ones, that kinks cannot explain."""
        self._activations += activations
        if found and (self._activations < FEWEST_ACTIVATIONS or not effect <= LARGEST_EFFECT):
            return found
        self.excused += bool(found)
        expected = activations >= CROWDED_STEP and effect <= CROWDED_EFFECT
        self._recent.append([] if expected else found)
        return self._earliest() if sum(map(bool, self._recent)) > MOST_IN_WINDOW else []

    def finish(self) -> list[Difference]:
        """A run too short to fill the window is excused only if some step agreed."""
        return self._earliest() if all(self._recent) else []

    def _earliest(self) -> list[Difference]:
        earliest = next(filter(None, self._recent), [])
        self._recent.clear()
        return earliest
