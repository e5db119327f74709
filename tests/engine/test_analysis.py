import pytest

from chainercompat.migration.sources import SourceError
from support.migration import migrate, migrate_body

LIBRARY = {
    "pkg/__init__.py": "from .nn import *\n",
    "pkg/nn.py": "import chainer.functions as fn\nfrom chainer.functions import relu as act\n",
    "pkg/deep/__init__.py": "",
    "elsewhere/far.py": "from chainer import functions\n",
}


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("main.py", "import chainer.functions.activation.relu as m\nm.relu(x{})"),
        ("main.py", "def f():\n    from chainer import functions\n    functions.relu(x{})"),
        ("main.py", "from chainer.functions import *\nrelu(x{})"),
        ("main.py", "import pkg\npkg.act(x{})"),
        ("main.py", "from pkg import *\nfn.relu(x{})"),
        (
            "main.py",
            "import sys\nsys.path.append('elsewhere')\nimport far\nfar.functions.relu(x{})",
        ),
        ("pkg/deep/use.py", "from ..nn import act\nalias = act\nalias(x{})"),
        (
            "pkg/deep/use.py",
            "from .. import nn\nclass A:\n    f = staticmethod(nn.act)\nnn.act(x{})",
        ),
    ],
)
def test_every_import_spelling_is_resolved(path, source):
    migrated = migrate({**LIBRARY, path: source.format(", use_cudnn=False\n") + "\n"})
    assert "use_cudnn" not in migrated.files[path]


def versions_of(files, **options):
    """The files in which a v1 rule fired."""
    probe = "import chainer\nchainer.Variable(x).data\n"
    migrated = migrate({name: probe + text for name, text in files.items()}, **options)
    return sorted(name for name, text in migrated.files.items() if ".data" not in text)


V1, LATER = "chainer.Variable(x, volatile='off')\n", "chainer.using_config('train', False)\n"


def test_each_file_has_its_own_version_and_the_rest_follow_most():
    assert versions_of({"a.py": ""}) == ["a.py"]
    assert versions_of({"a.py": "", "b.py": LATER}) == []
    assert versions_of({"a.py": "", "b.py": V1 + LATER}) == ["a.py", "b.py"]
    assert versions_of({"a.py": "", "b.py": V1, "c.py": LATER, "d.py": LATER}) == ["b.py"]
    assert versions_of({"a.py": LATER}, from_chainer=1) == ["a.py"]


def test_only_chainers_own_calls_are_evidence():
    assert versions_of({"a.py": LATER + "def f(train):\n    f(train=1)\n"}) == []


@pytest.mark.parametrize(
    "body",
    [
        "F.relu(x, False)  # chainercompat: ignore[use-cudnn]\n",
        "F.relu(x,  # chainercompat: ignore[volatile, use-cudnn]\n       False)\n",
        "# chainercompat: ignore\nF.relu(x, False)\n",
        "def f():  # chainercompat: ignore[use-cudnn]\n    F.relu(x, False)\n",
    ],
)
def test_an_ignore_comment_skips_its_statement_only(body):
    assert migrate_body(body + "F.tanh(x, False)\n").text == body + "F.tanh(x)\n"


def test_an_ignore_comment_in_a_string_is_text():
    assert "False" not in migrate_body("F.relu('# chainercompat: ignore', False)\n").text


def test_an_unknown_rule_in_an_ignore_comment_is_an_error():
    with pytest.raises(SourceError, match=r"main.py:2: unknown rule 'use-cudn'.*'use-cudnn'"):
        migrate("import chainer\nx = 1  # chainercompat: ignore[use-cudn]\n")


def test_cycles_among_classes_imports_and_values_end():
    files = {
        "main.py": "import chainer\nfrom b import *\nclass A(B): pass\nx = []\nx.append(x)\n",
        "b.py": "from main import *\nclass B(A):\n    @property\n    def p(self): return self.p\n",
    }
    assert migrate(files).files == files


FORWARDED = """
def measure(x, labels, *more):
    return len(x), len(labels), [len(each) for each in more]

def forward(*args):
    return measure({})

forward(Variable(x), [1, 2], 'ab')
"""


def test_arguments_that_are_passed_on_keep_their_positions():
    assert "x.size, len(labels), [len(each)" in migrate_body(FORWARDED.format("*args")).text


@pytest.mark.parametrize("given", ["*args[::-1]", "*reversed(args)", "*args, F.relu(x)"])
def test_arguments_that_are_moved_may_be_anywhere(given):
    assert "v1.len_of(labels)" in migrate_body(FORWARDED.format(given)).text


def test_passing_on_one_more_argument_each_time_ends():
    assert migrate_body("def f(*args):\n    f(1, *args)\nf(2)\n").findings == []
