"""Makes the other side take the original's branch where only rounding would send it another way.

When an input of ReLU is within rounding of 0, or two inputs of max pooling are within rounding of
each other, two correct runs send the gradient different ways. No gradient is excused for that.
The other side takes the original's value of such an input instead, and the gradients must agree.
"""

from __future__ import absolute_import, division

import re

import numpy

# Which of the values that agree are taken over.
SIGNS, VALUES = "signs", "values"

_KINK_AT_ZERO = frozenset(["Absolute", "CReLU", "ELU", "LeakyReLU", "RReLU", "ReLU", "Sign"])
_KINK_ELSEWHERE = re.compile(
    "ArgMax|ArgMin|Ceil|Clip|Contrastive|Floor|HardSigmoid|Hinge|Max|MeanAbsolute|Min"
    "|PReLU|ROI|Round|Triplet"
)
_SAMPLE = 512
# Rounding is this share of the value itself, and this share of how far the values lie apart.
_OF_VALUE, _OF_SPREAD = 1e-5, 1e-4
_LEAST_AGREEING = 0.99


def alignment_of(function):
    """How the inputs of a Function are aligned, or None if it is smooth."""
    cls = type(getattr(function, "_function", None) or function)  # Within an adapter.
    if not cls.__module__.startswith(("chainer.", "chainercompat.")):
        return VALUES  # The user's own may branch anywhere.
    if cls.__name__ in _KINK_AT_ZERO:
        return SIGNS
    return VALUES if _KINK_ELSEWHERE.match(cls.__name__) else None


def follow(ours, theirs, alignment):
    """Aligns our arrays with theirs. Returns how many values changed sign, or None for a stranger.

    A port may say `maximum(x, zeros)` for `relu(x)`, so only the first input has to match.
    """
    crossings = None
    for array, target in zip(ours, theirs):
        close = _within_rounding(array, target)
        if close is None:
            break
        crossing = close & (numpy.sign(array) != numpy.sign(target))
        crossings = (crossings or 0) + int(numpy.count_nonzero(crossing))
        if array.flags.writeable:
            numpy.copyto(array, target, "same_kind", crossing if alignment == SIGNS else close)
    return crossings


def _within_rounding(array, target):
    """Where the two agree, or None unless that is nearly everywhere."""
    if array.shape != target.shape or not array.size:
        return None
    stride = max(1, array.size // _SAMPLE) | 1
    with numpy.errstate(all="ignore"):
        sample = target.flat[::stride].astype("d")
        deviations = abs(sample - numpy.median(sample))
        deviations = deviations[deviations > 0]
        # A median, so that a mask of -1e9 does not make every other value look like rounding.
        spread = numpy.percentile(deviations, 25) * 2 if deviations.size else 0
        coarseness = 100 if array.dtype == numpy.float16 else 1
        for first, second in ((array.flat[::stride], sample), (array, target)):
            allowed = coarseness * (_OF_VALUE * abs(second) + _OF_SPREAD * spread) + 1e-7
            close = numpy.asarray((abs(first - second) <= allowed) | (first == second))
            if close.mean() < _LEAST_AGREEING:
                return None
    return close
