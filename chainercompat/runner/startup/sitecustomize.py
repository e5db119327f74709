"""Brings every Python that a program starts under `chainercompat run`. Any Python may load it."""

import os
import sys

_folder = os.path.dirname(__file__)
sys.path[:] = [path for path in sys.path if path != _folder]

# This module hides the installation's own, if there is one.
_this = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = _this

if os.environ.get("CHAINERCOMPAT_RUN_PREFIX") == sys.prefix:
    from chainercompat.runner import process

    process.prepare()
