"""Reads the pickles that Chainer 3 saved, as it read them."""

from functools import partial

from chainercompat.saved.unpickling import load_with_shims
from chainercompat.v3 import TABLE

load_pickle = partial(load_with_shims, TABLE)
