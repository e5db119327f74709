"""The recorder wraps links, and must not change what a program reads off them."""

import pytest

from support.command import verify

PROGRAM = """\
import inspect
import numpy as np
import chainer
import chainer.links as L

class Doubling(chainer.Link):
    def __call__(self, x):
        return x * 2

h = chainer.Variable(np.random.randn(4, 3).astype('f'), volatile='off')
for layer in L.Linear(3, 2), Doubling(), L.BatchNormalization(2):
    h = layer(h) if len(inspect.getargspec(layer.__call__).args) == 2 else layer(h, False)
print {}
"""


@pytest.mark.parametrize("printed", ["h.data.max()", "(h.data.max())"], ids=["py2", "py3"])
def test_layers_that_are_called_by_their_signature(tmp_path, printed):
    assert verify(tmp_path, PROGRAM.format(printed))["verdict"] == "same"
