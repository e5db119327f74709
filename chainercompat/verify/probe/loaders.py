"""Makes what an example draws in a `MultiprocessIterator` independent of the worker that gets it.

Workers race for the examples, so a program that augments its data would never repeat itself.
"""

from __future__ import absolute_import

import functools
import importlib
import random
import sys

import numpy

from .importing import on_import

_SEEDS = 2**31 - 1
_V1_SHIM = "chainercompat.v1.multiprocess_iterator"


def seed_each_example():
    stock = sys.modules["chainer.iterators.multiprocess_iterator"]
    _give_seeded_dataset(stock, "_worker" if hasattr(stock, "_worker") else "_fetch_setup")
    on_import([_V1_SHIM], _seed_the_shim)


def _seed_the_shim():
    _give_seeded_dataset(importlib.import_module(_V1_SHIM), "_adopt_dataset")


def _give_seeded_dataset(module, name):
    """That function runs in each new worker, and takes the dataset first."""
    start_worker = getattr(module, name)

    @functools.wraps(start_worker)
    def start(dataset, *others):
        return start_worker(_SeededDataset(dataset), *others)

    setattr(module, name, start)


class _SeededDataset(object):
    def __init__(self, dataset):
        self._dataset = dataset
        # So that the sides still differ if they fork with their generators in other states.
        self._inherited = int(numpy.random.randint(_SEEDS))

    def __getitem__(self, index):
        numpy.random.seed([self._inherited, int(index)])
        vars(random)["_inst"].seed(int(numpy.random.randint(_SEEDS)))
        return self._dataset[index]
