import pytest

from support.migration import assert_rewrites, assert_same_numbers, assert_untouched, migrate_body

ONLY = {"select": "reported-tuples"}

TRAINING = """
class Model(chainer.Chain):
    def __call__(self, x, t):
        y = self.fc(x)
        loss = F.softmax_cross_entropy(y, t)
        {in_model}
        return loss

class Validation(extensions.Evaluator):
    def evaluate(self):
        result = super(Validation, self).evaluate()
        return {evaluated}

def watch(trainer):
    {in_extension}
    seen.append(sorted(trainer.observation))

model, opt, seen = Model(fc=L.Linear(3, 2)), optimizers.SGD(), []
opt.setup(model)
data = chainer.datasets.TupleDataset(randn(4, 3), np.array([0, 1, 1, 0], 'i'))
updater = training.StandardUpdater(iterators.SerialIterator(data, 2), opt)
trainer = training.Trainer(updater, (2, 'epoch'), out='.')
trainer.extend(Validation(iterators.SerialIterator(data, 2, False, False), model))
trainer.extend(watch, priority=training.PRIORITY_EDITOR)
log = extensions.LogReport(log_name=None)
trainer.extend(log)
trainer.run()
show(seen, [dict(entry, elapsed_time=0) for entry in log.log])
"""
PLAIN = {"in_model": "pass", "evaluated": "result", "in_extension": "pass"}


@pytest.mark.parametrize(
    "places",
    [
        {"in_model": "chainer.report({'loss': loss, 'pair': (loss, 2)}, self)"},
        {"in_model": "chainer.reporter.report(dict(shape=y.shape), self)"},
        {"in_model": "chainer.report({'scores': F.classification_summary(y, t)}, self)"},
        {"in_model": "seen = {}; seen['range'] = y.data.min(), y.data.max(); chainer.report(seen)"},
        {"in_model": "chainer.report({'row%d' % i: (i,) for i in range(2)})"},
        {"evaluated": "{'counts': (3, 4)}"},
        {"in_extension": "trainer.observation['bounds'] = (0.5, 2)"},
        {"in_extension": "trainer.observation.update({'bounds': (0.5, 2)})"},
    ],
)
def test_a_tuple_stays_out_of_the_log(places):
    assert assert_same_numbers(TRAINING.format(**PLAIN | places)).manual == []


def test_a_summary_of_the_programs_own():
    assert_same_numbers("""
        summary = chainer.DictSummary()
        for pair in zip(randn(3), range(3)):
            summary.add({'first': pair[0], 'both': pair})
        show(summary.compute_mean())
    """)


def test_the_brackets_alone_change():
    assert_rewrites("chainer.report({'a': (1, x)})\n", "chainer.report({'a': [1, x]})\n", **ONLY)


def test_a_reader_that_needs_the_tuple_is_reported():
    body = "chainer.report({'n': (1, 2)}, net)\nprint('%d/%d' % trainer.observation['main/n'])\n"
    assert migrate_body(body, **ONLY).manual == ["reported-tuples"]


@pytest.mark.parametrize(
    "body",
    [
        "chainer.report({'loss': loss, 'rows': [1, 2]})\nsizes = {'image': (3, 4)}",
        "reporter = chainer.Reporter()\nreporter.report({'pair': (1, 2)})",
    ],
)
def test_a_tuple_that_reaches_no_summary_is_left_alone(body):
    assert_untouched(body + "\n", **ONLY)


def test_later_code_keeps_its_weights():
    assert_untouched("chainer.report({'loss': (loss, 8)})\n", from_chainer=5)
