"""What is done with a thing decides, and not what it is called."""

import pytest

from support.migration import assert_same_numbers, migrate, migrate_body

TRAINER = """
model, optimizer = L.Linear(3, 2), optimizers.SGD()
optimizer.setup(model)
updater = training.StandardUpdater(batches, optimizer)
trainer = training.Trainer(updater)
"""
ITERATOR = TRAINER + "class Batches(chainer.dataset.Iterator):\n    def __init__(self):\n        "
ADDGRADS = "a = L.Linear(3, 2)\na.addgrads(L.Linear(3, 2))\n"
LAZY = "link = L.Linear(None, 2)\n"
# Each has a shim or a spelling, code that needs it, and code that only sounds as if it did.
PAIRS = {
    "a setup": (
        "v1.SGD",
        TRAINER + "def tune(a, b):\n    a.setup(b)\n    a.update()\n",
        TRAINER + "def tune(options, b):\n    options.setup(b)\n    options.parse_args()\n",
    ),
    "a step count": (
        "v1.SGD",
        TRAINER + "def rewind(a):\n    a.t = 0\n    return a.lr\n",
        TRAINER + "def rewind(option):\n    option.t = 0\n    return option.text\n",
    ),
    "a device": (
        "v1.StandardUpdater",
        TRAINER + "def on_gpu(a):\n    return a.device >= 0\n",
        TRAINER + "def on_gpu(updater):\n    return updater.device >= 0 and updater.shape\n",
    ),
    "an epoch": (
        "v1.StandardUpdater",
        TRAINER + "def decay(a):\n    a.lr = 1 / a.epoch\n",
        TRAINER + "def steps(optimizer):\n    return optimizer.epoch * optimizer.batchsize\n",
    ),
    "a resume": (
        "v1.Trainer",
        TRAINER + "def resume(a):\n    serializers.load_npz('x', a)\n    a.run()\n",
        TRAINER
        + "def load(trainer):\n    serializers.load_npz('x', trainer)\n    trainer.to_gpu()\n",
    ),
    "an iterator's epochs": (
        "v1.StandardUpdater",
        ITERATOR + "pass  # is_new_epoch\n",
        ITERATOR + "self.is_new_epoch = False\n",
    ),
    "a float type": (
        "v1.addgrads",
        ADDGRADS + "f = np.float64\na.add_param('c', 3, dtype=f)\n",
        ADDGRADS + "double = np.float32\na.add_param('c', 3, dtype=double)\n",
    ),
    "a test for a parameter": (
        "getattr(link.W",
        LAZY + "print(hasattr(link, 'W') and x is not None)\n",
        LAZY + "print(hasattr(link, 'W') and link.W.data is not None)\n",
    ),
    "an array module": (
        ".add.at",
        "def add(a):\n    m = chainer.cuda.get_array_module(a)\n    m.scatter_add(a, 0, 1)\n",
        "def add(xp):\n    xp.scatter_add(0, 1)\n",
    ),
    "a drawn matrix": (
        "may flip",
        "generator = np.random.RandomState(1)\nnp.linalg.svd(generator.normal(size=(3, 3)))\n",
        "np.random.seed(1)\ndef normal(): return np.eye(3)\nnp.linalg.svd(normal())\n",
    ),
}


@pytest.mark.parametrize("case", PAIRS)
def test_the_use_decides(case):
    spelling, needing, sounding = PAIRS[case]
    assert spelling in migrate_body(needing).text
    assert spelling not in migrate_body(sounding).text


def test_one_link_under_two_names_is_shared():
    assert_same_numbers("""
        model = L.Linear(3, 2)
        alias = model
        fast, slow = optimizers.Adam(0.5), optimizers.SGD()
        fast.setup(model)
        slow.setup(alias)
        fast.update(lambda: F.sum(model(randn(4, 3))))
        show(model.W.data)
    """)


def test_two_links_under_one_name_are_apart():
    body = """
        class Net(chainer.Chain):
            pass
        def first():
            model, optimizer = Net(), optimizers.Adam()
            optimizer.setup(model)
            return optimizer
        def second():
            model, optimizer = Net(), optimizers.SGD()
            optimizer.setup(model)
            return optimizer
        first(), second()
    """
    assert "v1." not in migrate_body(body).text


def test_a_variable_that_a_loop_gives_to_several_links_is_tied():
    assert_same_numbers("""
        model = chainer.ChainList(L.Linear(3, 3), L.Linear(3, 3))
        W = Variable(randn(3, 3))
        for link in model:
            link.W = W
        optimizer = optimizers.Adam(0.1)
        optimizer.setup(model)
        for _ in range(3):
            optimizer.update(lambda: F.sum(model[0](model[1](randn(4, 3)))))
        show(W.data)
    """)


@pytest.mark.parametrize(
    ("seeding", "reported"), [("seed(1)", True), ("RandomState(1)", True), ("seed()", False)]
)
def test_only_seeded_orthogonal_weights_are_reported(seeding, reported):
    source = f"import chainer, numpy\nnumpy.random.{seeding}\nchainer.initializers.Orthogonal()\n"
    assert bool(migrate(source, from_chainer=1).manual) is reported
