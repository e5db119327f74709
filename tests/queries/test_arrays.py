import math
import random

import numpy as np
import pytest

from chainercompat.migration.queries.array_types import Dtype
from chainercompat.migration.queries.arrays import array_type, is_floating
from support.queries import analysed, probed

IMPORTS = "import chainer, numpy as np, chainer.functions as F, chainer.links as L\n"
ANY_RANK = (0, math.inf)


def type_of(body, **beside):
    file = analysed(IMPORTS + body, **beside)
    return array_type(probed(file), file)


@pytest.mark.parametrize(
    ("body", "ranks"),
    [
        ("probe(np.zeros((2, 3))[0])", (1, 1)),
        ("probe(np.zeros((2, 3))[unknown])", (1, math.inf)),
        ("probe(np.zeros(3)[:, None])", (2, 2)),
        ("probe(F.sum(L.Linear(2, 2)(x), axis=1).data)", (1, 1)),
        ("probe(F.softmax_cross_entropy(y, t).data)", (0, 0)),
        ("probe(F.softmax_cross_entropy(y, t, reduce='no').data)", ANY_RANK),
        ("probe(F.softmax_cross_entropy(y, t, **options).data)", ANY_RANK),
        ("loss = F.identity(x)\nprobe(loss)", ANY_RANK),
        ("x = np.zeros(2)\nwhile go:\n    x = x[None]\nprobe(x)", (1, math.inf)),
        ("def f(a, b=np.zeros(2)):\n    probe(b)\nf(1)\nf(1, np.eye(2))", (1, 2)),
        ("def f(a):\n    probe(a)\nf(np.eye(2))\nregister(f)", ANY_RANK),
        (
            "class A:\n    def f(self, a):\n        probe(a)\nA.f(A(), np.eye(2))",
            (2, 2),
        ),
    ],
)
def test_rank(body, ranks):
    found = type_of(body)
    assert (found.min_rank, found.max_rank) == ranks


@pytest.mark.parametrize(
    ("body", "floats"),
    [
        ("t = 0\nfor x in xs:\n    t += F.sum(x).data\nt *= 2\nprobe(t)", True),
        ("t = 0\nfor x in xs:\n    t = t + F.sum(x).data\nprobe(t)", True),
        ("t = 0\nif a:\n    t += 0.5\nif b:\n    t += 1\nprobe(t)", False),
        ("t = 5\nif a:\n    t += 0.5\nprobe(t)", False),
        ("probe(F.reshape(chainer.Variable(np.zeros(4, 'i')), (2, 2)).data)", False),
        ("probe(F.argmax(y).data)", False),
        ("a = np.zeros(3, 'i')\na[0] = 0.5\nprobe(a[0])", False),
        ("a = [0.5]\na.append(1)\nprobe(a[0])", False),
        ("probe(unknown * 0.5)", True),
        ("probe(unknown.astype(np.float32)[0])", True),
    ],
)
def test_floats(body, floats):
    file = analysed(IMPORTS + body)
    assert is_floating(probed(file), file) == floats


def test_a_value_is_followed_into_another_file():
    helper = "import numpy\ndef scale(width):\n    return 1 / numpy.sqrt(width)\n"
    assert type_of("from helper import scale\nprobe(scale(3))", helper=helper).is_wide_numpy_scalar


def test_a_cycle_that_never_settles_does_not_spoil_what_it_reads():
    steps = "".join(f"    x{i} = x{i + 1} * scale\n" for i in range(30))
    body = f"scale = np.sqrt(2)\nx30 = np.ones(2, 'f')\nwhile go:\n{steps}    x30 = x0[None]\n"
    file = analysed(f"{IMPORTS}{body}probe(x0)")
    array_type(probed(file), file)
    assert all(array_type(it, file).is_wide_numpy_scalar for it in file.names("scale")[1:])


LEAVES = [
    "np.ones((2, 2), 'f')",
    "np.ones(2)",
    "np.arange(2)",
    "np.random.rand(2, 2, 2)",
    "2",
    ".5",
]
STEPS = ["({} + {})", "({} * {})", "np.maximum({}, {})", "np.sqrt({})", "np.sum({})", "np.mean({})"]
STEPS += ["np.max({}, axis=0)", "np.ravel({})", "np.asarray({})[0]", "np.argmax({})", "({} > {})"]
STEPS += ["np.asarray({}).astype('i')", "np.asarray({})[None]", "np.reshape({}, (1, -1))"]


def expression(draw, depth):
    if not depth:
        return draw.choice(LEAVES)
    return draw.choice(STEPS).format(expression(draw, depth - 1), expression(draw, depth - 1))


def test_random_expressions_have_the_rank_and_the_kind_that_numpy_gives():
    draw, exact = random.Random(0), 0
    for _ in range(300):
        source = expression(draw, draw.randint(1, 3))
        try:
            value = np.asarray(eval(source))
        except (IndexError, ValueError):
            continue
        found = type_of(f"probe({source})")
        assert found.min_rank <= value.ndim <= found.max_rank, source
        assert Dtype.UNKNOWN in found.dtypes or found.is_floating == (value.dtype.kind == "f"), (
            source
        )
        exact += found.min_rank == found.max_rank and Dtype.UNKNOWN not in found.dtypes
    assert exact > 200
