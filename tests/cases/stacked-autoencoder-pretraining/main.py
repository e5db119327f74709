import json

import numpy as np
from chainer import *
import chainer.functions as F
import chainer.links as L


class Tied(Link):
    """A denoising autoencoder whose decoder is the encoder's transpose."""

    def __init__(self, n_visible, n_hidden):
        super(Tied, self).__init__(W=(n_hidden, n_visible), b=n_hidden, a=(n_visible,))
        initializers.init_weight(self.W.data, None, scale=0.5)
        self.a.data.fill(0)
        self.b.data.fill(0)
        self.add_persistent('seen', 0)

    def encode(self, x):
        return F.sigmoid(F.linear(x, self.W, self.b))

    def __call__(self, x, train=True):
        self.seen += len(x.data)
        h = self.encode(F.dropout(x, 0.2, train))
        return F.mean_squared_error(F.linear(h, F.transpose(self.W), self.a), x)


class Stack(Chain):
    def __init__(self):
        super(Stack, self).__init__()
        self.depth = 0

    def grow(self, link):
        self.depth += 1
        self.add_link('layer%d' % self.depth, link)
        return link

    def features(self, x, upto):
        for i in range(1, upto + 1):
            x = self['layer%d' % i].encode(x)
        return x


np.random.seed(17)
data = np.random.rand(8, 6).astype(np.float32)
labels = Variable(np.arange(8, dtype=np.int32) % 2)
stack, errors = Stack(), []
fine = optimizers.Adam(alpha=0.05)
for n_in, n_out in [(6, 5), (5, 3)]:
    frozen = stack.features(Variable(data, volatile=True), stack.depth)
    frozen.volatile = False
    ae = stack.grow(Tied(n_in, n_out))
    pre = optimizers.MomentumSGD(0.5)
    pre.setup(ae)
    for _ in range(3):
        pre.update(ae, frozen)
    errors.append(float(ae(frozen, train=False).data))
fine.setup(stack)
stack.add_link('head', L.Linear(3, 2))
for _ in range(3):
    stack.cleargrads()
    loss = F.softmax_cross_entropy(stack.head(stack.features(Variable(data), 2)), labels)
    loss.backward()
    fine.update()
    pre.update(ae, frozen)
    errors.append(float(loss.data))
print(json.dumps([errors, ae.seen, [name for name, _ in stack.namedparams()]]))
