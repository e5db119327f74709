"""The signatures that built-in links had until Chainer 5, for code that reads them."""

from __future__ import annotations

from types import MethodType
from typing import Any

import chainer


def inspectable(callee: Any) -> Any:
    """For a built-in link or its `__call__`, the `forward` that names the arguments."""
    link = callee.__self__ if isinstance(callee, MethodType) else callee
    if not isinstance(link, chainer.Link) or callee not in (link, link.__call__):
        return callee
    is_built_in = link.__call__.__module__.partition(".")[0] in ("chainer", "chainercompat")
    return getattr(link, "forward", callee) if is_built_in else callee
