import copy
import json

import chainer
from chainer import functions as F
from chainer import links as L
import numpy as np

from rl import RMSpropAsync, SoftmaxOutput, copy_grad, copy_param, init_like_torch


class ActorCritic(chainer.ChainList):

    def __init__(self):
        self.head = L.Linear(3, 6, bias=0.1)
        self.lstm = L.LSTM(6, 6)
        self.pi = L.Linear(6, 2)
        self.v = L.Linear(6, 1)
        super().__init__(self.head, self.lstm, self.pi, self.v)
        init_like_torch(self)

    def pi_and_v(self, state, keep_same_state=False):
        before = self.lstm.h, self.lstm.c
        out = self.lstm(F.relu(self.head(state)))
        if keep_same_state:
            self.lstm.h, self.lstm.c = before
        return SoftmaxOutput(self.pi(out)), self.v(out)

    def unchain_backward(self):
        self.lstm.h.unchain_backward()
        self.lstm.c.unchain_backward()


def observe():
    return chainer.Variable(np.expand_dims(np.random.randn(3).astype(np.float32), 0))


np.random.seed(4)
shared = ActorCritic()
opt = RMSpropAsync(lr=7e-2, eps=1e-1)
opt.setup(shared)
opt.add_hook(chainer.optimizer.GradientClipping(2))
local, history = copy.deepcopy(shared), []
for episode in range(4):
    past = {}
    for t in range(3):
        pout, vout = local.pi_and_v(observe())
        past[t] = (pout.sampled_log_prob, pout.entropy, vout, float(pout.action))
    R, loss = float(local.pi_and_v(observe(), keep_same_state=True)[1].data), 0
    for i in reversed(range(3)):
        log_prob, entropy, v, reward = past[i]
        R = 0.99 * R + reward
        loss -= log_prob * float((R - v).data) + 0.01 * entropy
        loss += F.reshape((v - R) ** 2 / 2, log_prob.data.shape)
    local.zerograds()
    loss.backward()
    shared.zerograds()
    copy_grad(shared, local)
    history.append([float(loss.data), float(opt.compute_grads_norm())])
    opt.update()
    copy_param(local, shared)
    local.unchain_backward()
print(json.dumps(history))
