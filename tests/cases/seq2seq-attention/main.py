import json

import numpy as np
from chainer import Chain, Variable, functions, links, optimizer, optimizers


class XP:
    lib = np

    @staticmethod
    def fzeros(shape, volatile='auto'):
        return Variable(XP.lib.zeros(shape, dtype=XP.lib.float32), volatile=volatile)

    @staticmethod
    def iarray(words, volatile='auto'):
        return Variable(XP.lib.array(words, dtype=XP.lib.int32), volatile=volatile)


class Attention(Chain):
    def __init__(self, n):
        super().__init__(aw=links.Linear(n, n), pw=links.Linear(n, n), we=links.Linear(n, 1))

    def __call__(self, states, p):
        batch = p.data.shape[0]
        e = [functions.exp(self.we(functions.tanh(self.aw(a) + self.pw(p)))) for a in states]
        total = sum(e)
        context = XP.fzeros(p.data.shape)
        for a, w in zip(states, e):
            context += functions.reshape(functions.batch_matmul(a, w / total), (batch, -1))
        return context


class Translator(Chain):
    def __init__(self, vocab, n):
        super().__init__(
            emb=links.EmbedID(vocab, n),
            enc=links.LSTM(n, n),  # reads the source backwards
            att=Attention(n),
            dec=links.StatelessLSTM(2 * n, n),
            out=links.Linear(n, vocab, wscale=0.5),
        )
        self.n = n

    def steps(self, src, trg, is_training):
        flag = 'off' if is_training else 'on'
        self.enc.reset_state()
        states = [self.enc(functions.dropout(self.emb(XP.iarray(w, flag)), 0.2, is_training))
                  for w in reversed(src)]
        c, h = self.enc.c, self.enc.h
        word = XP.iarray([0] * len(src[0]), flag)
        for i in range(len(src)):
            c, h = self.dec(c, h, functions.concat([self.emb(word), self.att(states, h)]))
            y = self.out(h)
            word = XP.iarray(trg[i] if is_training else y.data.argmax(1), flag)
            yield y, word


np.random.seed(1)
model = Translator(7, 5)
opt = optimizers.AdaGrad(lr=0.1)
opt.setup(model)
opt.add_hook(optimizer.GradientClipping(1))
log = []
for epoch in range(4):
    src = np.random.randint(1, 7, (4, 3)).tolist()
    model.zerograds()
    loss = XP.fzeros(())
    for y, t in model.steps(src, src[::-1], True):
        loss += functions.softmax_cross_entropy(y, t)
    loss.backward()
    opt.update()
    log.append(float(loss.data) / len(src))
hyp = [(y.data.max().item(), w.data.tolist(), y.creator is None)
       for y, w in model.steps(src, None, False)]
print(json.dumps({'log': log, 'hyp': hyp}))
