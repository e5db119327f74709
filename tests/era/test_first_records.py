"""Stores as the first release of chainercompat wrote them."""

import json
import shutil
from pathlib import Path

import pytest

STORES = Path(__file__).with_name("data") / "first-records"


@pytest.fixture
def opened(tree):
    def opened(name):
        shutil.copytree(STORES / name, tree.folder, dirs_exist_ok=True)
        # Under its own name, the store would count for this repository.
        (tree.folder / "store").rename(tree.folder / ".chainercompat")
        return tree

    return opened


def test_a_lower_bound_is_dated_again(opened):
    tree = opened("later")
    assert tree.versions() == {"a.py": 4}
    tree.migrate()
    record = json.loads((tree.folder / ".chainercompat/record.json").read_text())
    assert (record["format"], record["files"]["a.py"]["chainer"]["version"]) == (1, 4)
    assert tree.write({"requirements.txt": "chainer==7.8.1"}).versions() == {"a.py": 4}


def test_what_a_flag_set_stays(opened):
    assert opened("flag").versions() == {"a.py": 3}


def test_a_later_release_gives_way_to_a_flag_since_no_edit_rests_on_it(opened):
    assert opened("flag").versions("chainer", "--from", "1") == {"a.py": 1}


def test_a_guess_stays_only_where_an_edit_for_chainer_1_rests_on_it(opened):
    tree = opened("guess")
    assert tree.versions() == {"edited.py": (1, [*range(1, 8)]), "printing.py": 5, "plain.py": 5}
    assert set(tree.versions("python").values()) == {2}
    assert len(tree.guesses()) == len(tree.guesses()) == 1
    tree.report(".", "--undo")
    assert set(tree.versions().values()) == {5}


def test_without_its_original_a_migrated_file_keeps_its_entry(opened):
    tree = opened("guess")
    shutil.rmtree(tree.folder / ".chainercompat/originals")
    assert tree.versions()["printing.py"][0] == 1


def test_a_guess_that_only_respelled_is_no_finding(opened):
    assert opened("respelled").guesses() == []


def test_a_proof_stays_though_migration_erased_it(opened):
    tree = opened("proof")
    assert tree.versions() == {"a.py": 1, "b.py": 1}
    assert tree.guesses() == []
