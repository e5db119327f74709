"""Names the known change in Chainer that most likely explains a difference."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from chainercompat.migration.model import Finding
from chainercompat.verify.locating import Onset

_MODE = (
    "`train=` and `test=` were removed in 2.0, and the call now follows `chainer.config.train`; "
    "wrap it in `using_config('train', ..)` with the value that v1 used"
)
_EVALUATOR = (
    "from 2.0 `Evaluator` turns `chainer.config.train` off, while v1 stayed in training mode "
    "unless the call said otherwise"
)
_STATISTICS = (
    "batch normalisation's `avg_var` starts at 1 from 5.0 (0 in v1) and leaves out `eps` from 4.0; "
    "use `chainercompat.v1.BatchNormalization`"
)
_SLOTS = "`use_cudnn` was removed in 2.0, so positional arguments slide into other slots"
_MERE_RENAME = "data-to-array"
_SHUFFLE = "iterators shuffle differently from 5.0; use `chainercompat.v1.SerialIterator`"
ORDER = "`params()`, `links()` and `children()` followed registration in v1, and are now sorted"
ORDERED_LOOP = re.compile(r"\bin .*\.(?:(?:named)?(?:params|links|children)\(\)|parameters\b)")
AGREED_ONCE = (
    "the two agreed under another `PYTHONHASHSEED`, so a set may decide an order: "
    "`_children` and `_params` were lists in v1"
)
_VOLATILE = "`volatile` has no effect from 2.0; use `chainer.no_backprop_mode()` round the uses"

# A function or a link that gives another result from the same inputs.
_OF_CALL = {
    r"dropout|zoneout|n_step_.*|NStep.*|.*Zoneout.*|InceptionBN": _MODE,
    r".*cross_entropy|.*softmax|.*convolution_.*|.*pooling_.*|fixed_batch_normalization": _SLOTS,
    r"__len__": "`len(variable)` was the number of elements in v1, and is now the first axis",
    r"split_axis": "`split_axis` into one piece gives a tuple from 2.0; pass `force_tuple=False`",
    r"matmul|__r?matmul__": "`matmul` read a vector as a column in v1, and follows NumPy from 3.0",
    r"LayerNormalization": "layer normalisation divides by `sqrt(var + eps)` from 3.0",
    r"next|__next__": _SHUFFLE,
}
# Otherwise: a kind of difference, and what the program has to contain for the change to reach it.
_IN_PROGRAM = (
    ("inputs", r"(Serial|Multiprocess)Iterator", _SHUFFLE),
    (
        "inputs",
        r"(?<![.\w])random\.(shuffle|choice|randint|randrange|sample)\(",
        "the `random` module picks and shuffles differently on Python 2 and 3",
    ),
    (
        "inputs",
        r"\.(iter)?(items|keys|values)\(\)",
        "if the original is Python 2, a loop over a dict ran in another order there; "
        "`chainercompat.py2.ordered(d)` gives that order",
    ),
    ("gradients|printed", r"\.volatile\s*=(?!=|.*\b(False|OFF|off)\b)", _VOLATILE),
    ("gradients", r"\bleaky_relu\b", "`leaky_relu`'s gradient at exactly 0 was 1 in v1"),
    (
        "gradients",
        r"\bF\.(clip|elu|normalize)\(",
        "the gradients of `clip`, `elu` and `normalize` changed",
    ),
    (
        "gradients",
        r"BatchNormalization",
        "test-mode batch normalisation left `eps` out of its gradient until 3.0",
    ),
    ("weights", r"\bupdate_one", "an optimizer's own `update_one_cpu` is not called from 2.0"),
    (
        "weights",
        r"\bload_(npz|hdf5)\b",
        "Adam reads a `t` for each parameter, which v1's files lack",
    ),
    (
        "weights",
        r"WeightDecay|Lasso",
        "`update(lossfun)` clears gradients from 2.0, so parameters may share one and be decayed "
        "twice; call `use_cleargrads(False)`",
    ),
    (
        "weights",
        r"\.setup\((?s:.*)\.setup\(",
        "two optimizers on one link share their state from 2.0",
    ),
    ("printed", r"\binvoke_before_training\b", "`invoke_before_training` is ignored from 2.0"),
)


def likely_cause(onset: Onset, statement: str, program: str, findings: Sequence[Finding]) -> str:
    """`statement` is the original's at the onset, `findings` are its own, `program` all source."""
    if onset.what == "unregistered":
        return f"`{onset.name}` is assigned outside `init_scope()`, so it is not trained or saved"
    if onset.what == "statistics":
        return _STATISTICS
    if onset.what == "initial" and (cause := _of_initial(onset, statement, program)):
        return cause
    if onset.what == "call" and (cause := _of_call(onset, statement)):
        return cause
    for kinds, sign, cause in _IN_PROGRAM:
        if re.fullmatch(kinds, onset.what) and re.search(sign, program):
            return cause
    suspects = (finding for finding in findings if finding.rule != _MERE_RENAME)
    return next((f"{finding.rule}: {finding.message}" for finding in suspects), "")


def _of_initial(onset: Onset, statement: str, program: str) -> str:
    ours, theirs = onset.arrays
    if "ND" in onset.link_type and not (ours and theirs):
        return "the N-dimensional convolutions always have a bias from 2.0; pass `nobias=True`"
    if not theirs and "FunctionSet" in program:
        return "assigning a link to a `FunctionSet` registered it; a `Chain` needs `init_scope()`"
    if ours and theirs and re.search(r"upward/b$", onset.name):
        return "LSTM's forget bias starts at 1 from 2.0 (0 in v1); pass `forget_bias_init=0`"
    if not (ours and theirs) or ours.shape != theirs.shape:
        return _slid(statement)
    factor = theirs.norm / ours.norm if ours.norm else 0
    scaled = [value * factor for value in ours.sketch]
    if factor and math.dist(scaled, theirs.sketch) < 1e-3 * theirs.norm:
        fact = f"the weights are {factor:.4g} times the original's"
        if "Glorot" in program and "wscale" not in statement:
            return f"{fact}; Glorot initializers count the kernel in `fan_out` from 2.0"
        return f"{fact}; `wscale=w` scaled by the square root, so it is `LeCunNormal(sqrt(w))`"
    if ORDERED_LOOP.search(program):
        return ORDER
    if "Orthogonal" in program:
        return "`Orthogonal` draws other weights from 6.0"
    if "linalg.svd" in program:
        return "the signs of the vectors from `linalg.svd` depend on NumPy's LAPACK"
    if re.search(r"\bbias\s*=", statement):
        return "`bias=b` was removed in 2.0; it is `initial_bias=b`"
    return "the link draws other random numbers, or is given another initializer"


def _slid(statement: str) -> str:
    sliding = "`wscale` and `bias` were removed in 2.0, so positional arguments slide"
    return sliding if re.search(r"Linear|onvolution", statement) else ""


def _of_call(onset: Onset, statement: str) -> str:
    is_normalisation = "BatchNorm" in onset.name
    cause = next((text for names, text in _OF_CALL.items() if re.fullmatch(names, onset.name)), "")
    if cause == _MODE or is_normalisation:
        has_flag = re.search(r"\b(train|test|True|False)\b", statement)
        if not onset.training:
            return (
                _STATISTICS if is_normalisation and has_flag else _MODE if has_flag else _EVALUATOR
            )
        return _MODE
    return cause
