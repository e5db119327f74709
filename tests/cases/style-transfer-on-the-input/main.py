import json

import numpy as np
import chainer
from chainer import Variable, optimizers
import chainer.functions as F
import chainer.links as L

xp = np


class Features:
    def __init__(self):
        glorot = chainer.initializers.GlorotUniform()
        self.model = chainer.Chain(conv1=L.Convolution2D(3, 4, 3, pad=1, initialW=glorot),
                                   norm=L.BatchNormalization(4),
                                   conv2=L.Convolution2D(4, 5, 3, pad=1, initialW=glorot))
        for _ in range(4):
            self.model.norm(self.model.conv1(xp.random.rand(2, 3, 6, 6).astype('f') * 0.1))

    def forward(self, x):
        y1 = self.model.norm(self.model.conv1(x), test=True)
        y2 = self.model['conv2'](F.average_pooling_2d(F.relu(y1), 2, stride=2))
        return [y1, y2]


def get_matrix(y):
    ch, wd = y.data.shape[1:3]
    gogh_y = F.reshape(y, (ch, wd ** 2))
    return F.matmul(gogh_y, gogh_y, transb=True) / np.float32(len(y))


class Clip(chainer.Function):
    def forward(self, x):
        return np.clip(x[0], -0.1, 0.1),


def generate_image(nn, img_orig, img_style, max_iter, lr):
    mid_orig = nn.forward(Variable(img_orig, volatile=True))
    style_mats = [get_matrix(y) for y in nn.forward(Variable(img_style, volatile=True))]
    img_gen = L.Parameter(xp.random.uniform(-.1, .1, img_orig.shape).astype(np.float32))
    optimizer = optimizers.Adam(alpha=lr)
    optimizer.setup(img_gen)
    for i in range(max_iter):
        img_gen.zerograds()
        x = img_gen.W
        y = nn.forward(x)
        total = Variable(xp.zeros((), dtype=np.float32))
        for l in range(len(y)):
            total += 0.05 * F.mean_squared_error(y[l], Variable(mid_orig[l].data))
            total += F.mean_squared_error(get_matrix(y[l]), Variable(style_mats[l].data)) / len(y)
        total.backward()
        img_gen.W.grad = x.grad
        optimizer.update()
        img_gen.W.data += Clip()(img_gen.W).data - img_gen.W.data
        yield float(total.data), float(abs(x.grad).sum())


def dream(nn, image):
    x = Variable(image)
    top = nn.forward(x)[-1]
    top.grad = top.data.copy()
    top.backward()
    return float(np.abs(x.grad).mean()), float(top.grad.sum())


np.random.seed(9)
nn = Features()
content, style = xp.random.rand(2, 1, 3, 6, 6).astype('f') * 0.1
print(json.dumps([list(generate_image(nn, content, style, 3, 0.01)), dream(nn, content)]))
