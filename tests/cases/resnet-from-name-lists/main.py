import json
import math

import chainer
import chainer.functions as F
import chainer.links as L
import numpy as np


class Module(chainer.Chain):

    def __init__(self, n_in, n_out, stride=1):
        w = math.sqrt(2)
        super(Module, self).__init__(
            conv1=L.Convolution2D(n_in, n_out, 3, stride, 1, w, nobias=True),
            bn1=L.BatchNormalization(n_out),
        )

    def __call__(self, x, train):
        h = self.bn1(self.conv1(x), test=not train)
        if x.data.shape != h.data.shape:
            n, c, hh, ww = x.data.shape
            p = np.zeros((n, h.data.shape[1] - c, hh, ww), dtype=np.float32)
            p = chainer.Variable(p, volatile=not train)
            x = F.average_pooling_2d(F.concat((p, x)), 1, 2)
        return F.relu(h + x)


class ResNet(chainer.Chain):

    def __init__(self, block_class, n=2):
        super(ResNet, self).__init__()
        links = [('conv1', L.Convolution2D(1, 2, 3, 1, 1, math.sqrt(2), nobias=True))]
        links += [('bn1', L.BatchNormalization(2)), ('_relu1', F.ReLU())]
        for i in range(n):
            links += [('res{}'.format(len(links)), block_class(2 + i, 3 + i, 2))]
        links += [('_apool{}'.format(len(links)), F.AveragePooling2D(2, 1, 0, False, True))]
        links += [('_drop', F.dropout), ('fc{}'.format(len(links)), L.Linear(4, 3))]
        for link in links:
            if not link[0].startswith('_'):
                self.add_link(*link)
        self.forward = links
        self.train = True

    def __call__(self, x, t):
        for name, f in self.forward:
            if 'res' in name:
                x = f(x, self.train)
            elif name.startswith('bn'):
                x = getattr(self, name)(x, test=not self.train)
            elif name == '_drop':
                x = f(x, 0.1, self.train)
            else:
                x = f(x)
        self.loss = F.softmax_cross_entropy(x, t)
        return self.loss


def one_epoch(model, optimizer, train):
    model.train = train
    volatile = 'off' if train else 'on'
    x = chainer.Variable(np.random.randn(5, 1, 8, 8).astype(np.float32), volatile=volatile)
    t = chainer.Variable(np.arange(5, dtype=np.int32) % 3, volatile=volatile)
    if train:
        optimizer.update(model, x, t)
    else:
        model(x, t)
    return float(model.loss.data) * len(t)


if __name__ == '__main__':
    np.random.seed(6)
    model = ResNet(Module)
    optimizer = chainer.optimizers.NesterovAG(lr=0.05)
    optimizer.setup(model)
    optimizer.add_hook(chainer.optimizer.WeightDecay(0.01))
    print(json.dumps([one_epoch(model, optimizer, i % 3 != 2) for i in range(6)]))
