import pytest

from support.command import verify

AUGMENTING = """\
import random
import time

import chainer
import numpy as np

class Noisy(chainer.dataset.DatasetMixin):
    def __len__(self):
        return 12

    def get_example(self, index):
        time.sleep(random.SystemRandom().random() / 200)
        return np.float32(index + np.random.rand() * SCALE + random.random())

np.random.seed(SEED)
batches = chainer.iterators.MultiprocessIterator(Noisy(), 6, shuffle=False, n_processes=3)
for _ in range(3):
    print([float(each) for each in next(batches)])
batches.finalize()
"""


def augmenting(scale=1, seed=1):
    return {"main.py": AUGMENTING.replace("SCALE", str(scale)).replace("SEED", str(seed))}


@pytest.mark.parametrize("release", [1, 2, 4, 7])
def test_workers_that_race_for_examples_repeat_themselves(tmp_path, release):
    verdict = verify(tmp_path, augmenting(), from_chainer=release, from_python=3)
    assert verdict["verdict"] == "same", verdict


@pytest.mark.parametrize("fault", [{"scale": 2}, {"seed": 2}])
def test_other_draws_are_still_a_difference(tmp_path, fault):
    verdict = verify(tmp_path, augmenting(), augmenting(**fault), from_chainer=7)
    assert verdict["verdict"] == "different"
