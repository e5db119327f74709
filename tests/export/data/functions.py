"""Prints the outcome of exporting each of Chainer's functions that has a converter of ours."""

import json

import chainer
import chainer.functions as F
import chainer.links as L
import numpy as np
from trial import floats, labels, positive, trained, trial

np.random.seed(0)
x, y, image, volume = floats(3, 4), floats(3, 4), floats(3, 4, 7, 6), floats(3, 4, 7)
t = np.array([2, -1, 0], np.int32)
shared = trained(L.BatchNormalization(4))
sequences = [floats(2, 4), floats(4, 4), floats(1, 4)]

FREE = {
    "batch normalization used twice": (lambda x: shared(F.tanh(shared(x))), image),
    "batch normalization over two axes": (trained(L.BatchNormalization((4, 7))), image),
    "batch normalization without gamma": (trained(L.BatchNormalization(4, use_gamma=False)), x),
    "layer normalization": (trained(L.LayerNormalization(4, eps=0.1)), x),
    "normalize": (lambda x: F.normalize(x, eps=0.1, axis=(1, 2)), image),
    "squared norm": (F.batch_l2_norm_squared, image),
    "embedding": (L.EmbedID(3, 4), labels(3, 2)),
    "embedding with an ignored label": (L.EmbedID(3, 4, ignore_label=-1), t),
    "bilinear": (trained(L.Bilinear(4, 2, 3)), x, floats(3, 2)),
    "lstm": (F.lstm, x, floats(3, 16)),
    "stateless lstm": (trained(L.StatelessLSTM(4, 4)), None, None, x),
    "stateless gru": (trained(L.StatelessGRU(4, 4)), x, y),
    "peephole lstm": (trained(L.StatefulPeepholeLSTM(4, 2)), x),
    "scale and bias": (trained(L.Scale(1, (4,), bias_term=True)), image),
    "reshape by the batch size": (lambda x: F.reshape(x, (len(x) * 2, 2)), x),
    "batch of one": (trained(L.Scale(1, (4,))), floats(1, 4)),
    "broadcast": (F.broadcast, x, floats(3, 1)),
    "prelu": (trained(L.PReLU((4,))), image),
    "swish": (trained(L.Swish((4,))), image),
    "roundings": (lambda x: (F.floor(x * 3), F.ceil(x * 3), F.sign(x)), x),
    "crelu": (F.crelu, x),
    "softplus": (lambda x: F.softplus(x, 3.0), x),
    "clip": (lambda x: F.clip(x, -0.2, 0.3), x),
    "logarithms": (lambda x: (F.log2(x), F.log10(x), F.log1p(x), F.expm1(x)), positive(3, 4)),
    "sum of three": (lambda x, y: F.add(x, y, x), x, y),
    "differences": (lambda *xy: (F.squared_error(*xy), F.absolute_error(*xy)), x, y),
    "where": (F.where, x > 0, x, y),
    "flips": (lambda x: (F.flip(x, 2), F.fliplr(x), F.flipud(x)), image),
    "axes": (lambda x: (F.rollaxis(x, 1, 3), F.transpose(x, (0, -1, 1, 2))), image),
    "tile": (lambda x: (F.tile(x, 2), F.tile(x, (2, 1, 3))), x),
    "permutate": (lambda x: F.permutate(x, np.int32([2, 0, 3, 1]), 1, inv=True), x),
    "batch matmul": (lambda a, b: F.batch_matmul(a, b, transa=True), volume, x),
    "linear over two batch axes": (lambda x, l=L.Linear(7, 2): l(x, n_batch_axes=2), volume),
    "resize": (lambda x: F.resize_images(x, (9, 4)), image),
    "dilated convolution in 1d": (L.Convolution1D(4, 2, 2, dilate=2, groups=2), volume),
    "unpooling in 1d": (lambda x: F.unpooling_1d(x, 3, 2), volume),
    "max pooling in 1d": (lambda x: F.max_pooling_1d(x, 2), volume),
    "softmax cross entropy": (F.softmax_cross_entropy, x, t),
    "weighted softmax cross entropy": (
        lambda x, t: F.softmax_cross_entropy(x, t, False, class_weight=np.float32([1, 2, 3, 4])),
        volume,
        labels(3, 7),
    ),
    "sigmoid cross entropy": (F.sigmoid_cross_entropy, x, labels(3, 4) - 1),
    "accuracy": (lambda x, t: (F.accuracy(x, t), F.accuracy(x, t, -1)), x, t),
    "mean errors": (lambda *xy: (F.mean_squared_error(*xy), F.mean_absolute_error(*xy)), x, y),
    "a cut in the graph": (lambda x: F.tanh(chainer.Variable(F.relu(x).array)), x),
    "an output that is the input, twice": (lambda x: (x, x), x),
}
FIXED = {
    "lstm on fewer rows": (F.lstm, x, floats(2, 16)),
    "n-step lstm": (trained(L.NStepBiLSTM(2, 4, 3, 0.5)), None, None, sequences),
    "n-step gru": (trained(L.NStepGRU(1, 4, 3, 0.5)), None, sequences),
    "division by the batch size": (lambda x: F.sum(x) / len(x), x),
    "weights for each row": (lambda x: x * y, x),
    "a count of the rows": (lambda x: x[:, 0] + np.arange(len(x), dtype="f"), x),
}


def random_windows(count):
    for _ in range(count):
        size = np.random.randint(2, 5, 2)
        window = [tuple(map(int, each)) for each in (size, np.random.randint(1, size + 1), np.random.randint(size // 2))]
        cover_all, dilate = bool(np.random.randint(2)), int(np.random.randint(1, 3))
        W = floats(4, 4, *size)

        def model(x, window=window, cover_all=cover_all, dilate=dilate, W=W):
            _, stride, pad = window
            convolved = F.convolution_2d(x, W, None, stride, pad, dilate=dilate)
            pooled = F.max_pooling_2d(x, *window, cover_all=cover_all)
            return (
                F.convolution_2d(x, W, None, stride, pad, cover_all=cover_all),
                F.deconvolution_2d(convolved, W, None, stride, pad, x.shape[2:], dilate=dilate),
                F.unpooling_2d(pooled, *window, x.shape[2:], cover_all),
                F.unpooling_2d(x, *window, cover_all=cover_all),
            )

        yield f"windows {window} {cover_all} {dilate}", (model, floats(3, 4, 9, 8))


FREE.update(random_windows(10))
print(json.dumps({
    "free": {name: trial(*case) for name, case in FREE.items()},
    "fixed": {name: trial(*case) for name, case in FIXED.items()},
}))
