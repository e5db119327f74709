"""A wrong port is caught at its first step, with its line and its cause."""

import pytest

from support.command import verify

ORIGINAL = """\
import numpy as np
import chainer
import chainer.functions as F
import chainer.links as L

class Net(chainer.Chain):
    def __init__(self):
        super(Net, self).__init__(
            embed=L.Linear(3, 4, wscale=0.25),
            lstm=L.LSTM(4, 2),
        )
        self.add_param('gain', (5, 2), initializer=chainer.initializers.One())

    def __call__(self, x, train):
        self.lstm.reset_state()
        h = self.embed(x)
        h = F.dropout(h, train=train)
        return self.lstm(h) * self.gain

model = Net()
optimizer = chainer.optimizers.SGD(0.1)
optimizer.setup(model)
optimizer.add_hook(chainer.optimizer.WeightDecay(1e-3))
x = np.random.randn(5, 3).astype('f')
for step in range(3):
    optimizer.update(lambda: F.sum(model(x, True)))
model(x, False)
"""
PORT = (
    ORIGINAL[: ORIGINAL.index("        super(")]
    + """\
        super().__init__()
        with self.init_scope():
            self.first = L.Linear(3, 4, initialW=chainer.initializers.LeCunNormal(0.5))
            self.lstm = L.LSTM(4, 2, forget_bias_init=0)
            self.gain = chainer.Parameter(1, (5, 2))

    def forward(self, x, train):
        self.lstm.reset_state()
        h = self.first(x)
        with chainer.using_config('train', train): h = F.dropout(h)
        return self.lstm(h) * self.gain

"""
    + ORIGINAL[ORIGINAL.index("model = Net()") :]
)
# The right text, the wrong text, then the step, the name, the port's line and the cause.
MISTAKES = {
    "deleted train=": (
        ("with chainer.using_config('train', train): ", ""),
        (4, "Net", "F.dropout", "`train=`"),
    ),
    "wscale without its root": (
        ("LeCunNormal(0.5)", "LeCunNormal(0.25)"),
        (1, "Net/embed/W", "L.Linear", "LeCunNormal(sqrt(w))"),
    ),
    "forgotten forget bias": (
        (", forget_bias_init=0", ""),
        (1, "Net/lstm/upward/b", "L.LSTM", "forget_bias_init=0"),
    ),
    "parameter outside init_scope": (
        ("            self.gain", "        self.gain"),
        (1, "Net/gain", "self.gain =", "outside `init_scope()`"),
    ),
    "weight decay twice, which moves the weights by 1e-4 a step": (
        ("WeightDecay(1e-3)", "WeightDecay(2e-3)"),
        (1, "Net/gain", "optimizer.update", "decayed twice"),
    ),
}


def test_a_right_port_may_rename_links_and_use_forward(tmp_path):
    verdict = verify(tmp_path, ORIGINAL, port=PORT)
    assert (verdict["verdict"], verdict["status"], verdict["steps"]) == ("same", 0, 3)
    weights = 12 + 4 + 32 + 8 + 16 + 10
    assert verdict["values_compared"] == weights * 7 + 4 * 10 + 3
    assert verdict["largest_relative_difference"] < 1e-5


@pytest.mark.parametrize("mistake", MISTAKES)
def test_mistake(tmp_path, mistake):
    edit, (step, name, line, cause) = MISTAKES[mistake]
    verdict = verify(tmp_path, ORIGINAL, port=PORT.replace(*edit))
    first = verdict["first_difference"]
    assert (verdict["verdict"], verdict["status"]) == ("different", 1)
    assert (first["step"], first["name"]) == (step, name)
    assert first["place"]["path"] == "src/main.py"
    assert first["candidate_place"]["path"] == "port/main.py"
    assert line in first["candidate_place"]["source"]
    assert cause in first["cause"]
