"""Keep the draws of a seeded `random`.

From the same seed, Python 3's `shuffle`, `randint`, `choice` and their kin draw other numbers. A
project that never seeds `random` is left alone. NumPy's generator has not changed.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.randomness import seeds_random
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import (
    Applies,
    Code,
    File,
    Fix,
    Manual,
    Replace,
    Results,
    Rule,
)

from ._common import py2

rule = Rule(
    before="""
        import random
        random.seed(0)
        index = random.randint(0, 9)
    """,
    after="""
        import random
        random.seed(0)
        index = py2.random.randint(0, 9)
    """,
    applies=Applies.PYTHON2,
)
rule.symptom("inputs", "the `random` module picks and shuffles differently on Python 2 and 3")

_CHANGED = ("betavariate", "choice", "gammavariate", "randint", "randrange", "sample", "shuffle")
_MESSAGE = "Python 3 draws other numbers from the same seed"


@rule.references(*(f"random.{name}" for name in _CHANGED))
def check_draw(node: ast.expr, file: File) -> Results:
    if file.project.ask(seeds_random):
        yield _as_python2(node, file)


@rule.references("random.Random")
def check_generator(node: ast.expr, file: File) -> Results:
    is_unseeded = file.is_called(node) and not file.parent(node).args
    if not is_unseeded or any(file.name_of(it) is None for it in file.attributes("seed")):
        yield _as_python2(node, file)


@rule.references("random.seed")
def check_seed(node: ast.expr, file: File) -> Results:
    """Only integers still lead to the same state."""
    seeds = file.parent(node).args if file.is_called(node) else []
    kinds = ("builtins.str", "builtins.float", "numpy.ndarray")
    if any(value.is_a(*kinds) for seed in seeds for value in file.values(seed)):
        yield _as_python2(node, file)


def _as_python2(node: ast.expr, file: File) -> Fix:
    if file.plain:
        return Manual(node, f"{_MESSAGE}; results that depend on them will differ")
    name = short_name(file.name_of(node))
    return Fix(node, _MESSAGE, Replace(node, Code(f"{{}}.{name}", py2("random"))))
