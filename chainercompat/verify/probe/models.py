"""Gives links and parameters names that are the same on every Chainer version.

A model is a link that the program first calls, or hands to an optimizer, on its own. Models are
numbered in that order, and everything in one is named by its path: `0/predictor/l1/W`.
"""

from __future__ import absolute_import

import itertools
import weakref

import numpy


class _Entry(object):
    def __init__(self, reference, order, site):
        self.reference = reference
        self.order = order
        self.site = site
        self.name = None
        self.called = False


class Models(object):
    """Knows links by identity, so that it neither marks them nor keeps them alive."""

    def __init__(self, trace):
        self._trace = trace
        self._entries = {}
        self._orders = itertools.count()
        self._numbers = itertools.count()

    def entry(self, link):
        """What is known of `link`. First asked for as the link is made, which gives its site."""
        key, entries = id(link), self._entries
        if key not in entries:
            reference = weakref.ref(link, lambda _: entries.pop(key, None))
            entries[key] = _Entry(reference, next(self._orders), self._trace.site())
        return entries[key]

    def name(self, link):
        entry = self.entry(link)
        if entry.name is None:
            self._name_all(link, str(next(self._numbers)))
        return entry.name

    def parameters(self, link):
        """The initialised parameters in `link` by name, in the order that their links were made."""
        owners = [(self.entry(owner), owner) for owner in link.links()]
        if any(entry.name is None for entry, _ in owners):  # It has gained links.
            self._name_all(link, self.name(link))
        return [
            (entry.name + "/" + name, parameter)
            for entry, owner in sorted(owners, key=lambda pair: pair[0].order)
            for name, parameter in own_parameters(owner)
        ]

    def statistics(self, link):
        return [
            (self.name(owner) + "/" + name, value)
            for owner in link.links()
            for name, value in own_statistics(owner)
        ]

    def alive(self):
        """(entry, link) for every link, oldest first."""
        entries = sorted(self._entries.values(), key=lambda entry: entry.order)
        pairs = [(entry, entry.reference()) for entry in entries]
        return [(entry, link) for entry, link in pairs if hasattr(link, "_persistent")]

    def _name_all(self, link, prefix):
        for path, child in sorted(link.namedlinks(), key=lambda pair: pair[0]):
            entry = self.entry(child)
            if entry.name is None:
                entry.name = prefix + path.rstrip("/")
                self._trace.write("link", entry.name, site=entry.site, type=type(child).__name__)


def own_parameters(link):
    pairs = [(name, vars(link).get(name)) for name in sorted(link._params)]
    return [pair for pair in pairs if getattr(pair[1], "data", None) is not None]


def own_statistics(link):
    pairs = [(name, vars(link).get(name)) for name in link._persistent]
    return [
        (name, value)
        for name, value in pairs
        if isinstance(value, numpy.ndarray) and value.dtype.kind == "f"
    ]
