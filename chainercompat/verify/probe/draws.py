"""Makes `random` draw as on Python 2, for as long as the seed is that of `verify`.

A program that never seeds has no draws to keep, and `migrate` leaves them alone.
"""

from __future__ import absolute_import

import numbers
import random
import sys


def follow_python2():
    own_seeds = []

    def switch(name, old):
        new = getattr(random, name)
        setattr(random, name, lambda *args, **kwargs: (new if own_seeds else old)(*args, **kwargs))

    def seed(*args, **kwargs):
        own_seeds.append(args)
        standard_seed(*args, **kwargs)

    standard_seed, random.seed = random.seed, seed
    if sys.version_info[0] > 2:
        from chainercompat.py2 import random as python2

        for name in set(python2.__all__) - {"Random", "seed"}:
            switch(name, getattr(python2, name))
    switch("shuffle", _sorting_first(random.shuffle))


def _sorting_first(shuffle):
    """The list may come from a dict or a set, whose order differs and is lost in the shuffle."""

    def sort_and_shuffle(items, *args, **kwargs):
        kinds = numbers.Integral, str, type(b"".decode())
        if isinstance(items, list) and any(all(isinstance(x, k) for x in items) for k in kinds):
            items.sort()
        shuffle(items, *args, **kwargs)

    return sort_and_shuffle
