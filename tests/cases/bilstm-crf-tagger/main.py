# -*- coding: utf-8 -*-
import json

import chainer
import chainer.functions as F
import chainer.links as L
import numpy as xp


class Encoder(L.NStepLSTM):

    def __init__(self, n_in, n_out, dropout=0.3, use_cudnn=False):
        super(Encoder, self).__init__(2, n_in, n_out, dropout, use_cudnn)
        self.state_size = n_out

    def __call__(self, xs, train=True):
        zeros = self.xp.zeros((2, len(xs), self.state_size), dtype=xs[0].dtype)
        hx, cx = [chainer.Variable(zeros, volatile='auto') for _ in 'hc']
        return super(Encoder, self).__call__(hx, cx, xs, train)[2]


class Tagger(chainer.Chain):

    def __init__(self, n_words, n_tags):
        super(Tagger, self).__init__(
            lookup=L.EmbedID(n_words, 3, ignore_label=-1),
            forward=Encoder(3, 4), backward=Encoder(3, 4),
            emit=L.Linear(8, n_tags), crf=L.CRF1d(n_tags))
        self.is_train = True

    def set_train(self, train):
        self.is_train = train

    def scores(self, sentences):
        words = self.lookup(chainer.Variable(xp.concatenate(sentences), volatile=not self.is_train))
        xs = F.split_axis(words, xp.cumsum([len(s) for s in sentences])[:-1].tolist() or 1, 0)
        if isinstance(xs, chainer.Variable):  # 一文だけのとき
            xs = [xs]
        fs = self.forward(xs, train=self.is_train)
        bs = self.backward([x[::-1] for x in xs], train=self.is_train)
        return F.transpose_sequence([self.emit(F.concat([f, b[::-1]])) for f, b in zip(fs, bs)])

    def __call__(self, sentences, tags):
        return self.crf(self.scores(sentences), F.transpose_sequence(tags))

    def decode(self, sentence):
        score, path = self.crf.argmax(self.scores([sentence]))
        return score.data.tolist(), [int(tag[0]) for tag in path], len(path)


xp.random.seed(18)
sentences = [xp.random.randint(0, 8, n).astype('i') for n in (5, 3, 2)]
tagger = Tagger(8, 3)
opt = chainer.optimizers.Adam(0.05)
opt.use_cleargrads()
opt.setup(tagger)
decoded = []
for epoch in range(3):
    tagger.set_train(True)
    opt.update(tagger, sentences, [s % 3 for s in sentences])
    tagger.set_train(False)
    decoded.append(tagger.decode(sentences[0]))
print(json.dumps(decoded))
