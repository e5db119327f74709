"""Damaged input is read or refused; it never raises anything else, and never loses a byte."""

import os
import random
from pathlib import Path

import pytest

from chainercompat.migration.engine.analysed_project import Engine
from chainercompat.migration.model import Options
from chainercompat.migration.project.language import detect
from chainercompat.migration.project.subprojects import find_subprojects
from chainercompat.migration.sources import SourceError, load
from support.forms import notebook

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 300))
LINES = [
    *("print 'a', b,", "print >>f, `x`", "print", "exec c in d", "raise E, (a, b), t", "x = 07L"),
    *("try:\n\ta\nexcept E, (b, c):\n        d", "def f((a, (b,)), c=1):\n  'doc'\n  pass"),
    *("g = lambda (a, b): [a for c in b, 1]", "f(async=await)", r"s = ur'\u3042', 'C:\Users'"),
    *("import cPickle", "if six.PY2: xrange(3)", "x = f'{y}'", "s = '''\n%d\n'''", "y = 1  # é"),
]
MAGICS = ["%time x = 1", "!ls \\\n -l", "a = %pwd", "%%time", "%%bash", "f?", "if a:\n  %cd /"]
COMMENTS = [
    *("y = 1 / a  # chainercompat: ignore[integer-division]", "# chainercompat: ignore"),
    *("# chainercompat: ignore[rounding, volatile]", "# TODO(chainercompat): rounding: a\n#   b"),
]
SCRAPS = [*"()[]{}'\"\\\n\r\t\f\0 ,:;#%!?`=é\ufeff", "'''", "\\\n", "print", "# coding: sjis\n"]


def damaged(rng, text):
    for _ in range(rng.randrange(3)):
        at = rng.randint(0, len(text))
        text = text[:at] + rng.choice(["", *SCRAPS]) + text[at + rng.randrange(3) :]
    return text


def code(rng, lines):
    return damaged(rng, "\n".join(rng.choices(lines, k=rng.randint(1, 3))))


def script(rng):
    return "a.py", code(rng, LINES).encode()


def cells(rng):
    return "a.ipynb", notebook([code(rng, LINES + MAGICS) for _ in "ab"], rng.choice([3, 4]))


def json_text(rng):
    return "a.ipynb", damaged(rng, notebook(["x = 1"], rng.choice([3, 4])).decode()).encode()


@pytest.mark.parametrize("make", [script, cells, json_text])
def test_damaged_input(make, tmp_path):
    accepted = 0
    for seed in range(ROUNDS):
        name, data = make(random.Random(seed))
        try:
            document = load(Path(name), data)
        except SourceError:
            continue
        accepted += 1
        detect([document], find_subprojects(tmp_path, [])[0])
        saved = document.render(document.text, range(1, document.text.count("\n") + 1))
        assert saved == data or document.conversions, (seed, data)
        assert not load(Path(name), saved).conversions, (seed, data)
    assert accepted > ROUNDS / 4


def test_the_rules_on_damaged_input_with_ignore_comments(tmp_path):
    migrated = 0
    for seed in range(ROUNDS):
        data = code(random.Random(seed), LINES + COMMENTS * 3).encode()
        try:
            document = load(tmp_path / "a.py", data)
            Engine([document], tmp_path, Options(from_chainer=1), {}).migrate(document)
            migrated += 1
        except SourceError as error:
            assert error.__cause__ is None, (seed, data)  # The engine wraps its own faults.
    assert migrated > ROUNDS / 4
