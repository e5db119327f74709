"""Run as a script, tries Chainer as a user's plain `python` would, and prints JSON line by line."""

from __future__ import annotations

import contextlib
import importlib
import json
import sys


def try_numpy() -> str:
    import numpy

    return numpy.__version__


def try_chainer() -> str:
    import chainer

    return chainer.__version__


def try_training(gpu: bool = False) -> str:
    import chainer
    import numpy

    layer = chainer.links.Linear(2, 1, initialW=numpy.array([[3, 4]], numpy.float32))
    if gpu:
        layer.to_gpu()
    output = layer(layer.xp.array([[1, 2]], numpy.float32))
    layer.zerograds()
    chainer.functions.sum(output * output).backward()
    found = (output.data.tolist(), layer.W.grad.tolist())
    if found != ([[11]], [[22, 44]]):
        raise ArithmeticError(f"wrong output and gradient: {found}")
    return "a forward and a backward pass give the right numbers"


def try_repairs() -> str:
    from chainercompat.repairs.loader import applied
    from chainercompat.repairs.table import REPAIRS

    for repair in REPAIRS:
        for module in repair.modules:
            # Older releases lack some of them, and others need optional packages.
            with contextlib.suppress(Exception):
                importlib.import_module(f"{repair.package}.{module}")
    return ", ".join(sorted(applied))


def try_cupy() -> str:
    from chainer import cuda

    if not cuda.available:
        raise cuda._resolution_error  # Chainer's own message has the cause on a later line.
    count = cuda.cupy.cuda.runtime.getDeviceCount()
    # CuPy imports without the compiler and the headers that its first kernel needs.
    try_training(gpu=True)
    return f"{count} GPU(s), with the right numbers; cuDNN {'on' if cuda.cudnn_enabled else 'off'}"


def main() -> None:
    print(json.dumps(["hook", "_chainercompat_startup" in sys.modules, ""]), flush=True)
    for step in (try_numpy, try_chainer, try_training, try_repairs, try_cupy):
        try:
            with contextlib.redirect_stdout(sys.stderr):
                worked, detail = True, step()
        except Exception as error:
            worked, detail = False, f"{type(error).__name__}: {error}"
        print(json.dumps([step.__name__.removeprefix("try_"), worked, detail]), flush=True)


if __name__ == "__main__":
    main()
