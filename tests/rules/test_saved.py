"""The rules for code that reads saved files."""

import pytest

from support.migration import (
    assert_rewrites,
    assert_same_numbers,
    assert_untouched,
    migrate,
    migrate_body,
)
from support.oracle import program, run

STATE = {"select": "load-saved-state npz-file-argument"}
PICKLE = {"select": "load-pickle"}


@pytest.mark.parametrize(
    "target",
    ["optimizers.SGD()", "training.Trainer(updater)", "unknown", "WithOptimizer()"],
)
def test_what_can_hold_an_optimizer_gets_our_loader(target):
    body = f"""
        class WithOptimizer(chainer.Chain):
            def serialize(self, serializer):
                self.optimizer.serialize(serializer)
        serializers.load_hdf5(path, {target})
    """
    assert f"chainercompat.load_hdf5(path, {target})" in migrate_body(body, **STATE).text
    plain = migrate_body(body, plain=True, **STATE)
    assert plain.manual == ["load-saved-state"] and "chainercompat" not in plain.text


@pytest.mark.parametrize("target", [2, 7])
def test_keywords_and_loaders_as_values(target):
    assert_rewrites(
        """
        serializers.load_npz(filename=path, obj=optimizers.SGD())
        load = serializers.load_hdf5 if old else serializers.load_npz
        """,
        """
        chainercompat.load_npz(file=path, obj=optimizers.SGD())
        load = chainercompat.load_hdf5 if old else chainercompat.load_npz
        """,
        target=target,
        **STATE,
    )


def test_a_model_needs_nothing():
    assert_untouched("serializers.load_npz(path, L.Classifier(L.Linear(2, 2)))\n", **STATE)
    assert_untouched("serializers.load_npz(path, optimizers.SGD())\n", from_chainer=7, **STATE)
    assert_untouched("serializers.save_npz(filename=path, obj=model)\n", target=2, **STATE)
    predicting = """
        import chainer
        model = chainer.links.Linear(None, 2)
        chainer.serializers.load_npz(path, model)
        print(model(x))
    """
    assert migrate(predicting, **STATE).findings == []


def test_a_deserializer_of_an_optimizer_is_reported():
    body = "serializers.NpzDeserializer(arrays).load({})\n"
    assert migrate_body(body.format("optimizers.SGD()"), **STATE).manual == ["load-saved-state"]
    assert_untouched(body.format("L.Linear(1, 1)"), **STATE)


def test_a_deserializer_of_chainer_2_is_sent_to_the_loader_of_that_release():
    body = "serializers.NpzDeserializer(arrays).load(optimizers.Adam())\n"
    (finding,) = migrate_body(body, from_chainer=2, **STATE).findings
    assert "`chainercompat.v2.load_npz`" in finding.message


@pytest.mark.parametrize("target", [2, 7])
def test_draws_after_loading_a_lazy_link_from_a_path(target):
    body = """
        import pathlib
        path = pathlib.Path('model')
        serializers.save_npz(filename=path, obj=L.Linear(3, 2))
        model = L.Linear(None, 2)
        serializers.load_npz(filename=path, obj=model)
        show(model(randn(1, 3)).data)
    """
    assert_same_numbers(body, target=target, **STATE)


RESUMING = """
    def build():
        model, optimizer = L.Classifier(L.Linear({size}, 2)), optimizers.MomentumSGD(0.1)
        optimizer.setup(model)
        return model, optimizer

    x, t = randn(4, 3), np.zeros(4, np.int32)
    model, optimizer = build()
    optimizer.update(model, x, t)
    serializers.save_npz('model', model)
    serializers.save_npz('state', optimizer)
    model, optimizer = build()
    serializers.load_npz('model', model)
    serializers.load_npz('state', optimizer)
    optimizer.update(model, x, t)
    show(model.predictor.W.data, randn(1))
"""


@pytest.mark.parametrize("size", [None, 3])
def test_resuming_needs_v1s_optimizer_only_for_lazy_links(size):
    text = assert_same_numbers(RESUMING.format(size=size)).text
    assert ("v1.MomentumSGD" in text) == (size is None)


def test_only_the_optimizer_of_the_loaded_trainer_changes():
    body = """
        resumed, other = optimizers.Adam(), optimizers.RMSprop()
        resumed.setup(L.Linear(None, 2))
        other.setup(L.Linear(None, 2))
        serializers.load_npz(path, training.Trainer(training.StandardUpdater(batches, resumed)))
    """
    text = migrate_body(body, select="resumed-lazy-optimizer").text
    assert text.startswith("resumed, other = v1.Adam(), optimizers.RMSprop()")


def test_an_optimizer_whose_class_is_tested_is_reported():
    body = RESUMING.format(size=None) + "    isinstance(optimizer, optimizers.MomentumSGD)"
    assert migrate_body(body).manual == ["resumed-lazy-optimizer"]


def test_a_revived_link_has_the_members_that_its_migrated_class_uses(tmp_path):
    net = f"""
        import pickle
        class Net(chainer.Chain):
            def __init__(self):
                super(Net, self).__init__(layer=L.Linear(1, 1))
                self.device = -1
            def where(self):
                return self.device
        path = {str(tmp_path / "net.pkl")!r}
    """
    saving = "    with open(path, 'wb') as file: pickle.dump(Net(), file)\n        show()"
    run("1.24", program(net + saving))
    assert_same_numbers(net + "    show(pickle.load(open(path, 'rb')).where())")


@pytest.mark.parametrize(
    "use",
    [
        "load()(x)",
        "load().to_cpu()",
        "load()['model'](x)",
        "model, words = load(); optimizers.SGD().setup(model)",
        "pickle.dump({'net': [L.Linear(1, 1)]}, file)",
    ],
)
def test_a_pickle_that_may_hold_a_model(use):
    body = f"""
        import pickle
        def load():
            return pickle.load(file)
        {use}
    """
    assert "return chainercompat.load_pickle(file)" in migrate_body(body, **PICKLE).text
    assert migrate_body(body, plain=True, **PICKLE).manual == ["load-pickle"]
    assert_untouched(body, from_chainer=7, **PICKLE)
    other = migrate_body(body.replace("pickle", "joblib"), **PICKLE)
    assert other.manual == ["load-pickle"]


def test_a_pickle_of_data_is_left_alone_on_python_3():
    body = """
        import pickle
        pickle.dump({'x': randn(2, 2), 'words': ['a']}, file)
        data = pickle.load(file)
        L.Linear(2, 2)(data['x'].astype('f'))
        print(data.keys(), F.relu(data['x']).data)
    """
    assert_untouched(body, **PICKLE)


@pytest.mark.parametrize(
    "importing",
    [
        "import cPickle as pickle",
        "from six.moves import cPickle as pickle",
        "try:\n    import cPickle as pickle\nexcept ImportError:\n    import pickle",
    ],
)
def test_every_pickle_of_python_2(importing):
    source = f"import chainer\n{importing}\nwords = pickle.loads(data)\n"
    assert "chainercompat.load_pickle(data)" in migrate(source, from_python=2, **PICKLE).text
    plain = migrate(source, from_python=2, plain=True, **PICKLE)
    assert "pickle.loads(data, encoding='latin1')" in plain.text and plain.manual == ["load-pickle"]
