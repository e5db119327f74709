"""Loads the model that train.py saved, and names the strokes in four new images."""

import numpy as np

import chainer
from chainer import serializers

from net import ShapeNet
from train import make_strokes

NAMES = ['horizontal', 'vertical', 'diagonal']


def main():
    model = ShapeNet(3)
    serializers.load_npz('model.npz', model)

    np.random.seed(1)
    images, labels = make_strokes(4)
    scores = model(chainer.Variable(images, volatile='on'), train=False)
    for label, guess in zip(labels, scores.data.argmax(axis=1)):
        print('drawn {:<10}  predicted {}'.format(NAMES[label], NAMES[guess]))


if __name__ == '__main__':
    main()
