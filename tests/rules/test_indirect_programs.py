"""Programs that reach Chainer by a detour: the numbers stay, or a finding says why not."""

import pytest

from chainercompat.cli import main
from support import oracle
from support.migration import assert_same_numbers, assert_untouched, migrate, migrate_body

SETUP = "from setuptools import setup\nsetup(packages=['kit'])\n"
COUNTER = "import chainer\ndef count(x):\n    return len(x)\ncount([chainer.Link()])\n"

KEPT = {
    "a table of classes": """
        net = chainer.Chain(a=L.Linear(3, 4), b=L.BatchNormalization(4), c=L.LSTM(4, 2))
        COSTS = {L.Linear: 1, L.BatchNormalization: 10, L.LSTM: 100}
        STATEFUL = (L.BatchNormalization, L.LSTM)
        show(sum(COSTS.get(type(link), 0) for link in net.links()),
             sum(type(link) in STATEFUL for link in net.links()))
    """,
    "a table whose keys are called": """
        SIZES = {L.LSTM: (3, 4)}
        show([cls(*sizes).upward.b.data for cls, sizes in SIZES.items()])
    """,
    "the module of a link": """
        link = L.BatchNormalization(4)
        show(link.__module__.startswith('chainer.links'), 'chainer.links' in str(type(link)),
             chainer.Link in type(link).__bases__)
    """,
    "a gradient taken by name": """
        link = L.Linear(3, 2)
        link.zerograds()
        def views():
            return [getattr(p, 'grad').reshape(-1) for p in (link.W, link.b)]
        kept = views()
        F.sum(link(Variable(randn(4, 3)))).backward()
        show(kept)
    """,
    "gradients in one buffer": """
        link, flat = L.Linear(3, 2, nobias=True), np.zeros(8, 'f')
        link.W.grad = flat[:6].reshape(2, 3)
        F.sum(link(Variable(randn(4, 3)))).backward()
        show(flat)
    """,
    "a hook that keeps a gradient": """
        class Echo(object):
            name, earlier = 'echo', 0
            def __call__(self, optimizer):
                gradient = optimizer.target.W.grad
                gradient += 0.5 * self.earlier
                self.earlier = gradient
        link, optimizer = L.Linear(3, 1), optimizers.SGD(0.1)
        optimizer.setup(link)
        optimizer.add_hook(Echo())
        for _ in range(3):
            optimizer.update(lambda x: F.sum(link(x) ** 2), Variable(randn(4, 3)))
        show(link.W.data)
    """,
    "an import in a class": """
        class Zoo(object):
            from chainer.links import LSTM
            def make(self, name):
                return getattr(self, name)(3, 4)
        show(Zoo().make('lstm'.upper()).upward.b.data)
    """,
    "the class of another link": """
        first = L.LSTM(3, 4)
        show(type(first)(3, 2).upward.b.data, first.__class__(3, 2).upward.b.data)
    """,
    "len in evaluated text": """
        x = Variable(randn(2, 3))
        show(eval('len(F.relu(x)), len([1])'))
    """,
    "dispatch on Variable": """
        import functools
        size = functools.singledispatch(lambda x: 0)
        @size.register(Variable)
        def _(x):
            return len(x)
        show(size(Variable(randn(2, 3))))
    """,
    "volatile as the mark of a Variable": """
        show([hasattr(x, 'volatile') for x in (Variable(randn(2)), randn(2))])
    """,
    "a probe for a GPU": """
        show(hasattr(chainer.cuda, 'cupy'))
    """,
    "functions in a table": """
        def apply(function, *arguments):
            return function(*arguments)
        table, x = {'split': F.split_axis, 'count': len}, Variable(randn(2, 3))
        show(apply(table['split'], x, 1, 0).data, apply(table['count'], x))
    """,
}

REPORTED = {
    "a flag set by an import": (
        "version-tests",
        "try:\n    from chainer import configuration\n    new = True\n"
        "except ImportError:\n    new = False\nscale = 1 if new else 2",
    ),
    "a probe for a version": ("version-tests", "scale = 1 if hasattr(chainer, 'config') else 2"),
    "a tried member": (
        "added-members",
        "x = Variable(randn(2))\ntry: x.array\nexcept AttributeError: pass",
    ),
    "a test for any Function": (
        "function-hooks",
        "y = F.relu(Variable(randn(2)))\nis_inner = isinstance(y.creator, chainer.Function)",
    ),
    "listed subclasses": ("lost-track", "kinds = chainer.GradientMethod.__subclasses__()"),
    "a command": (
        "lost-track",
        "import subprocess\nsubprocess.call(['python', '-c', 'import chainer'])",
    ),
    "a patch by name": (
        "patched-chainer",
        "import mock\nmock.patch('chainer.functions.dropout', max)",
    ),
    "an archive": ("lost-track", "import sys\nsys.path.append('code.zip')"),
}


def manual_rules(migrated):
    return [finding.rule for finding in migrated.findings if finding.tier.value == "manual"]


@pytest.mark.parametrize("body", KEPT.values(), ids=KEPT)
def test_the_numbers_are_kept(body):
    assert_same_numbers(body)


@pytest.mark.parametrize(("rule", "body"), REPORTED.values(), ids=REPORTED)
def test_what_cannot_be_kept_is_reported(rule, body):
    assert manual_rules(migrate_body(body + "\n")) == [rule]


def test_a_probe_that_guards_a_new_name_is_left():
    assert_untouched("""
        if hasattr(chainer, 'print_runtime_info'):
            chainer.print_runtime_info()
    """)


def test_a_library_may_be_given_a_variable():
    files = {
        "setup.py": SETUP,
        "kit/__init__.py": COUNTER,
    }
    assert "v1.len_of(x)" in migrate(files, from_chainer=1).files["kit/__init__.py"]


def test_a_constructor_that_a_library_inherits_takes_the_old_arguments():
    dense = "import chainer.links as L\nclass Dense(L.Linear):\n    pass\n"
    migrated = migrate({"setup.py": SETUP, "kit/__init__.py": dense}, from_chainer=1)
    assert "class Dense(v1.Linear)" in migrated.files["kit/__init__.py"]


def test_a_class_that_a_library_only_hands_on_is_reported():
    files = {"setup.py": SETUP, "kit/__init__.py": "from chainer.links import LSTM\n"}
    assert manual_rules(migrate(files, from_chainer=1)) == ["lost-track"]


@pytest.mark.parametrize(
    ("path", "loading"),
    [
        ("nets/tools.py", "import imp\ntools = imp.load_source('it', HERE + '/nets/tools.py')"),
        ("build/lib/tools.py", "sys.path.append(HERE + '/build/lib')\nimport tools"),
    ],
)
def test_code_from_elsewhere_may_be_given_a_variable(path, loading, tmp_path):
    start = "import os, sys\nHERE = os.path.dirname(__file__)\n"
    files = {
        "main.py": oracle.program(f"{start}{loading}\nshow(tools.count(Variable(randn(2, 3))))\n"),
        path: COUNTER,
    }
    oracle.write_files(tmp_path, files)
    assert main(["migrate", "--from", "1", str(tmp_path)]) == 0
    assert oracle.run_script("today", tmp_path / "main.py") == oracle.run("1.24", files) == [6]
