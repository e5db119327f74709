"""An alias in another module is swapped where it is made, and its uses are left alone."""

import pytest

from chainercompat.migration import api
from support.migration import assert_same_numbers, migrate, migrate_once
from support.oracle import program

SHIMS = """
    BatchNormalization LayerNormalization LSTM GRU NStepBiLSTM ConvolutionND
    InceptionBN dropout zoneout leaky_relu clip n_step_bilstm GlorotNormal
    Orthogonal SerialIterator MultiprocessIterator Evaluator GradientNoise
""".split()  # noqa: SIM905
USES = {
    "by name": "from layers import Alias\nmade = Alias(3, 4)\n",
    "by module": "import layers\nmade = layers.Alias(3, 4)\n",
    "by star": "from layers import *\nmade = Alias(3, 4)\n",
    "passed on": "from relay import Other\nmade = Other(3, 4)\n",
    "in a class": "from layers import Config\nmade = Config.Alias(3, 4)\n",
}
NORM = "import chainer.links as L\nNorm = L.BatchNormalization\n"


@pytest.mark.parametrize("shim", SHIMS)
def test_one_run_does_what_runs_file_by_file_do(shim):
    stock = api.stock_name(f"{api.SHIM_PACKAGE}.{shim}")
    files = {
        "layers.py": f"import chainer\nAlias = {stock}\nclass Config:\n    Alias = {stock}\n",
        "relay.py": "from layers import Alias as Other\n",
        **{f"{name}.py": use for name, use in USES.items()},
    }
    together = {name: it.text for name, it in migrate_once(files, from_chainer=1).items()}
    assert together["layers.py"].count(f"v1.{shim}") == 2
    afterwards = migrate_once({**files, "layers.py": together["layers.py"]}, from_chainer=1)
    assert together == {name: it.text for name, it in afterwards.items()}


def test_the_alias_alone_keeps_the_numbers():
    main = program("from layers import Norm\nbn = Norm(3)\nbn(randn(4, 3))\nshow(bn.avg_var)\n")
    assert assert_same_numbers({"main.py": main, "layers.py": NORM}).text == main


@pytest.mark.parametrize("base", ["GradientMethod", "WeightDecay"])
def test_the_alias_of_a_base_class_is_swapped(base):
    main = "from layers import Base\nclass Own(Base):\n    pass\n"
    layers = f"import chainer\nBase = chainer.optimizer.{base}\n"
    migrated = migrate({"layers.py": layers, "main.py": main})
    assert migrated.text == main
    assert f"Base = v1.{base}" in migrated.files["layers.py"]


@pytest.mark.parametrize(("module", "name"), [("chainer", "ON"), ("itertools", "izip")])
def test_the_import_of_an_alias_stays(module, name):
    main = "from layers import alias\nprint(alias)\n"
    layers = f"import {module}\nalias = {module}.{name}\n"
    migrated = migrate({"layers.py": layers, "main.py": main}, from_chainer=1, from_python=2)
    assert migrated.text == main
    assert migrated.files["layers.py"] != layers


def test_a_name_that_is_only_imported_again_is_swapped_at_its_use():
    layers = "from chainer.links import BatchNormalization as Norm\n"
    files = {"layers.py": layers, "main.py": "from layers import Norm\nbn = Norm(3)\n"}
    assert "v1.BatchNormalization(3)" in migrate(files).text


def test_an_alias_in_a_file_that_was_ported_is_swapped_at_its_use():
    ported = NORM + "import chainer\nchainer.config.train\n"
    main = "import chainer\nfrom layers import Norm\nchainer.Variable(Norm(3), volatile='on')\n"
    migrated = migrate({"layers.py": ported, "main.py": main})
    assert migrated.files["layers.py"] == ported
    assert "v1.BatchNormalization(3)" in migrated.text
