"""What draws random numbers, and what fixes them."""

import pytest

from chainercompat.migration.queries import randomness
from support.queries import analysed, probed

IMPORTS = "import random, numpy as np, chainer.functions as F, chainer.links as L\n"
DRAWS = {
    "probe(np.random.rand(2))": True,
    "from numpy.random import normal as noise\nprobe(noise())": True,
    "probe(random.choice(items))": True,
    "probe(F.dropout(x))": True,
    "probe(L.Linear(2, 3))": True,
    "generator = np.random.RandomState(0)\nprobe(generator.normal())": True,
    "def noise(): return np.random.rand()\nprobe(noise())": True,
    "def random_name(): return 1\nprobe(random_name())": False,
    "class A:\n def normal(self): pass\nprobe(A().normal())": False,
    "probe(np.random.seed(0))": False,
    "probe(F.gaussian_nll(x, mean, variance))": False,
}
SEEDS = {
    "np.random.seed(0)": True,
    "np.random.seed(seed=args.seed)": True,
    "np.random.RandomState(3)": True,
    "np.random.seed()": False,
    "np.random.seed(None)": False,
    "np.random.RandomState()": False,
    "random.seed(0)": False,
}


@pytest.mark.parametrize(("source", "expected"), DRAWS.items())
def test_a_call_draws(source, expected):
    file = analysed(IMPORTS + source)
    assert randomness.may_draw([probed(file)], file) is expected


@pytest.mark.parametrize(("source", "expected"), SEEDS.items())
def test_another_file_seeds_arrays(source, expected):
    file = analysed("", other=IMPORTS + source)
    assert randomness.seeds_arrays(file.project) is expected
