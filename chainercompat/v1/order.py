"""Walks a link in the order in which its members were registered, as v1 did.

Later Chainer keeps the names in sets, but a link's `__dict__` still has them in the order of
assignment, also after `copy` and `pickle`. A lazy parameter is left out until it has a value.
"""

from __future__ import annotations

import itertools
import posixpath
from collections.abc import Iterator
from typing import Any, TypeVar

import chainer

LinkT = TypeVar("LinkT", bound=chainer.Link)

# The names that `v1.add_uninitialized_param` declared and `v1.add_param` has not filled.
PENDING = "_uninitialized_params"

# The links that remember having been built without an input size, on Chainer 7.
_LAZY_WEIGHTS = ((chainer.links.Linear, "in_size"), (chainer.links.Convolution2D, "in_channels"))

_STOCK_WALKS = {
    getattr(base, walk)
    for base in (chainer.Link, chainer.Chain, chainer.ChainList)
    for walk in ("params", "namedparams", "links", "namedlinks", "children")
}


def registered_params(link: chainer.Link) -> list[str]:
    """v1's `link._params`: the names of the link's own parameters."""
    members = vars(link)
    if not link._params:
        return []
    names = [name for name in members if name in link._params and members[name].data is not None]
    late = _filled_late(link)
    return sorted(names, key=late.__contains__) if late else names


def registered_children(link: chainer.Link) -> list[Any]:
    """v1's `link._children`: the names in a Chain, the links in a ChainList."""
    if isinstance(link._children, list):
        return link._children
    return [name for name in vars(link) if name in link._children]


class _NameList(list[str]):
    """A list that later Chainer can use as its set."""

    def add(self, name: str) -> None:
        if name not in self:
            self.append(name)

    def discard(self, name: str) -> None:
        self[:] = [other for other in self if other != name]


def with_child_list(chain: LinkT) -> LinkT:
    """Make `chain._children` a list again: a name appended twice is walked, and updated, twice."""
    if isinstance(chain._children, set):
        chain._children = _NameList(registered_children(chain))
    return chain


def reorder(link: LinkT, *paths: str) -> LinkT:
    """Put these members in this order among themselves. `'a/W'` is the `W` of the child `a`."""
    for parent, group in itertools.groupby(paths, posixpath.dirname):
        members = vars(getattr(link, parent) if parent else link)
        names = [name for name in map(posixpath.basename, group) if name in members]
        successors = iter(names)
        for name in [next(successors) if name in names else name for name in members]:
            members[name] = members.pop(name)
    return link


def params(link: chainer.Link) -> Iterator[chainer.Parameter]:
    if _overrides(link, "params"):
        yield from (param for param in link.params() if param.data is not None)
        return
    for name in registered_params(link):
        yield getattr(link, name)
    for _, child in _named_children(link):
        yield from params(child)


def namedparams(link: chainer.Link) -> Iterator[tuple[str, chainer.Parameter]]:
    if _overrides(link, "namedparams"):
        yield from (item for item in link.namedparams() if item[1].data is not None)
        return
    for name in registered_params(link):
        yield f"/{name}", getattr(link, name)
    for name, child in _named_children(link):
        for path, param in namedparams(child):
            yield f"/{name}{path}", param


def children(link: chainer.Link) -> Iterator[chainer.Link]:
    if _overrides(link, "children"):
        return link.children()
    return (child for _, child in _named_children(link))


def links(link: chainer.Link, skipself: bool = False) -> Iterator[chainer.Link]:
    if _overrides(link, "links"):
        yield from link.links(skipself)
        return
    if not skipself:
        yield link
    for _, child in _named_children(link):
        yield from links(child)


def namedlinks(link: chainer.Link, skipself: bool = False) -> Iterator[tuple[str, chainer.Link]]:
    if _overrides(link, "namedlinks"):
        yield from link.namedlinks(skipself)
        return
    if not skipself:
        yield "/", link
    for name, child in _named_children(link):
        yield f"/{name}", child
        for path, descendant in namedlinks(child, skipself=True):
            yield f"/{name}{path}", descendant


def _overrides(link: chainer.Link, walk: str) -> bool:
    return getattr(type(link), walk, None) not in _STOCK_WALKS


def _named_children(link: chainer.Link) -> list[tuple[Any, chainer.Link]]:
    if isinstance(link, chainer.Chain):
        return [(name, vars(link)[name]) for name in registered_children(link)]
    return list(enumerate(link._children)) if isinstance(link, chainer.ChainList) else []


def _filled_late(link: chainer.Link) -> tuple[str, ...]:
    """The lazy parameters, which v1 registered after the others: on a call, a load or a copy."""
    members = vars(link)
    for kind, input_size in _LAZY_WEIGHTS:
        if members.get(input_size, 0) is None and isinstance(link, kind):
            return ("W",)
    return members.get(PENDING, ())
