"""Which gradient differences are put down to rounding at a kink."""

import pytest

from chainercompat.verify.kinks import Kinks


def first_real(steps, effect, activations):
    """`steps` has an x for each step whose gradient differs."""
    kinks = Kinks()
    for step, mark in enumerate(steps, 1):
        if real := kinks.judge([step] * (mark == "x"), effect, activations):
            return real[0]
    return next(iter(kinks.finish()), None)


@pytest.mark.parametrize(
    ("steps", "effect", "activations", "expected"),
    [
        ("..x.....x.x.", 0.01, 50_000, None),
        ("...xxxxxxxx.", 0.01, 50_000, 4),
        ("xxx", 0.01, 50_000, 1),
        ("..x.", 0.5, 50_000, 3),
        ("..x.", 0.01, 100, 3),
        ("xxxxxxxxxx", 0.001, 5_000_000, None),
        ("xxxxxxxxxx", 0.1, 5_000_000, 1),
    ],
)
def test_first_real_difference(steps, effect, activations, expected):
    assert first_real(steps, effect, activations) == expected
