"""Reads the pickles that Chainer 6 saved, as it read them."""

from functools import partial

from chainercompat.saved.unpickling import load_with_shims
from chainercompat.v6 import TABLE

load_pickle = partial(load_with_shims, TABLE)
