import numpy as np
from chainer import optimizers

from . import compat


class Classifier(object):
    def __init__(self, hidden, epochs, optimizer=optimizers.MomentumSGD, **net_options):
        self.__dict__.update(hidden=hidden, epochs=epochs, net_options=net_options)
        self.optimizer = optimizer()

    def _wrap(self, array, dtype=np.float32, **kwargs):
        return compat.Var(np.asarray(array, dtype), **kwargs)

    def fit(self, X, y):
        self.network = self.build(X.shape[1], y.max() + 1)
        self.optimizer.setup(self.network)
        for _ in range(self.epochs):
            for rows in np.array_split(np.random.permutation(len(X)), 2):
                loss = compat.F.softmax_cross_entropy(
                    self.network(self._wrap(X[rows])), self._wrap(y[rows], np.int32))
                self.network.zerograds()
                loss.backward()
                self.optimizer.update()
        return self

    def predict_proba(self, X):
        return compat.F.softmax(self.network(self._wrap(X, volatile='on')), False).data

    @property
    def n_parameters_(self):
        return sum(map(len, self.network.params()))

    def flat_weights(self):
        return np.concatenate([p.data.ravel() for p in self.network.params()]).tolist()
