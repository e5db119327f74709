import json
import pickle

import numpy as np
from chainer import Variable, FunctionSet, optimizers
import chainer.functions as F


class CharRNN(FunctionSet):

    def __init__(self, n_vocab, n_units):
        super(CharRNN, self).__init__(
            embed = F.EmbedID(n_vocab, n_units),
            l1_x  = F.Linear(n_units, 4*n_units),
            l1_h  = F.Linear(n_units, 4*n_units),
            dec   = F.Linear(n_units, n_vocab),
        )
        for param in self.parameters:
            param[:] = np.random.uniform(-0.3, 0.3, param.shape)

    def forward_one_step(self, x_data, y_data, state, train=True, dropout_ratio=0.5):
        x = Variable(x_data, volatile=not train)
        t = Variable(y_data, volatile=not train)

        h0      = self.embed(x)
        h1_in   = self.l1_x(F.dropout(h0, ratio=dropout_ratio, train=train)) + self.l1_h(state['h1'])
        c1, h1  = F.lstm(state['c1'], h1_in)
        y       = self.dec(F.dropout(h1, ratio=dropout_ratio, train=train))
        state   = {'c1': c1, 'h1': h1}

        if train:
            return state, F.softmax_cross_entropy(y, t)
        else:
            return state, F.softmax(y)

def make_initial_state(n_units, batchsize=2, train=True):
    return {name: Variable(np.zeros((batchsize, n_units), dtype=np.float32),
            volatile=not train)
            for name in ('c1', 'h1')}

np.random.seed(7)
text    = 'the quick brown fox jumps over'
vocab   = {c: i for i, c in enumerate(sorted(set(text)))}
data    = np.array([vocab[c] for c in text], dtype=np.int32)
model   = CharRNN(len(vocab), 6)
optimizer = optimizers.RMSprop(lr=2e-2, alpha=0.95, eps=1e-8)
optimizer.setup(model)

state       = make_initial_state(6)
accum_loss  = Variable(np.zeros((), dtype=np.float32))
curve       = []
for i in range(12):
    state, loss_i = model.forward_one_step(data[[i, i+15]], data[[i+1, i+16]], state, dropout_ratio=0.1)
    accum_loss   += loss_i
    if (i + 1) % 4 == 0:  # truncated BPTT
        curve.append(float(accum_loss.data / 4))
        optimizer.zero_grads()
        accum_loss.backward()
        accum_loss.unchain_backward()
        accum_loss = Variable(np.zeros((), dtype=np.float32))
        optimizer.clip_grads(1)
        optimizer.update()
        optimizer.lr *= 0.97

model = pickle.loads(pickle.dumps(model))
state = make_initial_state(6, batchsize=1, train=False)
prev_char, sample = data[:1], []
for i in range(5):
    state, prob = model.forward_one_step(prev_char, prev_char, state, train=False)
    prev_char = np.array([np.argmax(prob.data)], dtype=np.int32)
    sample.append([int(prev_char[0]), float(prob.data.max()), state['h1'].creator is None])
print(json.dumps({'curve': curve, 'sample': sample}))
