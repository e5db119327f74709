"""The `eps` that old releases let into a running variance."""

from __future__ import annotations

from typing import Any


def accumulate_eps(running_var: Any, x: Any, eps: float, decay: float) -> None:
    """After a step on the batch `x`, add what an average of `var + eps` would have more."""
    per_channel = x.size // running_var.size
    running_var += (1 - decay) * eps * per_channel / max(per_channel - 1, 1)
