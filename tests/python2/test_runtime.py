"""`chainercompat.py2` against real Python 2.7."""

import copy
import pickle
import textwrap

import numpy as np
import pytest

from chainercompat import py2
from support.oracle import assert_close, program, run

ON_2 = "import random\nfrom operator import div, idiv\nstandard = random\n"
ON_3 = "import random as standard\nfrom chainercompat.py2 import cmp, div, idiv, random, round\n"

PROGRAMS = {
    "division": """
        values = [7, -7, 2.0, True, np.int32(3), np.float32(2), np.int16(5), np.arange(1, 4),
                  np.ones(3, 'f') * 3]
        show([div(a, b) for a in values for b in values], div(np.arange(3), [2, 2, 2]),
             div(Variable(np.ones(2, 'f')), 2).data, div(10 ** 30, 7))
    """,
    "division in place": """
        whole, real = np.arange(5), np.arange(5.0)
        show(idiv(whole, 2) is whole, idiv(real, 2) is real, whole, real, idiv(7, 2))
    """,
    "round": """
        values = [n / 8.0 for n in range(-30, 30)] + [2.675, 0.49999999999999994, 25, 1e300]
        values += [np.float32(2.5), np.float64(-0.5)] + list(np.random.randn(200) * 100)
        show([repr(round(value, n)) for value in values for n in (0, 1, 2, -1, 400, -400)])
    """,
    "cmp": "show([cmp(a, b) for a in (None, 1, 2.0) for b in (None, 1, 2.0)])",
    "random": """
        draws = []
        for seed in [0, 7, -3, 2 ** 70, 0.25, -1.7, 3.0, 'name', '', np.int64(4)]:
            random.seed(seed)
            for source in (random, random.Random(seed)):
                order = list(range(20))
                source.shuffle(order)
                draws += [order, source.randint(-5, 5), source.randrange(10), source.choice('abc'),
                          source.randrange(50, 3, -4), source.randrange(4.0), standard.random(),
                          source.randrange(2 ** 64), source.sample(range(30), 8),
                          source.sample(range(500), 9), source.sample(range(22), 5),
                          source.gammavariate(1.0, 2.0), source.betavariate(1.0, 3.0)]
        show(draws)
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_same_as_python2(name):
    body = textwrap.dedent(PROGRAMS[name])
    got, want = run("today", program(ON_3 + body)), run("1.24-py2", program(ON_2 + body))
    assert_close(got, want, rtol=1e-6)


def test_a_copied_generator_goes_on_with_the_same_draws():
    source = py2.random.Random(1)
    copies = [copy.deepcopy(source), pickle.loads(pickle.dumps(source))]
    assert [other.randint(0, 10**9) for other in copies] == [source.randint(0, 10**9)] * 2


@pytest.mark.parametrize("arguments", [(0,), (1.5,), (3, 1)])
def test_a_bad_range_is_refused(arguments):
    with pytest.raises(ValueError, match="randrange"):
        py2.random.randrange(*arguments)


def test_decode_takes_text_and_bytes():
    assert py2.decode("語") == py2.decode("語".encode("euc-jp"), "euc-jp") == "語"
    assert py2.decode(np.bytes_(b"a")) == "a"
