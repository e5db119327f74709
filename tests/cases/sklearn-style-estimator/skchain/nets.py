from chainer import Chain

from .compat import BatchNormalization, F, Linear, PReLU


class MLP(Chain):
    def __init__(self, n_in, n_hidden, n_out, activation='relu'):
        layers = dict(input=Linear(n_in, n_hidden, 2.0, nobias=True))
        layers['bn'] = BatchNormalization(n_hidden)
        if activation == 'prelu':
            layers['act'] = PReLU()
        layers.update(classify=Linear(None, n_out))
        super(MLP, self).__init__(**layers)
        if activation != 'prelu':
            self.act = getattr(F, activation)

    def __call__(self, x):
        return self.classify(self.act(self.bn(self.input(x), test=x.volatile == 'on')))
