"""Learns to tell horizontal, vertical and diagonal strokes apart."""

import numpy as np

import chainer
import chainer.functions as F
from chainer import optimizers, serializers

from net import ShapeNet

SIZE = 8


def make_strokes(n):
    labels = np.random.randint(0, 3, n).astype(np.int32)
    images = np.random.normal(0, 0.4, (n, 1, SIZE, SIZE)).astype(np.float32)
    along = np.arange(SIZE)
    for image, label in zip(images[:, 0], labels):
        at = np.random.randint(SIZE)
        rows, columns = [(at, along), (along, at), (along, (along + at) % SIZE)][label]
        image[rows, columns] += 1
    return images, labels


def accuracy(model, images, labels):
    x = chainer.Variable(images, volatile='on')
    score = F.accuracy(model(x, train=False), labels)
    return float(score.data)


def main():
    np.random.seed(0)
    images, labels = make_strokes(600)
    test_images, test_labels = make_strokes(200)
    model = ShapeNet(3)
    optimizer = optimizers.MomentumSGD(lr=0.05)
    optimizer.setup(model)

    for epoch in range(1, 6):
        total = 0
        for batch in np.random.permutation(len(labels)).reshape(-1, 50):
            optimizer.zero_grads()
            y = model(chainer.Variable(images[batch]))
            loss = F.softmax_cross_entropy(y, labels[batch])
            loss.backward()
            optimizer.update()
            total += float(loss.data) * len(batch)
        print('epoch {}  loss {:.3f}  test accuracy {:.3f}'.format(
            epoch, total / len(labels), accuracy(model, test_images, test_labels)))
    serializers.save_npz('model.npz', model)


if __name__ == '__main__':
    main()
