"""The CPU time of one inference in onnxruntime and in Chainer, each on one thread.

The networks have the layouts of an image upscaler and of a digit reader, with random weights.
It needs the `export` extra: OMP_NUM_THREADS=1 python benchmarks/exported_inference.py
"""

import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

from chainercompat import export_onnx

# isort: split
import chainer
import chainer.functions as F
import chainer.links as L
import numpy as np
import onnxruntime


def upscaler():
    model = chainer.Sequential()
    for channels in (32, 32, 64, 64, 128, 128):
        model += chainer.Sequential(L.Convolution2D(channels, 3), partial(F.leaky_relu, slope=0.1))
    model.append(L.Convolution2D(3, 3))
    return model, (1, 3, 46, 46)


def digit_reader():
    model = chainer.Sequential(L.BatchNormalization(1))
    for channels in (32, 32, 64):
        for _ in range(2):
            model += chainer.Sequential(
                L.Convolution2D(channels, 3, pad=1), F.elu, L.BatchNormalization(channels)
            )
        model.append(partial(F.max_pooling_2d, ksize=2))
    model += chainer.Sequential(L.Linear(100), F.elu, L.Linear(10))
    return model, (1, 1, 48, 48)


def milliseconds(function, *arguments):
    call = partial(function, *arguments)
    return 1000 * min(timeit.repeat(call, timer=time.process_time, number=3, repeat=5)) / 3


def main():
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    chainer.config.train = chainer.config.enable_backprop = False
    for build in (upscaler, digit_reader):
        model, shape = build()
        x = np.random.rand(*shape).astype(np.float32)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "model.onnx")
            (port,) = export_onnx(model, x, file).inputs
            session = onnxruntime.InferenceSession(file, options)
        before = milliseconds(model, x)
        after = milliseconds(session.run, None, {port.name: x})
        print(
            f"{build.__name__:13} Chainer {before:5.1f} ms  onnxruntime {after:5.1f} ms  "
            f"{after / before:.2f} x Chainer"
        )


if __name__ == "__main__":
    main()
