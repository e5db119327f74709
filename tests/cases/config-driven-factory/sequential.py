import chainer
from chainer import functions, links


def build(spec):
    spec = dict(spec)
    kind = spec.pop('type')
    if hasattr(links, kind):
        return getattr(links, kind)(**spec)
    if kind == 'dropout':
        return lambda x, test: functions.dropout(x, train=not test, **spec)
    return lambda x, test: getattr(functions, kind)(x, **spec)


class Sequential(chainer.Chain):
    def __init__(self, specs):
        super(Sequential, self).__init__()
        self.layers = [build(spec) for spec in specs]
        for i, layer in enumerate(self.layers):
            if isinstance(layer, chainer.Link):
                self.add_link('%s_%d' % (type(layer).__name__.lower(), i), layer)

    def reset(self):
        for layer in self.children():
            if hasattr(layer, 'reset_state'):
                layer.reset_state()

    def __call__(self, x, test=False):
        for layer in self.layers:
            if isinstance(layer, links.BatchNormalization):
                x = layer(x, test=test)
            elif isinstance(layer, chainer.Link):
                x = layer(x)
            else:
                x = layer(x, test)
        return x
