"""An updater whose `device` may be assigned."""

from __future__ import annotations

from typing import Any

import chainer
from chainer import training


class StandardUpdater(training.StandardUpdater):
    """Sends each batch to whatever `device` holds by then."""

    device: Any = None  # Hides a read-only property.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.device = self._device

    @property
    def input_device(self) -> Any:
        return None if self.device is None else chainer.get_device(self.device)
