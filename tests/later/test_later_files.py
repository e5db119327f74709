"""What Chainer 2 to 6 saved loads today, and training goes on as it did there."""

import pytest

from support import oracle

RELEASES = range(2, 7)
MODEL = """
import pickle

class Net(chainer.Chain):
    def __init__(self):
        super().__init__()
        with self.init_scope():
            self.conv = L.Convolution2D(1, 2, 2)
            self.up = L.Deconvolution2D(2, 1, 2)
            self.fc = L.Linear(None, 3)
            self.bn = C(L.BatchNormalization)(3)
            self.lstm = L.LSTM(3, 3)
            self.rnn = L.NStepGRU(1, 3, 2, 0.0)
            self.spare = L.Linear(None, 2, initialW=initializers.HeNormal())

    def __call__(self, x):
        self.lstm.reset_state()
        h = self.lstm(self.bn(self.fc(self.up(F.tanh(self.conv(x))))))
        return self.rnn(None, [h])[1][0]

def build():
    model, optimizer = L.Classifier(Net()), optimizers.Adam(0.01, eps=0.01)
    optimizer.setup(model)
    optimizer.add_hook(chainer.optimizer.WeightDecay(0.1))
    return model, optimizer

data = [(randn(1, 3, 3), np.int32(i % 2)) for i in range(8)]
x, t = chainer.dataset.concat_examples(data)

def steps(model, optimizer):
    losses = []
    for _ in range(3):
        optimizer.update(model, x, t)
        losses.append(model.loss.data)
    with chainer.using_config('train', False):
        return [losses, model(x, t).data, model.predictor.spare(randn(1, 2)).data]

def trainer_until(epochs):
    model, optimizer = build()
    model.predictor.spare(randn(1, 2))
    updater = training.StandardUpdater(C(iterators.SerialIterator)(data, 4), optimizer)
    trainer = C(training.Trainer)(updater, (epochs, 'epoch'), out='.')
    schedule = C(training.triggers.ManualScheduleTrigger)([1], 'epoch')
    trainer.extend(extensions.ExponentialShift('alpha', 0.5), trigger=schedule)
    best = training.triggers.MinValueTrigger('main/loss')
    trainer.extend(lambda _: fired.append(updater.iteration), 'best', best)
    trainer.extend(extensions.LogReport(log_name=None))
    return trainer

fired = []
"""
STOCK = """
import pickle
C, load_npz, load_hdf5 = lambda stock: stock, serializers.load_npz, serializers.load_hdf5
load_pickle = pickle.load
"""
SAVE = """
model, optimizer = build()
optimizer.update(model, x, t)
with open(FOLDER + '/pickle', 'wb') as file:
    pickle.dump((model, optimizer), file)
steps(model, optimizer)
optimizer.update(model, x, t)
for kind in 'npz', 'hdf5':
    getattr(serializers, 'save_' + kind)(FOLDER + '/model.' + kind, model)
    getattr(serializers, 'save_' + kind)(FOLDER + '/optimizer.' + kind, optimizer)
trainer = trainer_until(2)
trainer.run()
serializers.save_npz(FOLDER + '/snapshot', trainer)
show()
"""
RESUME = """
with open(FOLDER + '/pickle', 'rb') as file:
    seen = [steps(*load_pickle(file))]
for kind, load in ('npz', load_npz), ('hdf5', load_hdf5):
    model, optimizer = build()
    load(FOLDER + '/model.' + kind, model)
    load(FOLDER + '/optimizer.' + kind, optimizer)
    seen.append(steps(model, optimizer))
trainer = trainer_until(4)
load_npz(FOLDER + '/snapshot', trainer)
trainer.run()
show(seen, fired, [row['main/loss'] for row in trainer.get_extension('LogReport').log])
"""


@pytest.mark.parametrize("release", RELEASES)
def test_pickles_archives_and_snapshots_resume_step_for_step(release, tmp_path):
    def run(stack, names, body):
        return oracle.run(stack, oracle.program(f"FOLDER = {str(tmp_path)!r}{names}{MODEL}{body}"))

    loaders = "load_pickle, load_npz, load_hdf5" if release < 6 else "load_pickle"
    shims = f"{STOCK}from chainercompat.v{release} import counterpart as C, {loaders}\n"
    run(oracle.STACK_OF[release], STOCK, SAVE)
    real = run(oracle.STACK_OF[release], STOCK, RESUME)
    oracle.assert_close(run("today", shims, RESUME), real, 1e-3)
