"""Walking a link in one order on every Chainer."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import chainer


def namedpersistent(link: chainer.Link) -> Iterator[tuple[str, Any]]:
    """`(path, value)` for each persistent value of `link` and of the links below it."""
    for path, owner, name in persistent_slots(link):
        yield path, getattr(owner, name)


def persistent_slots(
    link: chainer.Link, prefix: str = ""
) -> Iterator[tuple[str, chainer.Link, str]]:
    """The path, the link and the attribute name of each persistent value."""
    for name in sorted(link._persistent):
        yield f"{prefix}/{name}", link, name
    if isinstance(link, chainer.ChainList):
        for index, child in enumerate(link._children):
            yield from persistent_slots(child, f"{prefix}/{index}")
    elif isinstance(link, chainer.Chain):
        for name in sorted(link._children):
            yield from persistent_slots(getattr(link, name), f"{prefix}/{name}")
