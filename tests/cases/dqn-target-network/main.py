import collections
import copy
import json
import random

import numpy as np
from chainer import FunctionSet, Variable, optimizers
import chainer.functions as F

Step = collections.namedtuple('Step', 'state action reward after')


class Agent(object):
    gamma = 0.9

    def __init__(self):
        self.model = FunctionSet(
            l1=F.Linear(3, 8, wscale=np.sqrt(2), bias=0.1),
            norm=F.BatchNormalization(8),
            q_value=F.Linear(8, 2, initialW=np.full((2, 8), 0.01, dtype=np.float32)))
        self.model_target = copy.deepcopy(self.model)
        self.optimizer = optimizers.RMSpropGraves(lr=0.005, alpha=0.95, momentum=0.9, eps=0.01)
        self.optimizer.setup(self.model.collect_parameters())
        self.memory = collections.deque(maxlen=20)

    def q(self, net, state, learning=False):
        s = Variable(np.asarray(state, dtype=np.float32), volatile=not learning)
        return net.q_value(F.relu(net.norm(net.l1(s), not learning)))

    def act(self, state, eps):
        if np.random.rand() < eps:
            return np.random.randint(2)
        return int(np.argmax(self.q(self.model, [state]).data))

    def replay(self):
        batch = Step(*zip(*[self.memory[i] for i in np.random.randint(len(self.memory), size=6)]))
        Q = self.q(self.model, batch.state, learning=True)
        best = list(map(np.max, self.q(self.model_target, batch.after).data))
        target = np.asanyarray(Q.data.copy(), dtype=np.float32)
        for i in range(len(best)):
            target[i, batch.action[i]] = batch.reward[i] + self.gamma * np.tanh(best[i])
        td = Variable(target) - Q
        td_tmp = td.data + 1000.0 * (abs(td.data) <= 1)
        td_clip = td * (abs(td.data) <= 1) + td / abs(td_tmp) * (abs(td.data) > 1)
        self.optimizer.zero_grads()
        loss = F.mean_squared_error(td_clip, Variable(np.zeros((6, 2), dtype=np.float32)))
        loss.backward()
        self.optimizer.update()
        return float(loss.data)

    def target_model_update(self):
        self.model_target.copy_parameters_from(self.model.parameters)


np.random.seed(3)
random.seed(3)
agent = Agent()
state, losses, actions = np.random.randn(3), [], []
for t in range(16):
    action = agent.act(state, 1.0 if t < 10 else 0.2)
    after = np.random.randn(3) + action
    agent.memory.append(Step(state, action, random.random(), after))
    state = after
    actions.append(action)
    if t >= 6:
        losses.append(agent.replay())
    if t % 4 == 3:
        agent.target_model_update()
print(json.dumps({'losses': losses, 'actions': actions}))
