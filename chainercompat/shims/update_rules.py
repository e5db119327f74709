"""Optimizer state, which Chainer creates only at the first update from v2 on."""

from __future__ import annotations

import chainer
import numpy


def ensure_initialized_update_rule(param: chainer.Variable) -> None:
    """Create the optimizer state of `param` now, unless it exists.

    A v1 optimizer gives a parameter no update rule and makes the state in `setup`: nothing to do.
    """
    if param.data is None:
        raise ValueError(
            f"the parameter {param.name!r} has no shape yet, so it can have no optimizer state: "
            "call its link once, or give the link its input size"
        )
    rule = getattr(param, "update_rule", None)
    if rule is None or rule.state is not None:
        return
    if getattr(rule, "_use_fp32_update", False) and param.dtype == numpy.float16:
        param = chainer.Parameter(param.data.astype(numpy.float32), name=param.name)
    rule._state = {}
    try:
        rule.init_state(param)
    except BaseException:
        rule._state = None
        raise
