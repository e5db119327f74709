"""Each program runs with Chainer's own classes on 1.24, and with the shims on later versions."""

import pytest

from support.oracle import assert_close, program, run

pytestmark = pytest.mark.parametrize("stack", ["2.1", "today"])

SETUP = """
import copy, itertools, os, types

if chainer.__version__.startswith("1."):
    modules = chainer, iterators, training, training.triggers, extensions
    v1 = types.SimpleNamespace(**{k: v for module in modules for k, v in vars(module).items()})
    volatile_of = lambda x: x.volatile
else:
    from chainercompat import v1
    from chainercompat.v1 import volatile_of

data = list(zip(randn(10, 3), np.random.randint(0, 2, 10).astype(np.int32)))


def state(it):
    return [it.epoch, it.current_position, it.is_new_epoch, it.epoch_detail,
            it.previous_epoch_detail, np.random.rand()]


def sgd(model):
    optimizer = optimizers.SGD(0.1)
    optimizer.setup(model)
    return optimizer


def make_trainer(stop, model=None):
    model = model or L.Classifier(L.Linear(3, 2))
    return v1.Trainer(v1.StandardUpdater(v1.SerialIterator(data, 4), sgd(model)), stop)

"""


def agrees(stack, body):
    source = program(SETUP) + program(body)
    assert_close(run(stack, source), run("1.24", source))


def test_serial_iterator_gives_the_same_batches_and_draws(stack):
    agrees(
        stack,
        """
        seen = []
        for options in itertools.product([1, 3, 7, 8, 16], [True, False], [True, False, None]):
            it = v1.SerialIterator(list(range(7)), *options)
            for _ in range(2):
                seen += [[batch, state(it)] for batch in itertools.islice(it, 9)]
                it.reset()
            it.epoch, it.current_position = 0, 5
            seen.append([it.next(), state(it)])
        show(seen)
        """,
    )


def test_an_array_is_sliced_and_the_stock_converter_takes_the_slice(stack):
    agrees(
        stack,
        """
        batches = list(v1.SerialIterator(randn(5, 2), 2, repeat=False, shuffle=False))
        show([[batch.shape, chainer.dataset.concat_examples(batch, -1)] for batch in batches])
        """,
    )


def test_multiprocess_iterator_reshuffles_at_the_same_moments(stack):
    agrees(
        stack,
        """
        class Noisy(chainer.dataset.DatasetMixin):
            __len__ = lambda self: 5
            get_example = lambda self, i: int(i) + np.random.rand()

        seen = []
        for size, repeat, ahead, memory in [
            (2, True, 1, None), (3, True, 3, None), (7, True, 1, None), (5, True, 2, 100),
            (2, False, 1, None), (2, False, 4, 100),
        ]:
            original = v1.MultiprocessIterator(Noisy(), size, repeat, True, 1, ahead, memory)
            it = copy.copy(original)
            seen += [[batch, state(it)] for batch in itertools.islice(it, 8)]
            if not repeat:
                it.reset()
                seen += [[batch, state(it)] for batch in it]
            it.finalize()
        show(seen)
        """,
    )


def test_iterators_resume_from_the_same_keys(stack):
    agrees(
        stack,
        """
        seen = []
        for kind in v1.SerialIterator, v1.MultiprocessIterator:
            first, second = kind(range(9), 4), kind(range(9), 4)
            first.next()
            serializers.save_npz("it.npz", first)
            serializers.load_npz("it.npz", second)
            seen += [sorted(np.load("it.npz")), state(second), second.next(), second.next()]
            first.finalize(), second.finalize()
        show(seen)
        """,
    )


def test_updater_and_evaluator_pass_variables_and_leave_the_mode_alone(stack):
    agrees(
        stack,
        """
        seen = []

        class Model(chainer.Chain):
            def __call__(self, x, t):
                loss = F.softmax_cross_entropy(self.fc(F.dropout(x)), t)
                apart = self.fc(Variable(x.data))
                seen.append([bool(volatile_of(x)), loss.creator is None, apart.creator is None])
                chainer.report({"loss": loss}, self)
                return loss

        model = Model(fc=L.Linear(3, 2))
        optimizer = sgd(model)
        named = [{"t": t, "x": x} for x, t in data]
        updater = v1.StandardUpdater(v1.SerialIterator(named, 4), optimizer, device=-1)
        trainer = training.Trainer(updater, (2, "epoch"))
        evaluator = v1.Evaluator(v1.SerialIterator(data, 6, False), model, device=-1)
        log = extensions.LogReport()
        trainer.extend(evaluator), trainer.extend(log), trainer.run()
        optimizer.new_epoch()
        updater.device -= 1
        losses = [entry["validation/main/loss"] for entry in log.log]
        show(seen, losses, optimizer.epoch, updater.device, evaluator.device)
        """,
    )


def test_parallel_updater(stack):
    agrees(
        stack,
        """
        class Model(chainer.Chain):
            def __call__(self, x, t):
                return F.softmax_cross_entropy(self.bn(self.fc(x - x.data.mean())), t)

        model = Model(fc=L.Linear(3, 2), bn=L.BatchNormalization(2))
        devices = {"main": -1, "second": -1}
        updater = v1.ParallelUpdater(v1.SerialIterator(data, 8), sgd(model), devices=devices)
        for _ in range(3):
            updater.update()
        show([[each.fc.W.data, each.bn.avg_mean] for each in updater._models.values()])
        """,
    )


def test_a_trigger_serves_several_extensions(stack):
    agrees(
        stack,
        """
        trainer, seen = make_trainer((4, "epoch")), []
        for number, trigger in enumerate([
            v1.IntervalTrigger(3, "iteration"), v1.get_trigger((1.5, "epoch")),
            v1.ManualScheduleTrigger([1, 3], "epoch"), v1.ManualScheduleTrigger(2, "iteration"),
        ]):
            for _ in range(2):
                note = lambda t, number=number: seen.append([number, t.updater.iteration])
                trainer.extend(note, trigger=trigger)
        trainer.run()
        show(seen)
        """,
    )


def test_extensions_before_training_and_snapshots(stack):
    agrees(
        stack,
        """
        trainer, seen = make_trainer((5, "iteration")), []

        class Note(training.Extension):
            invoke_before_training, trigger = True, (4, "iteration")

            def __call__(self, trainer):
                loss = trainer.observation.get("main/loss")
                seen.append([self.name, loss is not None and loss.creator is not None])

        trainer.extend(Note(), "attribute")
        trainer.extend(Note(), "overruled", None, None, False)
        trainer.extend(v1.make_extension((9, "epoch"), None, 400, True)(lambda _: seen.append(0)))
        trainer.extend(v1.snapshot(trigger=(2, "iteration")))
        trainer.extend(v1.snapshot_object(L.Linear(1, 1), "model", trigger=(5, "iteration")))
        trainer.run()
        show(seen, sorted(os.listdir("result")))
        """,
    )


def test_a_resumed_trainer_fires_overdue_epoch_triggers(stack):
    agrees(
        stack,
        """
        def build():
            trainer = make_trainer((5, "epoch"))
            best = training.triggers.MaxValueTrigger("main/loss", (2, "iteration"))
            trainer.extend(extensions.ExponentialShift("lr", 0.5), trigger=(2, "epoch"))
            trainer.extend(extensions.LogReport())
            trainer.extend(lambda t: seen.append(t.updater.iteration), trigger=best)
            trainer.extend(extensions.snapshot(), trigger=(6, "iteration"))
            return trainer

        seen = []
        build().run()
        trainer = build()
        serializers.load_npz("result/snapshot_iter_6", trainer)
        trainer.run()
        log = [[e["iteration"], e["main/loss"]] for e in trainer.get_extension("LogReport").log]
        show(seen, log, trainer.updater.get_optimizer("main").lr)
        """,
    )
