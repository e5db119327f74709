"""Three models as their author wrote them for Chainer v1."""

import chainer
import chainer.functions as F
import chainer.links as L


class MLP(chainer.Chain):
    def __init__(self, width):
        super().__init__(
            l1=L.Linear(784, width, wscale=2), l2=L.Linear(width, width), l3=L.Linear(width, 10)
        )

    def __call__(self, x, t, train):
        h = F.dropout(F.relu(self.l1(x)), train=train)
        h = F.dropout(F.relu(self.l2(h)), train=train)
        return F.softmax_cross_entropy(self.l3(h), t)


class ConvNet(chainer.Chain):
    def __init__(self, width):
        super().__init__(
            conv1=L.Convolution2D(3, width, 3),
            bn1=L.BatchNormalization(width),
            conv2=L.Convolution2D(width, width, 3),
            bn2=L.BatchNormalization(width),
            fc=L.Linear(None, 10),
        )

    def __call__(self, x, t, train):
        h = F.max_pooling_2d(F.relu(self.bn1(self.conv1(x), test=not train)), 2)
        h = F.relu(self.bn2(self.conv2(h), test=not train))
        return F.softmax_cross_entropy(self.fc(h), t)


class Recurrent(chainer.Chain):
    def __init__(self, width):
        super().__init__(
            embed=L.EmbedID(10, width), lstm=L.LSTM(width, width), fc=L.Linear(width, 10)
        )

    def __call__(self, words, t, train):
        self.lstm.reset_state()
        loss = 0
        for i in range(words.shape[1]):
            h = self.lstm(F.dropout(self.embed(words[:, i]), train=train))
            loss += F.softmax_cross_entropy(self.fc(h), t)
        return loss


def train(model, x, t):
    optimizer = chainer.optimizers.Adam()
    optimizer.setup(model)
    while True:
        optimizer.update(model, chainer.Variable(x), chainer.Variable(t), True)
        yield


def evaluate(model, x, t):
    """The volatile loss leaves the function, so no `with` block can stand for the flag."""
    return model(chainer.Variable(x, volatile="on"), chainer.Variable(t, volatile="on"), False)
