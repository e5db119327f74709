"""A rule applies to the releases before its change, and writes plain code where that will do."""

import pytest

from chainercompat.migration.engine.registry import rules
from support import oracle
from support.migration import (
    assert_rewrites,
    assert_same_numbers,
    assert_untouched,
    migrate,
    migrate_body,
)

NORM = "bn = L.BatchNormalization(3)\n"


@pytest.mark.parametrize(
    ("release", "before", "after"),
    [
        (3, NORM, "bn = v3.BatchNormalization(3)\n"),
        (4, NORM, "bn = L.BatchNormalization(3, initial_avg_var=0)\n"),
        (2, "y = F.Softmax(2)(x)\n", "y = F.softmax(x, axis=2)\n"),
        (4, "y, = F.ReLU().apply((x,))\n", "y, = relu.ReLU().apply((x,))\n"),
        (3, "rnn = L.NStepLSTM(1, 2, 3, 0, w)\n", "rnn = L.NStepLSTM(1, 2, 3, 0, initialW=w)\n"),
    ],
)
def test_the_edit_depends_on_the_release(release, before, after):
    assert_rewrites(before, after, from_chainer=release)


@pytest.mark.parametrize(
    ("release", "body"),
    [
        (2, "y = F.softmax_cross_entropy(x, t, False).data\nnet = chainer.Chain(a=L.LSTM(2, 3))\n"),
        (5, NORM),
        (5, "h = F.leaky_relu(x)\nbatches = iterators.SerialIterator(data, 1)\n"),
        (6, "h = F.clip(x, 0.0, 1.0)\nbatches = iterators.SerialIterator(data, 3, False)\n"),
        (7, "init = initializers.Orthogonal()\n"),
    ],
)
def test_code_from_after_the_change_is_left_alone(release, body):
    assert_untouched(body, from_chainer=release)


@pytest.mark.parametrize(("release", "python", "count"), [(3, 2, 1), (3, 3, 0), (5, 2, 0)])
def test_a_set_order_is_reported_where_it_was_fixed(release, python, count):
    body = """
        model = chainer.Chain(word=L.EmbedID(5, 3), out=L.Linear(3, 2))
        flat = np.concatenate([p.grad.ravel() for p in model.params()])
    """
    migrated = migrate_body(body, from_chainer=release, from_python=python)
    assert migrated.manual.count("link-order") == count


@pytest.mark.parametrize("release", [4, 5, 6])
def test_a_batch_may_be_larger_than_the_dataset(release):
    program = oracle.program("""
        for batches in (iterators.SerialIterator([1, 2, 3], 5, shuffle=False),
                        iterators.SerialIterator([1, 2, 3], 7)):
            show([(next(batches), batches.epoch) for _ in range(3)])
    """)
    real = oracle.run(oracle.STACK_OF[release], program)
    assert oracle.run("today", migrate(program, from_chainer=release).files) == real


def test_a_normalization_without_gamma_has_no_such_attribute():
    program = oracle.program("""
        class Norm(L.BatchNormalization):
            def members(self):
                return hasattr(self, 'gamma'), hasattr(self, 'beta')

        show(Norm(2, use_gamma=False).members(), Norm(2).members())
    """)
    real = oracle.run(oracle.STACK_OF[3], program)
    assert oracle.run("today", migrate(program, from_chainer=3).files) == real


def test_a_change_after_the_target_is_left_alone():
    assert_untouched(NORM, from_chainer=2, target=2)


def test_a_symptom_keeps_to_the_releases_before_its_change():
    rule = rules()["batch-normalization"]
    assert "gradients" in [symptom.kind for symptom in rule.symptoms_after(2)]
    assert "gradients" not in [symptom.kind for symptom in rule.symptoms_after(3)]
    assert any("v3.BatchNormalization" in each.cause for each in rule.symptoms_after(3))
    assert rule.symptoms_after(5) == []


def test_the_analysis_follows_sequential_and_function_nodes():
    body = """
        class Double(chainer.FunctionNode):
            def forward(self, inputs):
                return inputs[0] * 2,

        net = chainer.Sequential(L.Linear(2, 2), lambda h: Double().apply((h,))[0])
        y = F.concat(net(randn(2, 2)), axis=0)
    """
    assert "F.concat(list(net(" in migrate_body(body, from_chainer=6).text


@pytest.mark.parametrize("release", [2, 4, 6])
def test_a_program_resumes_from_its_own_files(release):
    body = """
        import pickle
        model, optimizer = L.Linear(3, 2), optimizers.Adam(0.1)
        optimizer.setup(model)
        loss = lambda: F.sum(model(randn(2, 3)) ** 2)
        optimizer.update(loss)
        serializers.save_npz('state', optimizer)
        optimizer = optimizers.Adam(0.1)
        optimizer.setup(model)
        serializers.load_npz('state', optimizer)
        optimizer.update(loss)
        saved = pickle.dumps(model)
        show(pickle.loads(saved)(randn(1, 3)).data)
    """
    assert_same_numbers(body, oracle.STACK_OF[release], from_chainer=release)


def test_a_deconvolution_of_a_plain_array_has_a_gradient():
    body = """
        up = L.Deconvolution2D(1, 2, 3)
        up.cleargrads()
        F.sum(up(randn(2, 1, 2, 2)) ** 2).backward()
        show(up.W.grad)
    """
    assert_same_numbers(body, "6.7", from_chainer=6)
