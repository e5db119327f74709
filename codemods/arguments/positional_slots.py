"""Name the positional arguments whose slots mean something else now.

`L.ConvolutionND(3, 1, 2, 2, 1, 0, initializer)` would read the initializer as `nobias`, and
`F.batch_normalization` takes `eps` and the running statistics by keyword only.
"""

from __future__ import annotations

import functools

from chainercompat.migration import api
from chainercompat.migration.rules import Call, File, Fix, Results, Rule

rule = Rule(
    before="y = F.batch_normalization(x, gamma, beta, 1e-3)",
    after="y = F.batch_normalization(x, gamma, beta, eps=1e-3)",
    changed_in=[2, 3, 4, 5, 6, 7],
)

# Other rules take these out, which names the arguments after them.
_REMOVED = frozenset(
    {"use_cudnn", "deterministic", "wscale", "bias", "train", "test", "volatile"}
    | {"invoke_before_training", "trigger"}
)


@rule.calls("chainer.*")
def check(call: Call, file: File) -> Results:
    name = _first_moved(call.name, file.chainer, file.target)
    if name and call.is_positional(name) and len(call.slots) == len(call.node.args):
        yield Fix(call.node, f"`{name}` is no longer in this position", call.rename(name))


@functools.cache
def _first_moved(callee: str, source: int, major: int) -> str | None:
    target = api.release(major)
    old, later = (
        api.release(source).signature(api.release(source).resolve(callee) or callee),
        target.signature(target.resolve(callee) or callee),
    )
    if old is None or later is None or not later.positional:
        return None
    for index, name in enumerate(old.positional):
        is_beyond = index >= len(later.positional)
        has_moved = is_beyond or later.positional[index] != name
        if has_moved and name in _REMOVED:
            return None
        if has_moved and (name in later.keywords or (is_beyond and later.takes_any_keyword)):
            return name
    return None
