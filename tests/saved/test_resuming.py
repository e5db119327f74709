"""Training resumed from v1's files takes the steps that 1.24 takes from them."""

import pytest

from chainercompat.cli import main
from support.oracle import assert_close

OPTIMIZERS = "SGD MomentumSGD NesterovAG AdaGrad AdaDelta RMSprop RMSpropGraves SMORMS3 Adam"

MODEL = """
    x, t = randn(12, 3), np.arange(12, dtype=np.int32) % 2

    def build(kind):
        model, optimizer = L.Classifier(L.Linear(3, 2)), kind()
        optimizer.setup(model)
        return model, optimizer

    def train(model, optimizer):
        for _ in range(3):
            optimizer.update(model, x, t)
        return model.predictor.W.data
"""
SAVE = f"""
    results = []
    for name in {OPTIMIZERS.split()}:
        model, optimizer = build(getattr(optimizers, name))
        train(model, optimizer)
        save(name + '.model', model)
        save(name + '.state', optimizer)
        results.append(train(model, optimizer))
    show(results)
"""
RESUME = f"""
    results = []
    for name in {OPTIMIZERS.split()}:
        model, optimizer = build(getattr(home, name))
        load(name + '.model', model)
        load(name + state, optimizer)
        results.append(train(model, optimizer))
    show(results)
"""


@pytest.mark.parametrize("kind", ["npz", "hdf5"])
def test_every_optimizer(run_here, tmp_path, kind):
    want = run_here("1.24", MODEL, f"save = serializers.save_{kind}", SAVE)
    ours = f"from chainercompat import load_{kind} as load, v1; state = '.state'"
    for stack in "2.1", "today":
        for home in "optimizers", "v1":
            assert_close(run_here(stack, MODEL, ours, f"home = {home}", RESUME), want)

    for name in OPTIMIZERS.split():
        old, new, model = (str(tmp_path / f"{name}.{end}") for end in ("state", "new", "model"))
        assert main(["convert", old, new, *(["--model", model] if name == "SGD" else [])]) == 0
    stock = f"load, home, state = serializers.load_{kind}, optimizers, '.new'"
    assert_close(run_here("today", MODEL, stock, RESUME), want)


TRAINER = """
    def build(epochs):
        data = list(zip(randn(12, 3), np.arange(12, dtype=np.int32) % 2))
        model, optimizer = L.Classifier(L.Linear(3, 2)), optimizers.Adam(0.1)
        optimizer.setup(model)
        batches = iterators.SerialIterator(data, 4, shuffle=False)
        updater = training.StandardUpdater(batches, optimizer)
        trainer = training.Trainer(updater, (epochs, 'epoch'))
        trainer.extend(extensions.LinearShift('beta1', (0.9, 0.5), (2, 12)))
        trainer.extend(extensions.LogReport(trigger=(2, 'iteration')))
        trainer.extend(extensions.dump_graph('main/loss'))
        extend(trainer)
        return trainer

    def finish(trainer):
        trainer.run()
        entries = trainer.get_extension('LogReport').log
        log = [[entry['iteration'], entry['main/loss']] for entry in entries]
        optimizer = trainer.updater.get_optimizer('main')
        show(log, optimizer.alpha, optimizer.beta1, optimizer.target.predictor.W.data)
"""
EXTENSIONS = """
    def extend(trainer):
        triggers, Shift = training.triggers, extensions.ExponentialShift
        trainer.extend(Shift('alpha', 0.5), trigger=(4, 'iteration'))
        trainer.extend(Shift('beta2', 0.9), name='decay', trigger=(2, 'epoch'))
        trainer.extend(Shift('eps', 1e3), trigger=triggers.ManualScheduleTrigger([1, 4], 'epoch'))
        trainer.extend(lambda _: None, name='best', trigger=triggers.MinValueTrigger('main/loss'))
"""
SNAPSHOT = """
    trainer = build(2)
    trainer.run()
    save('snapshot', trainer)
    show()
"""
CONTINUE = """
    trainer = build(5)
    load(snapshot, trainer)
    finish(trainer)
"""


@pytest.mark.parametrize("writer", ["1.24", "1.24-py2"])
def test_a_snapshot(run_here, writer):
    stock = "save, load, snapshot = serializers.save_npz, serializers.load_npz, 'snapshot'"
    run_here(writer, TRAINER, EXTENSIONS, stock, SNAPSHOT)
    want = run_here(writer, TRAINER, EXTENSIONS, stock, CONTINUE)
    ours = "from chainercompat import load_npz as load"
    for stack in "1.24", "2.1", "today":
        assert_close(run_here(stack, TRAINER, EXTENSIONS, stock, ours, CONTINUE), want)


def test_a_snapshot_into_the_v1_shims(run_here):
    setup = """
        def build(epochs):
            data = list(zip(randn(12, 3), np.arange(12, dtype=np.int32) % 2))
            model, optimizer = L.Classifier(L.Linear(None, 2)), optimizers.Adam(0.1)
            optimizer.setup(model)
            updater = training.StandardUpdater(iterators.SerialIterator(data, 5), optimizer)
            trainer = training.Trainer(updater, training.get_trigger((epochs, 'epoch')))
            trainer.extend(extensions.LogReport(trigger=(2, 'iteration')))
            trainer.extend(extensions.ExponentialShift('alpha', 0.5), trigger=(1, 'epoch'))
            return trainer
        save, load, snapshot = serializers.save_npz, serializers.load_npz, 'snapshot'
    """
    run_here("1.24", TRAINER, setup, SNAPSHOT)
    want = run_here("1.24", TRAINER, setup, CONTINUE)
    ours = "from chainercompat import load_npz as load, v1; optimizers = training = iterators = v1"
    for stack in "2.1", "today":
        assert_close(run_here(stack, TRAINER, setup, ours, CONTINUE), want)


def test_a_later_snapshot_resumes_on_v1(run_here):
    setup = """
        from chainercompat import load_npz as load
        save, snapshot = serializers.save_npz, 'snapshot'
        def extend(trainer):
            trainer.extend(extensions.ExponentialShift('alpha', 0.5), trigger=(4, 'iteration'))
    """
    run_here("today", TRAINER, setup, SNAPSHOT)
    assert_close(*(run_here(stack, TRAINER, setup, CONTINUE) for stack in ("1.24", "today")))


def test_a_converted_snapshot_loads_in_stock_chainer(run_here, tmp_path):
    setup = """
        save, load, snapshot = serializers.save_npz, serializers.load_npz, 'snapshot'
        extend = lambda trainer: None
    """
    run_here("1.24-py2", TRAINER, setup, SNAPSHOT)
    want = run_here("1.24-py2", TRAINER, setup, CONTINUE)
    assert main(["convert", str(tmp_path / "snapshot"), str(tmp_path / "new")]) == 0
    assert_close(run_here("today", TRAINER, setup, "snapshot = 'new'", CONTINUE), want)
    assert main(["convert", str(tmp_path / "snapshot"), str(tmp_path / "new.h5")]) == 2


def test_convert_says_what_an_exponential_shift_lacks(run_here, tmp_path, capsys):
    setup = "save, load, snapshot = serializers.save_npz, serializers.load_npz, 'snapshot'"
    run_here("1.24", TRAINER, EXTENSIONS, setup, SNAPSHOT)
    want = run_here("1.24", TRAINER, EXTENSIONS, setup, CONTINUE)
    assert main(["convert", str(tmp_path / "snapshot"), str(tmp_path / "new")]) == 0
    warnings = capsys.readouterr().err
    assert "the value of ExponentialShift," in warnings and "decay is left as it is" in warnings
    ours = "from chainercompat import load_npz as load; snapshot = 'new'"
    assert_close(run_here("today", TRAINER, EXTENSIONS, ours, CONTINUE), want)
