"""Reads the files that Chainer 5 saved, as it read them."""

from functools import partial

from chainercompat.saved.adapters import adapter_from_v3
from chainercompat.saved.loading import adapted_hdf5, adapted_npz
from chainercompat.saved.unpickling import load_with_shims
from chainercompat.v5 import TABLE

load_npz = partial(adapted_npz, adapter_from_v3)
load_hdf5 = partial(adapted_hdf5, adapter_from_v3)
load_pickle = partial(load_with_shims, TABLE)
