"""Gives links and parameters names that are the same on every Chainer version.

A model is a link that the program first calls, or hands to an optimizer, on its own. Models are
numbered in that order, and everything in one is named by its path: `0/predictor/l1/W`.
"""

from __future__ import absolute_import

import itertools
import numbers
import weakref

import numpy

_NUMERIC = (numpy.ndarray, numpy.generic, numbers.Real)


class _Entry(object):
    def __init__(self, reference, order, site):
        self.reference = reference
        self.order = order
        self.site = site
        self.name = None
        self.called = False
        self.keepers = None  # Weak references to the links in it that have persistent values.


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
            self.entry(link).keepers = None
        return [
            (entry.name + "/" + name, parameter)
            for entry, owner in sorted(owners, key=lambda pair: pair[0].order)
            for name, parameter in own_parameters(owner)
        ]

    def statistics(self, link):
        """The persistent values in `link` by name, in the order that their links were made."""
        entry = self.entry(link)
        if entry.keepers is None:
            keepers = [self.entry(owner) for owner in link.links() if owner._persistent]
            entry.keepers = [each.reference for each in sorted(keepers, key=lambda it: it.order)]
        owners = [reference() for reference in entry.keepers]
        return [
            (self.name(owner) + "/" + name, value)
            for owner in owners
            if owner is not None
            for name, value in own_statistics(owner)
        ]

    def alive(self):
        """(entry, link) for every link, oldest first."""
        entries = sorted(self._entries.values(), key=lambda entry: entry.order)
        pairs = [(entry, entry.reference()) for entry in entries]
        return [(entry, link) for entry, link in pairs if hasattr(link, "_persistent")]

    def roots(self):
        """The models that are alive, oldest first."""
        return [link for entry, link in self.alive() if (entry.name or "").isdigit()]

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
    pairs = [(name, vars(link).get(name)) for name in sorted(link._persistent)]
    arrays = [(name, numpy.asarray(value)) for name, value in pairs if isinstance(value, _NUMERIC)]
    return [(name, array) for name, array in arrays if array.dtype.kind in "biuf"]
