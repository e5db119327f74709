"""The likely cause is the symptom of a rule that has a finding in the original."""

from pathlib import Path

import pytest

from chainercompat.cli import main
from chainercompat.migration.model import Finding, Location, Tier
from chainercompat.verify.causes import findings_of_original, likely_cause
from chainercompat.verify.events import Site
from chainercompat.verify.locating import Onset
from chainercompat.verify.sides import Sides
from support.command import verify
from support.oracle import program, write_files

HERE, ELSEWHERE = Site("main.py", 5), Site("main.py", 9)


def cause(what, here="", elsewhere="", **details):
    findings = {
        site: [Finding(Location(site.line, 1), rule, "said", Tier.PLAIN) for rule in names.split()]
        for site, names in ((HERE, here), (ELSEWHERE, elsewhere))
    }
    return likely_cause(Onset(what, HERE, None, **details), [HERE], findings, 1).text


def test_a_change_that_does_not_reach_the_original_is_not_blamed():
    assert cause("inputs", elsewhere="wscale") == ""
    assert "shuffle" in cause("inputs", elsewhere="iterator-order")


def test_the_mode_of_the_port_tells_two_changes_of_one_link_apart():
    details = {"here": "train-flag", "elsewhere": "batch-normalization"}
    assert "`test=`" in cause("call", **details, name="BatchNormalization", training=True)
    assert "`avg_var`" in cause("call", **details, name="BatchNormalization", training=False)


def test_a_finding_at_the_statement_outranks_one_elsewhere():
    details = {"name": "dropout", "training": False}
    assert "Evaluator" not in cause("call", "train-flag", "evaluator", **details)
    assert "Evaluator" in cause("call", elsewhere="evaluator", **details)


def test_two_causes_that_fit_alike_are_both_named():
    both = cause("weights", elsewhere="optimizer-state zero-filled-grads")
    assert "share their state" in both and "decayed twice" in both


def test_without_a_symptom_a_finding_at_the_statement_is_quoted():
    assert cause("printed", here="data-to-array integer-division") == "integer-division: said"


@pytest.mark.parametrize("was_migrated", [False, True])
def test_the_findings_are_those_of_the_original_by_every_rule(tmp_path, was_migrated):
    source = program("lstm = L.LSTM(3, 4)  # SerialIterator, WeightDecay\n")
    write_files(tmp_path, {"main.py": source, "pyproject.toml": ""})
    if was_migrated:
        main(["migrate", str(tmp_path)])
        assert Path(tmp_path, "main.py").read_text() != source
    write_files(tmp_path, {"pyproject.toml": "[tool.chainercompat]\nignore = ['links']\n"})
    sides = Sides(tmp_path, None, {})
    findings = findings_of_original(sides, sides.era(["python"]), {"main.py"})
    rules = {site: [each.rule for each in found] for site, found in findings.items()}
    assert rules == {Site("main.py", source.count("\n")): ["lstm-forget-bias"]}


def test_what_the_migration_has_mended_is_no_cause(tmp_path):
    source = program("""
        data = np.arange(12, dtype='f').reshape(6, 2) * int(np.version.version[0])
        batches = chainer.iterators.SerialIterator(data, 4)
        show(L.Linear(2, 1)(np.array(batches.next())).data)
    """)
    migrated = verify(tmp_path, source, from_chainer=1)["first_difference"]
    untouched = verify(tmp_path, source, port=source, from_chainer=1)["first_difference"]
    assert "shuffle" in untouched["cause"] and "shuffle" not in (migrated["cause"] or "")
