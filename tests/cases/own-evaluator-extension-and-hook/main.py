import copy
import json

import numpy as np
import chainer
from chainer import functions as F, links as L, reporter
from chainer.dataset import DatasetMixin, convert
from chainer.training import Extension, StandardUpdater, Trainer, extensions, triggers


class Jittered(DatasetMixin):
    def __init__(self, n):
        self.data = np.random.randn(n, 4).astype('f')

    def __len__(self):
        return len(self.data)

    def get_example(self, i):
        return {'x': self.data[i] + np.float32(np.random.rand() / 9), 't': np.int32(i % 2)}


class Model(chainer.Chain):
    def __init__(self):
        super().__init__(fc=L.Linear(4, 5), bn=L.BatchNormalization(5), cls=L.Linear(5, 2))

    def __call__(self, x, t, test=False):
        y = self.cls(F.dropout(self.bn(self.fc(x), test=test)))  # Monte Carlo dropout
        loss = F.softmax_cross_entropy(y, t)
        reporter.report({'loss': loss, 'inputs': len(x), 'peak': x.data.max()}, self)
        return loss


class Validator(extensions.Evaluator):
    default_name = 'val'

    def evaluate(self):
        summary = reporter.DictSummary()
        for batch in copy.copy(self.get_iterator('main')):
            observation = {}
            with reporter.report_scope(observation):
                arrays = convert.concat_examples(batch, self.device)
                inputs = {k: chainer.Variable(v, volatile='on') for k, v in arrays.items()}
                self.get_target('main')(test=True, **inputs)
            summary.add(observation)
        return summary.compute_mean()


class Warmup(Extension):
    invoke_before_training = True

    def __call__(self, trainer):
        trainer.updater.get_optimizer('main').lr = 0.02 * (1 + trainer.updater.iteration)


class DecayWeightsOnly(object):
    name = 'DecayWeightsOnly'

    def __call__(self, opt):
        for name, param in opt.target.namedparams():
            if name.endswith('W'):
                param.grad += 0.1 * param.data + np.random.normal(0, .01, param.shape).astype('f')


def main():
    np.random.seed(16)
    model, best = Model(), []
    opt = chainer.optimizers.MomentumSGD(lr=9)
    opt.setup(model)
    opt.add_hook(DecayWeightsOnly())
    train, valid = chainer.datasets.split_dataset(Jittered(14), 9)
    trainer = Trainer(StandardUpdater(chainer.iterators.SerialIterator(train, 4), opt),
                      (4, 'epoch'), out='.')
    trainer.extend(Validator(chainer.iterators.SerialIterator(valid, 3, False), model))
    trainer.extend(Warmup())
    trainer.extend(lambda t: best.append(t.updater.epoch), name='best',
                   trigger=triggers.MinValueTrigger('val/main/loss'))
    log = extensions.LogReport(['main/loss', 'main/inputs', 'main/peak', 'val/main/loss'],
                               log_name=None)
    trainer.extend(log)
    trainer.run()
    print(json.dumps([best, [[e[k] for k in sorted(e) if 'main' in k] for e in log.log]]))


main()
