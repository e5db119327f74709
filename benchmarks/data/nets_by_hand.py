"""The same models, ported by hand with no regard for v1's numbers."""

import chainer
import chainer.functions as F
import chainer.links as L


class MLP(chainer.Chain):
    def __init__(self, width):
        super().__init__()
        with self.init_scope():
            self.l1 = L.Linear(784, width, initialW=chainer.initializers.HeNormal())
            self.l2 = L.Linear(width, width)
            self.l3 = L.Linear(width, 10)

    def __call__(self, x, t):
        h = F.dropout(F.relu(self.l1(x)))
        h = F.dropout(F.relu(self.l2(h)))
        return F.softmax_cross_entropy(self.l3(h), t)


class ConvNet(chainer.Chain):
    def __init__(self, width):
        super().__init__()
        with self.init_scope():
            self.conv1 = L.Convolution2D(3, width, 3)
            self.bn1 = L.BatchNormalization(width)
            self.conv2 = L.Convolution2D(width, width, 3)
            self.bn2 = L.BatchNormalization(width)
            self.fc = L.Linear(None, 10)

    def __call__(self, x, t):
        h = F.max_pooling_2d(F.relu(self.bn1(self.conv1(x))), 2)
        h = F.relu(self.bn2(self.conv2(h)))
        return F.softmax_cross_entropy(self.fc(h), t)


class Recurrent(chainer.Chain):
    def __init__(self, width):
        super().__init__()
        with self.init_scope():
            self.embed = L.EmbedID(10, width)
            self.lstm = L.LSTM(width, width)
            self.fc = L.Linear(width, 10)

    def __call__(self, words, t):
        self.lstm.reset_state()
        loss = 0
        for i in range(words.shape[1]):
            h = self.lstm(F.dropout(self.embed(words[:, i])))
            loss += F.softmax_cross_entropy(self.fc(h), t)
        return loss


def train(model, x, t):
    optimizer = chainer.optimizers.Adam()
    optimizer.setup(model)
    while True:
        optimizer.update(model, chainer.Variable(x), chainer.Variable(t))
        yield


def evaluate(model, x, t):
    with chainer.no_backprop_mode(), chainer.using_config("train", False):
        return model(x, t)
