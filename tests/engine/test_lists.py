"""The short cut for plain lists, against libcst."""

import random

import pytest

from chainercompat.migration.editing import comma_lists, plain_lists

GAPS = [", ", ",", ",  ", ",\n    ", ",\n        ", ",\n\n    "]


def random_plan(rng):
    prefixes = [""] * rng.randrange(3) + ["*"] * rng.randrange(2)
    prefixes += ["a=", "b=", "c=", "**"][: rng.randrange(5)]
    gaps = rng.sample(GAPS, rng.randrange(1, 4))
    items = [f"{prefix}_{index}_" for index, prefix in enumerate(prefixes)]
    first = [rng.choice(["", " ", "\n    "]) + item for item in items[:1]]
    skeleton = "(" + "".join(first + [rng.choice(gaps) + item for item in items[1:]]) + ")"
    # The positional arguments after an edited one are always dropped or named.
    kept = rng.randrange(3)
    keywords = tuple(
        "" if i < kept or "*" in prefix else rng.choice([None, f"k{i}", *[""] * bool(prefix)])
        for i, prefix in enumerate(prefixes)
    )
    return skeleton, keywords, ("x", "y")[: rng.randrange(3)], rng.choice([" ", "\n  "])


@pytest.mark.parametrize("seed", range(10))
def test_plain_arguments_come_out_as_from_libcst(seed):
    rng = random.Random(seed)
    for _ in range(100):
        plan = random_plan(rng)
        assert plain_lists.edit_arguments(*plan) == comma_lists.edit_arguments(*plan), plan


@pytest.mark.parametrize("skeleton", ["(_0_,)", "((_0_))", "(a = _0_)", "(_0_  # why\n)", "(_0_ )"])
def test_any_other_arguments_are_left_to_libcst(skeleton):
    assert plain_lists.edit_arguments(skeleton, ("",), ("x",), " ") is None


@pytest.mark.parametrize("indexes", [[0], [1], [2], [0, 1], [2, 0], [1, 2]])
@pytest.mark.parametrize("statement", ["from .a.b import c, d, e", "import a.b, c, d"])
def test_plain_imports_come_out_as_from_libcst(statement, indexes):
    expected = comma_lists.drop_imported_names(statement, indexes)
    assert plain_lists.drop_imported_names(statement, indexes) == expected


@pytest.mark.parametrize("statement", ["from a import (b, c)", "import a as b, c", "import a,b"])
def test_any_other_imports_are_left_to_libcst(statement):
    assert plain_lists.drop_imported_names(statement, [0]) is None
