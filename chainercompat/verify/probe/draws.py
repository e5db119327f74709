"""Makes `random` draw as on Python 2, for as long as the seed is that of `verify`.

A program that never seeds has no draws to keep, and `migrate` leaves them alone.
"""

from __future__ import absolute_import

import random


def follow_python2():
    from chainercompat.py2 import random as python2

    own_seeds = []

    def switch(name):
        old, new = getattr(python2, name), getattr(random, name)
        setattr(random, name, lambda *args, **kwargs: (new if own_seeds else old)(*args, **kwargs))

    def seed(*args, **kwargs):
        own_seeds.append(args)
        standard_seed(*args, **kwargs)

    standard_seed, random.seed = random.seed, seed
    for name in set(python2.__all__) - {"Random", "seed"}:
        switch(name)
