"""Where environments and compiled code are kept. `run` asks on every start, so this stays light."""

import os
from pathlib import Path

from platformdirs import user_cache_path

CACHE_VARIABLE = "CHAINERCOMPAT_CACHE_DIR"


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("chainercompat")).absolute()
