import numpy as np
from chainer import Variable, cuda, functions as F, links as L, optimizer


def init_like_torch(link):
    for l in link.links():
        if isinstance(l, L.Linear):
            stdv = 1 / np.sqrt(l.W.data.shape[1])
            l.W.data[:] = np.random.uniform(-stdv, stdv, size=l.W.data.shape)
            if l.b is not None:
                l.b.data[:] += np.random.uniform(-stdv, stdv, size=l.b.data.shape)


def copy_param(target_link, source_link):
    target_params = dict(target_link.namedparams())
    for name, param in source_link.namedparams():
        target_params[name].data[:] = param.data


def copy_grad(target_link, source_link):
    for target, source in zip(target_link.params(), source_link.params()):
        target.grad[:] = source.grad


class SoftmaxOutput(object):

    def __init__(self, logits):
        self.logits = logits
        self.action = int(np.random.rand() > self.probs.data[0, 0])

    probs = property(lambda self: F.softmax(self.logits))

    @property
    def sampled_log_prob(self):
        return F.select_item(F.log_softmax(self.logits), Variable(np.int32([self.action])))

    @property
    def entropy(self):
        return - F.sum(self.probs * F.log_softmax(self.logits), axis=1)


class RMSpropAsync(optimizer.GradientMethod):

    def __init__(self, lr=0.01, alpha=0.99, eps=1e-8):
        self.lr, self.alpha, self.eps = lr, alpha, eps

    def init_state(self, param, state):
        state['ms'] = cuda.get_array_module(param.data).zeros_like(param.data)

    def update_one_cpu(self, param, state):
        state['ms'] += (1 - self.alpha) * (param.grad ** 2 - state['ms'])
        param.data -= self.lr * param.grad / np.sqrt(state['ms'] + self.eps)
