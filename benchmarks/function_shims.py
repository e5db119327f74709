"""The CPU time of the volatile hook and of `v1.leaky_relu`, as ratios to stock Chainer.

Run it in an environment with Chainer: python benchmarks/function_shims.py
"""

import multiprocessing
import time
import timeit

from chainercompat import v1

# isort: split
import chainer
import chainer.functions as F
import chainer.links as L
import numpy as np

ROUNDS = 5


def step_seconds(width, activation, variable):
    first, second = L.Linear(width, width), L.Linear(width, width)
    batch = np.random.randn(64, width).astype(np.float32)

    def step():
        F.sum(second(activation(first(variable(batch))))).backward()

    return min(timeit.repeat(step, timer=time.process_time, number=10, repeat=5))


def main():
    variants = {
        "stock": (F.leaky_relu, chainer.Variable),
        "volatile hook": (F.leaky_relu, v1.Variable),
        "v1.leaky_relu": (v1.leaky_relu, chainer.Variable),
    }
    # The hook stays once it is installed, so each timing gets a process of its own.
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        for width in (8, 256):
            best = dict.fromkeys(variants, float("inf"))
            for name in list(variants) * ROUNDS:
                best[name] = min(best[name], pool.apply(step_seconds, (width, *variants[name])))
            for name in list(variants)[1:]:
                print(f"width {width:3}  {name:14} {best[name] / best['stock']:.2f} x stock")


if __name__ == "__main__":
    main()
