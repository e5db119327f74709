"""Four processes train one classifier without locks. Runs on Chainer 1.24, 2.1 and 7.8.1."""

import copy
import functools

import numpy as np

from chainercompat import array, async_, init_scope

# isort: split
import chainer
import chainer.functions as F
import chainer.links as L

WORKERS = 4
STEPS = 100


class MLP(chainer.Chain):
    def __init__(self):
        super().__init__()
        with init_scope(self):
            self.hidden = L.Linear(2, 32)
            self.out = L.Linear(32, 2)

    def __call__(self, x):
        return self.out(F.relu(self.hidden(x)))


def points(count):
    """Points in the plane, labelled by whether they lie in a disc that holds half of them."""
    x = np.random.randn(count, 2).astype(np.float32)
    return x, (np.hypot(*x.T) < 1.18).astype(np.int32)


def accuracy(model):
    x, labels = points(2000)
    return float(array(F.accuracy(model(x), labels)))


def train(optimizer, number):
    shared = optimizer.target
    # Other workers change the shared weights at any time, so each computes on a private copy.
    local = copy.deepcopy(shared)
    for _ in range(STEPS):
        local.copyparams(shared)
        x, labels = points(32)
        loss = F.softmax_cross_entropy(local(x), labels)
        local.cleargrads()
        loss.backward()
        shared.cleargrads()
        shared.addgrads(local)
        optimizer.update()
    print(f"worker {number} ends with a loss of {float(array(loss)):.3f}")


def main():
    np.random.seed(0)
    model = MLP()
    optimizer = chainer.optimizers.Adam(0.01)
    optimizer.setup(model)
    async_.as_shared_objects((model, optimizer))

    print(f"accuracy at the start: {accuracy(model):.3f}", flush=True)
    async_.run_async(WORKERS, functools.partial(train, optimizer))
    print(f"accuracy after {optimizer.t} steps: {accuracy(model):.3f}")


if __name__ == "__main__":
    main()
