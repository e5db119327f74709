"""What the Python 2 rules write, leave alone and report."""

import pytest

from support.migration import assert_rewrites, assert_untouched, migrate, migrate_body

PYTHON2 = {"from_python": 2, "from_chainer": 7}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("n = len(randn(4)) / 2", "n = len(randn(4)) // 2"),
        ("f = lambda x, n: x[:n / 2]", "f = lambda x, n: x[:n // 2]"),
        ("for i in xrange(3): pass", "for i in range(3): pass"),
        ("f = lambda d: sorted(d.iteritems())", "f = lambda d: sorted(d.items())"),
        ("print('a'), 1\nprint", "print('a', 1)\nprint()"),
        ("import types\ntypes.MethodType(f, a, A)", "import types\ntypes.MethodType(f, a)"),
        ("f = lambda n: np.zeros((1, n / 2))", "f = lambda n: np.zeros((1, n // 2))"),
        ("print('a'),", "print('a', end=' ')"),
        ("word = 'a'.decode('utf-8')", "word = 'a'"),
    ],
)
def test_rewrites(before, after):
    assert_rewrites(before + "\n", after + "\n", **PYTHON2)


@pytest.mark.parametrize(
    "body",
    [
        "f = lambda x, n: (x / 2.0, float(x) / n, 1.0 * x / n, F.relu(x) / n)",
        """
        def evaluate(batches, n):
            total = 0
            for x, t in batches:
                loss = F.softmax_cross_entropy(x, t)
                total += chainer.cuda.to_cpu(loss.array) * n
            return total / n
        """,
        "def f(hs, n):\n    a, b = 0.0, 0.0\n    for h in hs:\n        a += h\n    return a / n",
        "import math\nf = lambda x: int(math.ceil(x / 2.0))",
        "def scale(d):\n    d['x'] = d['x'].astype(np.float32)\n    d['x'] /= 255",
        "def f(n=None):\n    return n is not None and n > 0",
        "import math\ndef f(x):\n    n = math.floor(x)\n    return n / 2, int(n)",
        "rows = [line.split(b' ') for line in open('a', 'rb')]",
        "import random\nrandom.shuffle([1, 2])",
        "rows = range(3)\nx = randn(3, 3)[rows, rows], len(rows)",
        "f = lambda d, a, b: ([k for k in d.keys()], dict(zip(a, b)), len(d.values()))",
        "a, b = map(int, '1 2'.split())",
        "from six.moves import zip, xrange\npairs = zip(xrange(2), 'ab')",
        "try:\n    import cPickle as pickle\nexcept ImportError:\n    import pickle",
        "import six\ntext = unicode if six.PY2 else str",
        "f = lambda model, h: model.decode(model.encode(h))",
        "import hashlib\nf = lambda s: hashlib.md5(s.encode('utf-8'))",
        "xs = [i for i in (1, 2)]\nfor i in xs:\n    print(i)",
        "ids = {w: i for i, w in enumerate(sorted(set('ab')))}",
        "for i, w in enumerate(set('ab')):\n    print(i, w)",
    ],
)
def test_untouched(body):
    assert_untouched(body + "\n" * (not body.endswith(" ")), **PYTHON2)


def test_future_division_is_obeyed():
    source = "from __future__ import division\nimport chainer\nprint 1 / 2\n"
    assert migrate(source).text.endswith("print(1 / 2)\n")


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("words = list(set('ab') | set('c'))\nids = dict(zip(words, range(2)))", "hash-order"),
        ("ids = {}\nfor w in dict(a=1):\n    ids[w] = len(ids)", "hash-order"),
        (
            "n = dict(a=1)\nids = {w: i for i, w in enumerate(sorted(n, key=n.get))}",
            "hash-order",
        ),
        ("xs = [1]\nxs = [x for x in xs]\nprint(x)", "leaked-names"),
        ("try:\n    pass\nexcept OSError as e:\n    pass\nprint(e)", "leaked-names"),
        ("f = lambda line: line.decode('euc-jp')", "text-codecs"),
        ("class A(object):\n    def __cmp__(self, other): pass", "special-methods"),
        ("import urllib2\nurllib2.gone()", "moved-modules"),
        ("options = dict(async=1)\noptions['async']", "reserved-names"),
    ],
)
def test_reported(body, rule):
    assert migrate_body(body + "\n", **PYTHON2).manual == [rule]


def test_plain_reports_what_needs_a_shim():
    body = """
        import random
        random.seed(0)
        f = lambda a, b: (a / b, round(a), random.choice(a), cmp(a, b), a.decode('utf-8'))
    """
    migrated = migrate_body(body, plain=True, **PYTHON2)
    assert "py2" not in migrated.text
    assert migrated.manual == ["integer-division", "rounding", "seeded-random", "text-codecs"]


def test_a_package_with_a_reserved_name_moves():
    migrated = migrate({"main.py": "import chainer, async\n", "async/__init__.py": ""})
    assert migrated.text == "import chainer, async_\n"
    assert any("async_/" in note for note in migrated.notes)


def test_a_slice_that_takes_floats_is_no_proof_of_integers():
    migrated = migrate_body("f = lambda a: np.r_[0:a / 2]\n", select="integer-division", **PYTHON2)
    assert migrated.text == "f = lambda a: np.r_[0:py2.div(a, 2)]\n"


def test_a_quotient_shim_is_not_taken_for_a_call_of_chainer():
    body = "def load(x, n):\n    x /= n\n    x = np.sign(x) / np.log(2)\n    print x\n"
    assert "float(" not in migrate_body(body, **PYTHON2).text


@pytest.mark.parametrize(("value", "is_noted"), [("len(rows)", True), ("len(rows) * 1.0", False)])
def test_the_mean_of_reported_integers_is_noted(value, is_noted):
    notes = migrate_body(f"chainer.report({{'rows': {value}}})\n", from_python=2).notes
    assert any("reported integers" in note for note in notes) == is_noted
