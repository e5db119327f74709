"""Chainer's classes as values, as bases and in type tests."""

import pytest

from support.migration import assert_same_numbers, migrate_body

PROGRAMS = {
    "compared": """
        def build(options):
            cell = options.cell
            return cell(4, 3) if cell == L.GRU else cell(3, 2) if cell is L.LSTM else None

        for cell in (L.GRU, L.LSTM):
            options = type('Options', (), {'cell': cell})
            show(sum(param.data.sum() for param in build(options).params()))
    """,
    "variable-subclass": """
        class Tagged(Variable):
            def __init__(self, data, flag):
                super().__init__(data, flag, 'tagged')

        class Frozen(chainer.Variable):
            def __init__(self, data):
                chainer.Variable.__init__(self, data, volatile='on')

        xs = [Tagged(randn(2), 'off'), Tagged(randn(2), 'on'), Frozen(randn(2))]
        show([[x.name, F.tanh(x).creator is None] for x in xs])
    """,
    "call-from-a-mixin": """
        class Measuring(object):
            def __call__(self, x):
                return len(x)

        class Model(chainer.Chain, Measuring):
            pass

        def report(model, x):
            show(model(x))

        report(Model(), Variable(randn(2, 3)))
        show(Measuring()([1]))
    """,
    "deserializer-tested-for": """
        class Counter(chainer.Link):
            def serialize(self, serializer):
                stock = (serializers.NpzDeserializer, serializers.HDF5Deserializer)
                self.seen = [isinstance(serializer, each) for each in stock]
                serializer('count', 1)

        import os, tempfile
        link, seen = Counter(), []
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, 'saved')
            serializers.save_npz(path, link)
            serializers.load_npz(path, link)
            seen.append(link.seen)
            serializers.save_hdf5(path, link)
            serializers.load_hdf5(path, link)
        show(seen, link.seen)
    """,
    "helper-for-any-variable": """
        def number(x):
            return float(x.data) if isinstance(x, Variable) else float(x)

        show([number(each) for each in (2, F.expand_dims(F.sum(Variable(randn(2))), 0))])
    """,
    "bare-gradient-method": """
        def step(param, state):
            param.data -= np.sign(param.grad)

        link, optimizer = L.Linear(2, 2), chainer.GradientMethod()
        optimizer.update_one = step
        optimizer.setup(link)
        optimizer.update(lambda: F.sum(link(randn(3, 2))))
        show(link.W.data)
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_same_numbers(name):
    assert assert_same_numbers(PROGRAMS[name]).manual == []


def test_asking_a_stock_extension_for_its_flag_is_reported():
    migrated = migrate_body("""
        class Mine(training.Extension):
            invoke_before_training = True

        trainer = training.Trainer(updater)
        print(Mine().invoke_before_training)
        print(extensions.LogReport().invoke_before_training)
    """)
    assert migrated.manual == ["invoke-before-training"]
