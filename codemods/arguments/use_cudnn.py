"""Drop `use_cudnn` and `deterministic`, by keyword or by position.

Chainer 2 moved both into `chainer.config`. They change nothing on a CPU, but a positional one
would slide into the next slot: `softmax_cross_entropy(x, t, False)` now means `normalize=False`.
"""

import ast

from chainercompat.migration import api
from chainercompat.migration.rules import Call, File, Fix, Note, Results, Rule, shim

rule = Rule(
    before="loss = F.softmax_cross_entropy(y, t, use_cudnn, False)",
    after="loss = F.softmax_cross_entropy(y, t, normalize=False)",
    changed_in=[2, 3],
)
rule.symptom(
    "call",
    "`use_cudnn` was removed in 2.0, so positional arguments slide into other slots",
    within="*cross_entropy *softmax *convolution_* *pooling_* fixed_batch_normalization",
    changed_in=[2],
)

_DEFAULTS = {"use_cudnn": True, "deterministic": False}
_SETTINGS = {"use_cudnn": "use_cudnn", "deterministic": "cudnn_deterministic"}
_V1 = api.release(1)
# Function classes have a rule of their own.
_TAKERS = [name for name in _V1.taking(*_DEFAULTS) if "chainer.Function" not in _V1.lineage(name)]


@rule.calls(*_TAKERS, uncertain=True)
def check(call: Call, file: File) -> Results:
    if file.chainer == 2 and "spatial_transformer" not in call.name:
        return  # Only those kept the argument until Chainer 3.
    given = [name for name in _DEFAULTS if name in call]
    is_clear = call.is_certain or (
        file.facts.targets(call.node).issubset(_TAKERS) and not any(map(call.is_positional, given))
    )
    if given and is_clear:
        yield Fix(call.node, f"`{given[0]}` is no longer an argument", *map(call.drop, given))
    elif given or (file.crosses(2) and call.may_hide("use_cudnn") and not _V1.lineage(call.name)):
        message = "`use_cudnn` may reach a function that no longer takes it"
        yield Fix(call.node, message, call.through(shim("call")))
    for name in given:
        node = call[name]
        if not isinstance(node, ast.Constant) or node.value != _DEFAULTS[name]:
            yield Note(f"`{name}=` was dropped. On a GPU, set `chainer.config.{_SETTINGS[name]}`.")
