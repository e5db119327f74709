"""A pickled optimizer of the user's own class, which now derives from a stock optimizer."""

from __future__ import annotations

from typing import Any

import chainer

from chainercompat import v1


def revive_optimizer(optimizer: chainer.Optimizer) -> None:
    """Move the state into update rules. A `v1` optimizer is whole as it was pickled."""
    if isinstance(optimizer, v1.Optimizer):
        return
    saved = dict(vars(optimizer))
    vars(optimizer).clear()
    bases = type(optimizer).__mro__
    stock: Any = next(base for base in bases if base.__module__.startswith("chainer."))
    stock.__init__(optimizer)
    states, hooks = saved.pop("_states", {}), saved.pop("_hooks", {})
    if "target" in saved:
        stock.setup(optimizer, saved["target"])
        for path, param in optimizer.target.namedparams():
            param.update_rule._state, param.update_rule.t = states.get(path), saved["t"]
        for name, hook in hooks.items():
            optimizer.add_hook(hook, name)
    for name, value in {"_use_cleargrads": False, **saved}.items():
        setattr(optimizer, name, value)
