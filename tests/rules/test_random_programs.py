"""Random v1 programs print the same numbers on 1.24 and, migrated, on today's stack."""

import ast
import os
import random

import pytest

from support import oracle
from support.migration import migrate, migrate_rule_by_rule
from support.random_programs import random_program

SEEDS = range(int(os.environ.get("RANDOM_PROGRAMS", "36")))
RTOL = 1e-3  # Several steps of training magnify the last bit.


def statements(text):
    """The program without its layout and its imports, whose order follows the rules'."""
    body = ast.parse(text).body
    return [ast.unparse(s) for s in body if not isinstance(s, (ast.Import, ast.ImportFrom))]


@pytest.mark.parametrize("seed", SEEDS)
def test_it_prints_what_it_printed_on_v1(seed):
    program = random_program(seed)
    migrated = migrate(program)
    oracle.assert_close(oracle.run("today", migrated.files), oracle.run("1.24", program), RTOL)


@pytest.mark.parametrize("seed", SEEDS)
def test_it_does_so_too_where_it_finds_chainers_names_at_run_time(seed):
    program = random_program(seed, indirect=True)
    migrated = migrate(program)
    oracle.assert_close(oracle.run("today", migrated.files), oracle.run("1.24", program), RTOL)


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_one_rule_at_a_time_in_any_order_does_what_one_run_does(seed):
    program = random_program(seed)
    at_once = migrate(program)
    rules = sorted({finding.rule for finding in at_once.findings})
    random.Random(seed).shuffle(rules)
    in_steps = migrate_rule_by_rule(program, rules)
    oracle.assert_close(oracle.run("today", in_steps.files), oracle.run("today", at_once.files))

    # A shim takes `use_cudnn` itself, so the argument stays if the shim comes first.
    rules.sort(key=lambda rule: rule != "use-cudnn")
    assert statements(migrate_rule_by_rule(program, rules).text) == statements(at_once.text)
