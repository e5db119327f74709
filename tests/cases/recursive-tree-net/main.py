import collections
import json

import numpy as np

import chainer
import chainer.functions as F
import chainer.links as L


class Tree(object):
    def __init__(self, depth):
        self.label = np.random.randint(3)
        self.data = np.random.randint(9)
        self.children = [Tree(depth - 1) for _ in range(2)] if depth else []

    def __len__(self):
        return 1 + sum(len(child) for child in self.children)


class RecursiveNet(chainer.Chain):
    def __init__(self, n_vocab, n_units):
        super(RecursiveNet, self).__init__(
            embed=L.EmbedID(n_vocab, n_units),
            l=L.Linear(n_units * 2, n_units),
            tensor=L.Bilinear(n_units, n_units, n_units, nobias=True))
        self.add_param('U', (3, n_units))
        self.U.data[...] = np.random.randn(3, n_units)

    def node(self, left, right):
        return F.tanh(self.l(F.concat((left, right))) + self.tensor(left, right))

    def label(self, v):
        return F.transpose(F.matmul(self.U, F.flatten(v)))


def traverse(model, node, train=True, evaluate=None):
    if not node.children:
        x = chainer.Variable(np.array([node.data], np.int32), volatile=not train)
        loss, v = 0, model.embed(x)
    else:
        losses, vs = zip(*[traverse(model, child, train=train, evaluate=evaluate)
                           for child in node.children])
        loss, v = sum(losses), model.node(*vs)
    node.vector = v
    y = model.label(F.dropout(v, .1, train=train))
    if train:
        t = chainer.Variable(np.array([node.label], np.int32), volatile=not train)
        loss += F.softmax_cross_entropy(y, t)
    if evaluate is not None:
        evaluate['correct'] += int(y.data.argmax(1)[0] == node.label)
        evaluate['units'] += len(node.vector)
    return loss, v


def evaluate(model, trees):
    m = model.copy()
    m.volatile = True
    result = collections.defaultdict(lambda: 0)
    for tree in trees:
        traverse(m, tree, train=False, evaluate=result)
    return dict(result)


np.random.seed(8)
trees = [Tree(d) for d in (1, 2, 2)]
model = RecursiveNet(9, 4)
optimizer = chainer.optimizers.AdaGrad(lr=0.1)
optimizer.setup(model)
optimizer.add_hook(chainer.optimizer.WeightDecay(0.0001))
out = []
for tree in trees * 2:
    loss, v = traverse(model, tree, train=True)
    model.cleargrads()
    loss.backward()
    optimizer.update()
    out.append(float(loss.data) / len(tree))
print(json.dumps([out, evaluate(model, trees)]))
