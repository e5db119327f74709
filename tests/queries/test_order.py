"""One search tells what depends on the order of a link's members and of a dict's keys."""

import pytest

from support.migration import migrate_body

SOURCES = {
    "link-order": (
        "model = chainer.Chain(z=L.Linear(1, 1), a=L.Linear(1, 1))",
        "model.namedparams()",
    ),
    "hash-order": ("table = {'z': randn(1), 'a': randn(1)}", "table.items()"),
}
USES = {
    "x = np.array([v for k, v in PAIRS])": True,
    "first = sorted(PAIRS, key=lambda pair: pair[1].size)": True,
    "rows = sorted([v for k, v in PAIRS], key=lambda row: row[0])": True,
    "xs = list(PAIRS)\nfirst = xs[0]\nxs.sort()": True,
    "xs = list(PAIRS)\nif flag:\n    xs.sort()\nfirst = xs[0]": True,
    "def head(xs):\n    return next(iter(xs))\nhead(PAIRS)": True,
    "np.random.seed(0)\nfor k, v in PAIRS:\n    v += np.random.rand()": True,
    "ids = {}\nfor k, v in PAIRS:\n    ids[k] = len(ids)": True,
    "def head(xs):\n    ys = xs\n    zs = ys\n    return zs[0]\nhead(list(PAIRS))": True,
    "def head(xs):\n    xs.sort()\n    return xs[0]\nhead(list(PAIRS))": False,
    "def head(xs):\n    xs = sorted(xs)\n    return xs[0]\nhead(PAIRS)": False,
    "total = sum(v.size for k, v in PAIRS)": False,
    "first = sorted(PAIRS, key=lambda pair: pair[0])[0]": False,
    "first = sorted(PAIRS, key=lambda pair: (pair[1].size, pair[0]))[0]": False,
    "def find(d):\n    return d['a']\nfind(dict(PAIRS))": False,
    "def random_part(v):\n    return v.size\nn = sum(random_part(v) for k, v in PAIRS)": False,
    "n = 0\nfor k, dropout in PAIRS:\n    n += dropout.data.sum()": False,
}


@pytest.mark.parametrize("rule", SOURCES)
@pytest.mark.parametrize("use", USES)
def test_links_and_dicts_get_the_same_answer(rule, use):
    setup, pairs = SOURCES[rule]
    body = f"{setup}\n{use.replace('PAIRS', pairs)}\n"
    assert bool(migrate_body(body, select=rule, from_python=2).findings) == USES[use]


@pytest.mark.parametrize(
    ("body", "matters"),
    [
        ("if p.size:\n        n = p.size\n    p.data += n", True),
        ("n = p.size\n    p.data += n", False),
        ("counter.step(p)", True),
    ],
)
def test_a_value_from_an_earlier_iteration_makes_the_order_count(body, matters):
    counter = "class Counter:\n    def step(me, p):\n        me.n += 1\n        p.data += me.n\n"
    setup = f"{counter}counter, n = Counter(), 0\n{SOURCES['link-order'][0]}\n"
    text = migrate_body(f"{setup}for p in model.params():\n    {body}\n", select="link-order").text
    assert ("v1.params" in text) == matters


@pytest.mark.parametrize(
    "use",
    [
        "other.table = dict(model.namedparams())",
        "rows[0] = dict(model.namedparams())",
        "for k, v in model.namedparams():\n    del rows[v0]",
        "def head(xs):\n    ys = xs\n    return ys[0]\nhead(list(eval('model').namedparams()))",
    ],
)
def test_a_links_order_is_kept_where_it_goes_out_of_sight(use):
    body = f"{SOURCES['link-order'][0]}\n{use}\n"
    assert "v1.namedparams" in migrate_body(body, select="link-order").text
