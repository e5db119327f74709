import pytest

from support.migration import assert_rewrites, assert_same_numbers, assert_untouched, migrate_body

DATA = """
data = list(zip(randn(12, 3), np.random.randint(0, 2, 12).astype(np.int32)))
"""
NET = """
class Net(chainer.Chain):
    train = True

    def __call__(self, x):
        return {output}

model = L.Classifier(Net(fc=L.Linear(3, 2)))
optimizer = optimizers.SGD(0.1)
optimizer.setup(model)
"""
TRAINER = """
updater = training.StandardUpdater(iterators.SerialIterator(data, 4), optimizer, device=-1)
trainer = training.Trainer(updater, (3, 'epoch'))
validation = iterators.SerialIterator(data, 6, repeat=False, shuffle=False)
trainer.extend(extensions.Evaluator(validation, model))
log, seen = extensions.LogReport(), []
trainer.extend(log)
"""
RUN = """
trainer.run()
show([[e['main/loss'], e['validation/main/loss']] for e in log.log], seen, np.random.rand())
"""
SWAPPED = ("StandardUpdater", "Evaluator", "Trainer")


def experiment(extra="", output="self.fc(x)"):
    return DATA + NET.format(output=output) + TRAINER + extra + RUN


def shims(migrated):
    return [name for name in SWAPPED if f"v1.{name}" in migrated.text]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("F.relu(self.fc(x))", []),
        ("self.fc(F.reshape(x, (x.shape[0], -1)))", []),
        ("F.dropout(self.fc(x), train=self.train)", []),
        ("F.dropout(self.fc(x))", ["Evaluator"]),
        ("F.dropout(self.fc(x), train=True)", ["Evaluator"]),
        ("self.fc(x) / len(x)", ["StandardUpdater", "Evaluator"]),
        ("self.fc(x - x.data.mean())", ["StandardUpdater", "Evaluator"]),
        ("self.fc(x) * (1 + bool(self.fc(x).volatile))", ["StandardUpdater", "Evaluator"]),
        ("eval('self').fc(x)", ["StandardUpdater", "Evaluator"]),
    ],
)
def test_only_a_model_that_can_tell_gets_the_shims(output, expected):
    migrated = assert_same_numbers(experiment(output=output))
    assert shims(migrated) == expected
    assert "validation = iterators.SerialIterator(" in migrated.text


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ("seen.append(updater.device >= 0)", ["StandardUpdater"]),
        ("trainer.extend(lambda t: seen.append(optimizer.epoch))", ["StandardUpdater"]),
        (
            "trainer.extend(lambda t: seen.append(t.observation['main/loss'].creator is None))",
            ["Trainer"],
        ),
        (
            "trainer.extend(lambda t: seen.append(0), None, (9, 'epoch'), None, len(data) > 0)",
            ["Trainer"],
        ),
        (
            "trainer.extend(extensions.ExponentialShift('lr', 0.5), trigger=(1, 'epoch'))\n"
            "for _ in range(4): updater.update()\n"
            "trainer._start_at = 0\n"
            "serializers.save_npz('snapshot', trainer)\n"
            "serializers.load_npz('snapshot', trainer)",
            ["Trainer"],
        ),
    ],
)
def test_what_else_brings_a_shim(extra, expected):
    assert shims(assert_same_numbers(experiment(extra))) == expected


def test_subclasses_and_the_calls_of_their_base_go_together():
    migrated = assert_same_numbers(
        DATA
        + NET.format(output="self.fc(x)")
        + """
class Own(training.StandardUpdater):
    def update_core(self):
        x, t = self.converter(self.get_iterator('main').next())
        self.get_optimizer('main').update(model, x, t)

class OnDevice(training.StandardUpdater):
    def __init__(self, *args):
        training.StandardUpdater.__init__(self, *args, device=-1)
        assert self.device < 0

for kind in Own, OnDevice:
    kind(iterators.MultiprocessIterator(data, 4, n_processes=1), optimizer).update()
show(model.predictor.fc.W.data)
"""
    )
    assert "Own(training.StandardUpdater)" in migrated.text
    assert migrated.text.count("v1.StandardUpdater") == 2


def test_an_iterator_of_the_project_need_not_count_epochs():
    assert_same_numbers(
        DATA
        + NET.format(output="self.fc(x)")
        + """
class Endless(chainer.dataset.Iterator):
    def __next__(self):
        return data

training.StandardUpdater(Endless(), optimizer).update()
show(model.predictor.fc.W.data)
"""
    )


@pytest.mark.parametrize("options", [{}, {"plain": True}, {"target": 2}])
def test_extension_options_become_plain_code(options):
    extra = """
import os

class Note(training.Extension):
    invoke_before_training = True
    trigger = 4, 'iteration'

    def __call__(self, trainer):
        seen.append(trainer.updater.iteration)

@training.make_extension((5, 'iteration'), None, None, True)
def decorated(trainer):
    seen.append(-trainer.updater.iteration)

def files(trainer):
    seen.append(sorted(os.listdir('result')))

trainer.extend(Note())
trainer.extend(decorated)
trainer.extend(files, trigger=(9, 'iteration'), invoke_before_training=True)
trainer.extend(extensions.snapshot(trigger=(4, 'iteration')))
trainer.extend(extensions.snapshot(trigger=(1, 'iteration')), trigger=(7, 'iteration'))
saver = extensions.snapshot_object(model, 'm{.updater.iteration}', trigger=(5, 'iteration'))
trainer.extend(saver)
trainer.extend(extensions.observe_lr(), invoke_before_training=False)
"""
    migrated = assert_same_numbers(experiment(extra), **options)
    assert "Trainer" not in shims(migrated) and "v1.make_extension" not in migrated.text
    assert not migrated.manual


def test_extension_options_known_only_at_run_time():
    extra = """
for early in True, False:
    @training.make_extension((9, 'iteration'), invoke_before_training=early)
    def note(trainer, early=early):
        seen.append(early)

    trainer.extend(note)
for saver in [extensions.snapshot(trigger=(4, 'iteration'))]:
    trainer.extend(saver)
for trigger in [training.get_trigger((2, 'iteration'))]:
    trainer.extend(lambda t: seen.append(1), trigger=trigger)
    trainer.extend(lambda t: seen.append(2), trigger=trigger)
"""
    assert_same_numbers(experiment(extra))
    manual = migrate_body(experiment(extra), plain=True).manual
    assert manual == ["invoke-before-training", "snapshot-trigger", "shared-trigger"]


def test_batches_that_the_program_handles_itself():
    assert_same_numbers(
        """
        rows = randn(5, 2)
        it = iterators.SerialIterator(rows, 2, False, False)
        first = [batch.shape for batch in it]
        it.epoch = 0
        show(first, it.next(), chainer.dataset.concat_examples(rows[:3]))
        """
    )


def test_the_method_keeps_its_distance_from_other_attributes():
    assert_rewrites(
        """
        class Warmup(training.Extension):
            trigger = 1, 'epoch'
            invoke_before_training = True

            def __call__(self, trainer):
                pass
        """,
        """
        class Warmup(training.Extension):
            trigger = 1, 'epoch'

            def initialize(self, trainer):
                self(trainer)

            def __call__(self, trainer):
                pass
        """,
    )


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("class A(training.Extension):\n  def initialize(self): pass", "invoke-before-training"),
        ("def f(t): t.extend(g(), invoke_before_training=True)", "invoke-before-training"),
        ("r, seen = chainer.Reporter(), {}\nseen['loss'].backward()", "trainer"),
        ("training.updaters.MultiprocessParallelUpdater(batches, optimizer)", "updater"),
    ],
)
def test_what_needs_the_owner(body, rule):
    assert migrate_body(body).manual == [rule]


def test_plain_reports_what_it_cannot_keep():
    migrated = migrate_body(experiment(output="F.dropout(self.fc(x.data))"), plain=True)
    assert migrated.manual == ["updater", "evaluator"] and "v1." not in migrated.text
    shuffled_pass = "iterators.SerialIterator(data, 2, repeat=False)"
    assert migrate_body(shuffled_pass, plain=True).manual == ["iterator-order"]


def test_what_stays():
    assert_untouched(
        """
        trainer = training.Trainer(updater, training.IntervalTrigger(9, 'iteration'))
        trainer.extend(extensions.snapshot(), trigger=(1, 'epoch'))
        daily = training.IntervalTrigger(1, 'epoch')
        names.extend([daily, daily])
        is_standard = isinstance(updater, training.StandardUpdater)
        chainer.dataset.concat_examples([1, 2, 3][:2])
        """
    )
    assert_untouched(experiment(output="F.dropout(self.fc(x))"), from_chainer=2, target=2)


@pytest.mark.parametrize(
    ("converter", "expected"),
    [("", []), (", chainer.dataset.concat_examples", []), (", convert", ["StandardUpdater"])],
)
def test_a_device_may_be_handed_to_the_stock_converter(converter, expected):
    own = f"""
def convert(batch, device):
    assert device < 0
    return chainer.dataset.concat_examples(batch)

class Own(training.StandardUpdater):
    def update_core(self):
        x, t = self.converter(self.get_iterator('main').next(), self.device)
        self.get_optimizer('main').update(model, x, t)

Own(iterators.SerialIterator(data, 4), optimizer{converter}, device=-1).update()
show(model.predictor.fc.W.data)
"""
    assert shims(assert_same_numbers(DATA + NET.format(output="self.fc(x)") + own)) == expected


def test_an_evaluator_that_reports_by_itself_keeps_the_stock_class():
    own = """
class Own(extensions.Evaluator):
    def evaluate(self):
        loss = model(*self.converter(data, self.device))
        chainer.get_current_reporter().report({'loss': loss})
        return {'loss': loss.data}

show(Own(iterators.SerialIterator(data, 4), model)()['loss'])
"""
    assert shims(assert_same_numbers(DATA + NET.format(output="self.fc(x)") + own)) == []


def test_an_own_iterator_may_hand_the_converter_an_array():
    assert_same_numbers("""
        class Noise(chainer.dataset.Iterator):
            def __next__(self):
                return randn(3, 2)

        class Updater(chainer.training.StandardUpdater):
            def update_core(self):
                print(self.converter(self.get_iterator("main").next(), self.device).tolist())

        optimizer = optimizers.SGD()
        optimizer.setup(L.Linear(2, 2))
        Updater(Noise(), optimizer).update()
    """)


def test_a_moved_trigger_gets_a_line_of_its_own_after_a_hanging_call():
    before = """
        trainer = training.Trainer(updater)
        trainer.extend(extensions.snapshot(
            filename='last',
            trigger=(5, 'epoch')))
    """
    after = before.replace("'last',", "'last'),").replace("'epoch')))", "'epoch'))")
    assert_rewrites(before, after, select="snapshot-trigger")
