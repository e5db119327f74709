"""A small classifier, as it would have been written for Chainer v1."""

import chainer
import chainer.functions as F
import chainer.links as L


class ShapeNet(chainer.Chain):

    def __init__(self, n_classes):
        super(ShapeNet, self).__init__(
            conv=L.Convolution2D(1, 8, 3, pad=1, wscale=0.25),
            norm=L.BatchNormalization(8),
            hidden=L.Linear(None, 32, bias=0.1),
            out=L.Linear(32, n_classes),  # one score a class
        )

    def __call__(self, x, train=True):
        h = F.relu(self.norm(self.conv(x), test=not train))
        h = F.max_pooling_2d(h, 2, use_cudnn=True)
        h = F.dropout(F.relu(self.hidden(h)), 0.2, train=train)
        return self.out(h)
