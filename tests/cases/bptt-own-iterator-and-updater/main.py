from __future__ import division, print_function
import json

import numpy as np

import chainer
import chainer.functions as F
import chainer.links as L
from chainer import training
from chainer.training import extensions


class LanguageModel(chainer.Chain):
    def __init__(self, n_vocab, n_units, train=True):
        super(LanguageModel, self).__init__(
            embed=L.EmbedID(n_vocab, n_units), rnn=L.LSTM(n_units, n_units),
            decode=L.Linear(n_units, n_vocab))
        for param in self.params():
            param.data[...] = np.random.uniform(-0.5, 0.5, param.data.shape)
        self.train = train

    def __call__(self, x):
        return self.decode(F.dropout(self.rnn(self.embed(x)), train=self.train))


class Lanes(chainer.dataset.Iterator):
    def __init__(self, words, lanes, repeat=True):
        self.words, self.repeat = words, repeat
        self.starts = [i * len(words) // lanes for i in range(lanes)]
        self.epoch = self.iteration = 0
        self.is_new_epoch = False

    def __next__(self):
        if not self.repeat and self.epoch:
            raise StopIteration
        pairs = [self.words.take([s + self.iteration, s + self.iteration + 1], mode='wrap')
                 for s in self.starts]
        self.iteration += 1
        self.is_new_epoch = self.epoch < int(self.epoch_detail)
        self.epoch = int(self.epoch_detail)
        return [tuple(pair) for pair in pairs]

    @property
    def epoch_detail(self):
        return self.iteration * len(self.starts) / len(self.words)


class WindowUpdater(training.StandardUpdater):
    def update_core(self):
        optimizer = self._optimizers['main']
        batches = [self.converter(next(self._iterators['main']), self.device) for _ in range(3)]
        loss = sum(optimizer.target(*map(chainer.Variable, batch)) for batch in batches)
        optimizer.target.cleargrads()
        loss.backward()
        loss.unchain_backward()
        optimizer.update()


def perplexity(result):
    for key in ('main', 'validation/main'):
        result[key + '/perplexity'] = float(np.exp(result[key + '/loss']))


np.random.seed(15)
corpus = np.random.randint(0, 6, 36).astype(np.int32)
model = L.Classifier(LanguageModel(6, 4))
model.compute_accuracy = False
optimizer = chainer.optimizers.SGD(lr=1.0)
optimizer.setup(model)
optimizer.add_hook(chainer.optimizer.GradientClipping(0.5))
trainer = training.Trainer(WindowUpdater(Lanes(corpus[:24], 2), optimizer), (3, 'epoch'), '.')
eval_model = model.copy()  # shares the parameters, not the state
eval_rnn = eval_model.predictor
eval_rnn.train = False
trainer.extend(extensions.Evaluator(Lanes(corpus[24:], 1, repeat=False), eval_model,
                                    eval_hook=lambda _: eval_rnn.rnn.reset_state()))
trainer.extend(extensions.ExponentialShift('lr', 0.5), trigger=(1, 'epoch'))
trainer.extend(extensions.LogReport(postprocess=perplexity, log_name=None))
trainer.run()
print(json.dumps([{k: v for k, v in entry.items() if k != 'elapsed_time'}
                  for entry in trainer.get_extension('LogReport').log]))
