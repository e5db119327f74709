import contextlib
import functools
import json

import numpy as np
import chainer as ch

MODE = {'train': True}


@contextlib.contextmanager
def evaluating():
    MODE['train'] = False
    try:
        yield
    finally:
        MODE['train'] = True


def takes_arrays(method):
    """Wrap every array argument in a Variable that suits the current mode."""
    @functools.wraps(method)
    def wrapper(self, *args, **kwargs):
        args = [ch.Variable(a, volatile=not MODE['train']) if isinstance(a, np.ndarray) else a
                for a in args]
        return method(self, *args, **kwargs)
    return wrapper


def per_element(loss):
    def averaged(y, t):
        return loss(y, t) / len(y)
    return averaged


@per_element
def squared(y, t):
    return ch.functions.sum((y - t) ** 2)


def layer(*sizes, **options):
    options.setdefault('wscale', 2)
    return ch.links.Linear(*sizes, **options)


class Regressor(ch.Chain):
    def __init__(self):
        super().__init__(hidden=layer(3, 6), norm=ch.links.BatchNormalization(6),
                         gate=ch.links.StatefulGRU(6, 6), head=layer(6, 2, wscale=0.1))

    @takes_arrays
    def predict(self, x, **dropout):
        self.gate.reset_state()
        h = self.norm(self.hidden(x), **{'test': not MODE['train']})
        h = ch.functions.dropout(self.gate(h), train=MODE['train'], **dropout)
        return self.head(h)

    @takes_arrays
    def __call__(self, x, t):
        return squared(self.predict(x, ratio=0.2), t)


np.random.seed(13)
x, t = np.random.randn(6, 3).astype('f'), np.random.randn(6, 2).astype('f')
model = Regressor()
optimizer = ch.optimizers.AdaDelta()
optimizer.setup(model)
report = []
for _ in range(4):
    optimizer.update(model, x, t)
    with evaluating():
        loss = model(x, t)
    report.append((loss.data.tolist(), loss.creator is None, len(model.predict(x))))
print(json.dumps(report))
