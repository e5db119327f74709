import json

import numpy
from chainer import Chain, Variable, function, initializers, optimizers
from chainer import functions as fn, links as ln
from chainer.utils import type_check


class Contrastive(function.Function):

    def __init__(self, margin, use_cudnn=True):
        self.margin = float(margin)
        self.use_cudnn = use_cudnn

    def check_type_forward(self, in_types):
        type_check.expect(in_types.size() == 3, in_types[0].shape == in_types[1].shape)
        assert in_types[2].ndim.eval() == 1

    def forward_cpu(self, inputs):
        x0, x1, y = self.inputs_ = inputs
        self.diff = x0 - x1
        self.dist = numpy.sqrt((self.diff ** 2).sum(axis=1))
        self.gap = numpy.maximum(self.margin - self.dist, 0)
        loss = (y * self.dist ** 2 + (1 - y) * self.gap ** 2).mean() / 2
        return numpy.array(loss, dtype=numpy.float32),

    def backward_cpu(self, inputs, gy):
        y = inputs[2]
        gx = (gy[0] / len(y) * (y - (1 - y) * self.gap / self.dist))[:, None] * self.diff
        return gx.astype('f'), -gx.astype('f'), None


def contrastive(x0, x1, y, margin=1, use_cudnn=True):
    return Contrastive(margin, use_cudnn)(x0, x1, y)


def tower():
    return Chain(conv=ln.Convolution2D(1, 2, ksize=3, use_cudnn=False),
                 fc=ln.Linear(8, 3, initialW=initializers.Orthogonal()))


class Siamese(Chain):

    def __init__(self):
        Chain.__init__(self, right=tower(), left=tower())
        self.right.fc.W = self.left.fc.W

    @staticmethod
    def embed(side, data, train):
        h = fn.max_pooling_2d(side.conv(Variable(data, not train)), 2, 2, 0, True, False)
        return fn.normalize(side.fc(fn.dropout(fn.elu(h, 0.5), train=train, ratio=.2)))

    def forward(self, a, b, label, train=True):
        y0, y1 = (self.embed(s, x, train) for s, x in ((self.left, a), (self.right, b)))
        return contrastive(y0, y1, Variable(label, not train), use_cudnn=False)


numpy.random.seed(10)
net = Siamese()
sgd = optimizers.MomentumSGD(lr=0.1, momentum=0.9)
sgd.setup(net)
a, b = numpy.random.randn(2, 6, 1, 6, 6).astype('f')
same = numpy.int32([0, 1, 1, 0, 1, 0])
trace = []
for step in range(4):
    sgd.zero_grads()
    net.forward(a, b, same).backward()
    sgd.weight_decay(0.01)
    sgd.update()
    trace.append(net.forward(a, b, same, False).data.item())
print(json.dumps(trace))
