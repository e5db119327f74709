"""Drives the `nets` beside it: reads a request a line, and answers each with a number."""

import functools
import sys
import time
import tracemalloc

import nets
import numpy as np

LABELS = np.arange(32, dtype="i") % 10
MODELS = {
    "MLP": (nets.MLP, np.random.rand(32, 784).astype("f")),
    "ConvNet": (nets.ConvNet, np.random.rand(32, 3, 16, 16).astype("f")),
    "LSTM": (nets.Recurrent, np.random.randint(0, 10, (32, 10)).astype("i")),
}


@functools.cache
def prepared(name, width):
    kind, x = MODELS[name]
    model = kind(width)
    nets.evaluate(model, x, LABELS)  # Whatever `volatile` installs is then in place for training.
    return model, nets.train(model, x, LABELS)


def step_seconds(name, width):
    _, steps = prepared(name, width)
    start = time.process_time()
    next(steps)
    return time.process_time() - start


def peak_bytes(name, batches):
    """The sum of the losses would hold every batch's graph, if one were built."""
    model, _ = prepared(name, 16)
    tracemalloc.start()
    total = 0
    for _ in range(batches):
        total += nets.evaluate(model, MODELS[name][1], LABELS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


for request in sys.stdin:
    measure, name, size = request.split()
    print((step_seconds if measure == "time" else peak_bytes)(name, int(size)), flush=True)
