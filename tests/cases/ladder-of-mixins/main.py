import json

import numpy as np
import chainer
import chainer.functions as F
import chainer.links as L


class ModeMixin(object):
    _phase = 'train'

    @property
    def test(self):
        return self._phase != 'train'

    def set_phase(self, phase):
        for link in self.links():
            if isinstance(link, ModeMixin):
                link._phase = phase
        return self


class NoiseMixin(object):
    def corrupt(self, h):
        return F.dropout(h, self.noise, not self.test)


class Trainable(object):
    def compile(self, name, **hyper):
        self.optimizer = getattr(chainer.optimizers, name)(**hyper)
        self.optimizer.setup(self)

    def fit(self, *arrays):
        self.set_phase('train')
        self.optimizer.update(self.cost, *map(chainer.Variable, arrays))

    def score(self, *arrays):
        variables = [chainer.Variable(a, volatile=chainer.flag.ON) for a in arrays]
        return self.set_phase('test').cost(*variables)


class Base(chainer.Chain, ModeMixin):
    def __init__(self, noise=0.2, **links):
        super(Base, self).__init__(**links)
        self.noise = noise


class Rung(NoiseMixin, Base):
    def __init__(self, n_in, n_out):
        super(Rung, self).__init__(up=L.Linear(n_in, n_out, nobias=True), down=L.Linear(n_out, n_in),
                                   bn=L.BatchNormalization(n_out, 0.5), noise=0.1)

    def __call__(self, x):
        z = self.bn(self.corrupt(self.up(x)), test=self.test)
        return F.relu(z), F.sum((self.down(z) - x) ** 2) / len(x)


class Ladder(Trainable, ModeMixin, chainer.ChainList):
    def __init__(self, *sizes):
        chainer.ChainList.__init__(self, *[Rung(a, b) for a, b in zip(sizes, sizes[1:])])

    def cost(self, h, t):
        total = 0
        for depth, rung in enumerate(self):
            h, reconstruction = rung(h)
            total += reconstruction * (len(self) - depth)
        return total + F.softmax_cross_entropy(h, t, use_cudnn=False)


np.random.seed(11)
x, t = np.random.randn(8, 5).astype(np.float32), np.random.randint(0, 3, 8).astype(np.int32)
ladder = Ladder(5, 4, 3)
ladder.compile('SMORMS3', lr=0.02)
scores = []
for _ in range(4):
    ladder.fit(x, t)
    scores.append(ladder.score(x, t))
print(json.dumps([[float(s.data), bool(s.volatile)] for s in scores]))
