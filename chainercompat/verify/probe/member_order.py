"""Gives the members of a link one order where their release left it to chance.

Chainer 2 to 4 keep the names in sets, which Python 3 orders anew in every run. A program that fills
its parameters in a loop has no numbers to keep then, and sorted order is one of those that it had.
"""

from __future__ import absolute_import

import sys


class _SortedSet(set):  # type: ignore[type-arg]
    def __iter__(self):
        return iter(sorted(set.__iter__(self)))

    def __reduce__(self):
        return set, (list(self),)


def sort_members(chainer):
    if sys.version_info[0] > 2 and chainer.__version__[0] in "234":
        chainer.Link._params = _sorted_attribute("_params")
        chainer.Chain._children = _sorted_attribute("_children")


def _sorted_attribute(name):
    def read(link):
        members = vars(link)
        if name not in members:
            raise AttributeError(name)
        if type(members[name]) is set:
            members[name] = _SortedSet(members[name])
        return members[name]

    return property(read, lambda link, names: vars(link).update({name: names}))
