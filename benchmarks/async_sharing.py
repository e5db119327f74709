"""What sharing 25 million float32 parameters costs, as ratios. Needs Chainer."""

import multiprocessing
import statistics
import time
import tracemalloc

import numpy as np

from chainercompat import async_

# isort: split
import chainer
import chainer.links as L

ROUNDS = 15


def model_of(layers, width):
    return chainer.ChainList(*(L.Linear(width, width, initialW=1) for _ in range(layers)))


def seconds(function, *args):
    start = time.process_time()
    result = function(*args)  # Freeing it is no part of the cost.
    elapsed = time.process_time() - start
    del result
    return elapsed


def copy_to_raw_arrays(model):
    raws = [multiprocessing.RawArray("f", param.size) for param in model.params()]
    for raw, param in zip(raws, model.params()):
        np.frombuffer(raw, "f")[:] = param.data.ravel()
    return raws


def copy_privately(model):
    return [param.data.copy() for param in model.params()]


def first_time(function):
    """In a new process, because multiprocessing's heap would reuse pages that are already there."""
    elapsed = multiprocessing.RawValue("d")

    def measure(_):
        elapsed.value = seconds(function, model_of(1, 5000))

    async_.run_async(1, measure)
    return elapsed.value


def sharing():
    ways = async_.share_params_as_shared_arrays, copy_to_raw_arrays, copy_privately
    rounds = [[first_time(way) for way in ways] for _ in range(ROUNDS)]
    ours, raw, private = map(statistics.median, zip(*rounds))
    print(f"sharing: {ours:.3f} s")
    print(f"  {ours / raw:.2f} x one RawArray and a copy into it")
    print(f"  {ours / private:.2f} x a copy in private memory")

    model = model_of(1, 5000)
    tracemalloc.start()
    async_.share_params_as_shared_arrays(model)
    print(f"  {tracemalloc.get_traced_memory()[1] / 1e6:.2f} MB at most beyond the shared block")
    tracemalloc.stop()


def updating(layers, width, rounds):
    shared, private = optimizers = chainer.optimizers.RMSprop(), chainer.optimizers.RMSprop()
    for optimizer in optimizers:
        optimizer.setup(model_of(layers, width))
        for param in optimizer.target.params():
            param.grad = np.ones_like(param.data)
    async_.as_shared_objects((shared.target, shared))
    ratios = [seconds(shared.update) / seconds(private.update) for _ in range(rounds + 1)]
    print(f"update of {layers} x {width} x {width}: {statistics.median(ratios[1:]):.3f} x private")


if __name__ == "__main__":
    multiprocessing.set_start_method("fork")
    print(f"Chainer {chainer.__version__}, NumPy {np.__version__}")
    sharing()
    updating(1, 5000, ROUNDS)
    updating(4, 512, 300)
