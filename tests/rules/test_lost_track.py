"""Chainer's names and the project's code, where the program finds them at run time."""

import json

import pytest

from chainercompat.cli import main
from chainercompat.migration import api
from chainercompat.migration.model import Options
from chainercompat.migration.project import load_project
from support import oracle
from support.migration import (
    assert_rewrites,
    assert_same_numbers,
    assert_untouched,
    migrate,
    migrate_body,
)

# The forget bias of a stock LSTM shows from the second step on.
STEPS = "x = Variable(randn(2, 3))\nshow([cell(x).data for _ in range(3)])\n"
NAME = "name = json.loads('\"LSTM\"')\n"
CELLS = {
    "an alias": "lib = chainer.links\ncell = lib.LSTM(3, 3)",
    "a class attribute": "class Config:\n    lib = L\ncell = Config.lib.LSTM(3, 3)",
    "a default": "def make(lib=L):\n    return lib.LSTM(3, 3)\ncell = make()",
    "a loop": "for lib in (json, L):\n    if hasattr(lib, name):\n"
    "        cell = getattr(lib, name)(3, 3)",
    "a whole call in eval": "cell = eval('L.%s(3, 3)' % name)",
    "eval of a setting": "cell = eval(json.loads('\" chainer.links.LSTM(3, 3)\"'))",
    "eval with its own names": "cell = eval('lib.' + name, {'lib': L})(3, 3)",
    "eval in a function": "def make(n):\n"
    "    return eval('L.{}(n, n)'.format(name))\ncell = make(3)",
    "exec of a template": "exec('cell = L.%s(3, 3)' % name)",
    "exec that imports": "exec('from chainer.links import LSTM as C\\ncell = C(3, 3)')",
    "globals": "from chainer.links import LSTM\nLSTM(1, 1)\ncell = globals()[name](3, 3)",
    "globals, kept": "from chainer.links import LSTM\ng = globals()\ncell = g.get(name)(3, 3)",
    "a module in globals": "cell = getattr(globals()['L'], name)(3, 3)",
    "a star import": "from chainer.links import *\ncell = globals()[name](3, 3)",
    "its own module": "import sys\nfrom chainer.links import LSTM\n"
    "cell = getattr(sys.modules[__name__], name)(3, 3)",
    "getmembers": "import inspect\ncell = dict(inspect.getmembers(L))[name](3, 3)",
    "reduce": "import functools\ncell = functools.reduce(getattr, ['links', name], chainer)(3, 3)",
    "pydoc": "import pydoc\ncell = pydoc.locate('chainer.links.' + name)(3, 3)",
    "a module under global": "def load():\n    global M\n    import chainer.links as M\n"
    "load()\ncell = M.LSTM(3, 3)",
    "a class under global": "def load():\n    global C\n    from chainer.links import LSTM as C\n"
    "def make():\n    return C(3, 3)\nload()\ncell = make()",
    "either import": "if name == 'LSTM':\n    from chainer.links import LSTM as C\n"
    "else:\n    from chainer.links import StatefulGRU as C\ncell = C(3, 3)",
    "either module": "try:\n    import my_links as M\nexcept ImportError:\n"
    "    import chainer.links as M\ncell = M.LSTM(3, 3)",
    "a base class": "class Cell(getattr(L, name)):\n    pass\ncell = Cell(3, 3)",
}


@pytest.mark.parametrize("way", CELLS)
def test_a_link_keeps_its_numbers_through(way):
    assert assert_same_numbers(f"{NAME}{CELLS[way]}\n{STEPS}").manual == []


@pytest.mark.parametrize(
    "lookup", ["getattr(layers, name)", "getattr(__import__(json.loads('\"layers\"')), name)"]
)
def test_a_link_that_a_module_of_the_project_has_imported(lookup):
    body = f"import layers\n{NAME}cell = {lookup}(3, 3)\n{STEPS}"
    layers = "from chainer.links import LSTM\nspare = LSTM(1, 1)\n"
    assert_same_numbers({"main.py": oracle.program(body), "layers.py": layers})


def test_a_function_takes_the_arguments_that_it_lost():
    assert_same_numbers(
        """
        import functools, pickle
        x, t = Variable(randn(3, 4)), Variable(np.array([0, -1, 2], 'i'))
        loss = pickle.loads(pickle.dumps(getattr(F, 'softmax_cross_entropy')))
        relu = functools.partial(F.relu, use_cudnn=False)
        show(loss(x, t, False).data, relu(x).data, vars(F)['dropout'](x, 0.5, False).data)
        """
    )


def test_what_a_looked_up_link_or_function_gives_is_a_variable():
    assert_same_numbers(
        """
        x = Variable(randn(2, 3))
        show(len(getattr(F, 'tanh')(x)), len(getattr(L, 'Linear')(3, 4)(x)))
        """
    )


def test_code_for_a_later_release_gets_that_releases_shims():
    body = f"{NAME}cell = getattr(L, name)(3, 3)\nother = eval('L.%s(3, 3)' % name)\n"
    body += """
bn = vars(L)['BatchNormalization'](3)
bn(randn(4, 3))
x = randn(2, 3)
show(bn.avg_var, cell(x).data, other(x).data, getattr(F, 'ReLU')()(randn(3)).data)
"""
    assert "v2.look_alike(L)" in assert_same_numbers(body, "2.1", from_chainer=2).text


@pytest.mark.parametrize(
    "layer",
    [
        "operator.attrgetter('Linear')(L)(None, 2)",
        "functools.partial(L.Linear)(None, 2)",
        "functools.partial(L.Linear, None)(2)",
    ],
)
def test_a_hidden_link_may_be_lazy(layer):
    assert_same_numbers(
        f"import functools, operator\nshow(sum(p.data.size for p in {layer}.params()))\n"
    )


def test_what_was_looked_up_still_passes_for_the_stock_thing():
    assert_same_numbers(
        """
        kind, act = getattr(L, 'Linear'), getattr(F, 'relu')
        show(isinstance(L.Linear(2, 2), kind), kind is L.Linear, act in (F.tanh, F.relu))
        show(isinstance(L.Linear(2, 2), kind), act is F.relu, {F.relu: 2}[act], act.__name__)
        """
    )


def test_a_look_alike_has_the_lost_names_and_passes_writes_on():
    assert_same_numbers(
        """
        modules = [F, L]
        modules[1].mine = 3
        layer = modules[0].Linear(2, 2, wscale=3)
        show(layer.W.data, modules[0].ReLU()(Variable(randn(3))).data, L.mine, modules[1].__name__)
        """
    )


def test_the_run_time_knows_the_parameters_that_v1_had():
    tables = oracle.run(
        "today",
        "import json\nfrom chainercompat import v1\n"
        "from chainercompat.v1 import look_alikes as it\n"
        "print(json.dumps([it.PARAMETERS, it.LINKS_IN_FUNCTIONS, dir(v1)]))",
    )
    parameters, links, shims = tables
    v1 = api.release(1)
    members = v1.members("chainer.functions")
    takers = {name for name, usual in members.items() if usual in v1.taking("use_cudnn")}
    unanswered = {name for name in takers if name.islower()} - {*parameters, *shims}
    assert unanswered == {"spatial_pyramid_pooling_2d"}  # It fails loudly on its pooling class.
    for name, listed in parameters.items():
        assert tuple(listed.split()) == v1.signature(members[name]).positional
    assert set(links) == {name for name, it in members.items() if it.startswith("chainer.links")}


def test_only_the_place_that_escapes_is_edited():
    assert_rewrites(
        """
        a = L.Linear(3, 4)
        b = L.__dict__[kind](3, 4)
        c = eval('L.' + kind)(3, 4)
        """,
        """
        a = L.Linear(3, 4)
        b = v1.look_alike(L).__dict__[kind](3, 4)
        c = v1.eval('L.' + kind)(3, 4)
        """,
    )


@pytest.mark.parametrize(
    "body",
    [
        "for i in range(3):\n    layer = eval('model.conv%d' % i)\n",
        "exec('model.b{}.W = w'.format(key))\n",
        "import importlib\nnet = importlib.import_module('models.' + kind)\n",
        "version = getattr(chainer, 'missing', None)\n",
        "load = getattr(chainer.datasets, 'get_' + kind)\n",
        "net = globals()[kind]()\n",
        "from chainercompat import v1\ncell = v1.counterpart(getattr(L, kind))(3, 4)\n",
    ],
)
def test_a_lookup_that_cannot_reach_a_change_is_left_alone(body):
    assert_untouched(body)


def test_plain_reports_the_place():
    migrated = migrate_body("cell = getattr(L, kind)(3, 4)\n", plain=True)
    assert (migrated.text, migrated.manual) == ("cell = getattr(L, kind)(3, 4)\n", ["lost-track"])


LOADERS = {
    "exec": "exec(open('out/cell.txt').read())",
    "with": "with open(os.path.join('out', 'cell.txt')) as file:\n"
    "    exec(compile(file.read(), 'cell', 'exec'), globals())",
    "beside the script": "here = os.path.dirname(os.path.abspath(__file__))\n"
    "exec(open('%s/out/cell.txt' % here).read())",
    "a helper": "def load(path):\n    exec(open(path).read(), globals())\n"
    "load(os.path.join('out', 'cell.txt'))",
    "runpy": "import runpy\ncell = runpy.run_path('out/cell.txt', {'L': L})['cell']",
}


@pytest.mark.parametrize("way", LOADERS)
def test_a_file_in_an_ignored_folder_is_followed_through(way, tmp_path):
    files = {
        "main.py": oracle.program(f"import os\n{LOADERS[way]}\n{STEPS}"),
        "out/cell.txt": "cell = L.LSTM(3, 3)\n",
        "out/other.py": "import chainer\nchainer.links.LSTM(3, 3)\n",
        ".gitignore": "out/\n",
    }
    oracle.write_files(tmp_path, files)
    assert main(["migrate", str(tmp_path), "--from", "1"]) == 0
    oracle.assert_close(oracle.run_script("today", tmp_path / "main.py"), oracle.run("1.24", files))
    assert (tmp_path / "out/other.py").read_text() == files["out/other.py"]
    assert main(["migrate", str(tmp_path), "--undo"]) == 0
    assert (tmp_path / "out/cell.txt").read_text() == files["out/cell.txt"]


@pytest.mark.parametrize(
    "load",
    [
        "exec(open(sys.argv[1]).read())",
        "exec(open('missing.conf').read())",
        "exec(open('../outside.py').read())",
        "exec(open('notes.txt').read())",
        "exec(sys.stdin.read())",
        "runpy.run_path(sys.argv[1] + '/model.py')",
    ],
)
def test_code_that_cannot_be_followed_is_reported(load, tmp_path, capsys):
    outside = "import chainer\nchainer.links.LSTM(3, 3)\n"
    files = {"src/main.py": f"import chainer, runpy, sys\n{load}\n", "outside.py": outside}
    oracle.write_files(tmp_path, {**files, "src/notes.txt": "no code (\n", "src/setup.cfg": ""})
    assert main(["migrate", str(tmp_path / "src"), "--from", "1", "--format", "json"]) == 1
    findings = json.loads(capsys.readouterr().out)["findings"]
    assert [(each["rule"], each["line"]) for each in findings] == [("lost-track", 2)]
    assert (tmp_path / "outside.py").read_text() == outside


LIBRARY = """
import chainer

def make_optimizer(model, alpha):
    optimizer = chainer.optimizers.Adam(alpha)
    optimizer.setup(model)
    return optimizer

def count(batch):
    return len(batch), batch.data is None
"""
USER = """
import mylib
model, x = L.Linear(3, 2), Variable(randn(4, 3))
pair = [mylib.make_optimizer(model, alpha) for alpha in (0.001, 0.1)]
for optimizer in pair * 2:
    optimizer.update(lambda: F.sum(model(x) ** 2))
show(model.W.data, mylib.count(x))
"""
# The library's own use shows one optimizer, and an array for a batch.
OWN_USE = "import numpy\nmake_optimizer(chainer.links.Linear(1, 1), 0.1)\ncount(numpy.ones(1))\n"


@pytest.mark.parametrize(
    "library",
    [
        {"mylib.py": LIBRARY},
        {"mylib.py": LIBRARY + OWN_USE, "setup.py": "setup(py_modules=['mylib'])\n"},
        {"mylib/__init__.py": LIBRARY + OWN_USE, "setup.py": "setup(packages=find_packages())\n"},
    ],
    ids=["never called", "installed module", "installed package"],
)
def test_a_library_serves_callers_that_it_does_not_show(library):
    user = {"main.py": oracle.program(USER)}
    migrated = migrate(library, from_chainer=1).files
    got, want = oracle.run("today", migrated | user), oracle.run("1.24", library | user)
    oracle.assert_close(got, want)


@pytest.mark.parametrize(
    "manifest",
    [
        {"pyproject.toml": "[project]\nname = 'mylib'\n"},
        {"setup.cfg": "[options]\npackages = find:\n"},
    ],
    ids=["pyproject.toml", "setup.cfg"],
)
def test_a_declarative_manifest_makes_a_library_too(tmp_path, manifest):
    oracle.write_files(tmp_path, {"mylib/__init__.py": LIBRARY + OWN_USE, **manifest})
    project = load_project(tmp_path, Options(from_chainer=1))
    assert "v1." in project.migrate(tmp_path / "mylib/__init__.py").text


def test_a_program_that_is_not_installed_stays_a_closed_world():
    assert "v1." not in migrate(LIBRARY + OWN_USE, from_chainer=1).text
