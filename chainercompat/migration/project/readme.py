"""Finds the Chainer v1 releases that a project's README names."""

from __future__ import annotations

import re
from pathlib import Path

_RELEASE = re.compile(
    rb"chainer(?:\]\(\S*\))?[\s:(=>*`]{0,6}(?:v|ver\.? ?|version )?1\.(\d+)", re.I
)


def named_minor_versions(root: Path) -> list[int]:
    """10 for `Chainer 1.10.0+` or `chainer >= v1.10`."""
    paths = (path for path in root.glob("[Rr][Ee][Aa][Dd][Mm][Ee]*") if path.is_file())
    return [int(minor) for path in paths for minor in _RELEASE.findall(path.read_bytes())]
