"""The kept originals follow the tree, and whatever `migrate` overwrites can be had back."""

import random
import subprocess
from pathlib import Path

import pytest

from chainercompat.migration.project import kept_originals
from support.command import verify

EDITS = {
    "another line": lambda text: text + "scale = 2\n",
    "the very line that is migrated": lambda text: text.replace("F.relu(x,", "F.tanh(2 * x,"),
}


def kept(here):
    return [original.copy.read_text() for original in kept_originals(here.folder)]


def stored(here):
    return {path.read_text() for path in Path(".chainercompat").rglob("*.orig")}


def git(*arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@localhost")
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def as_released(here):
    """Release 0.1 kept no migrated text."""
    for path in Path(".chainercompat").rglob("*.migrated"):
        path.unlink()


@pytest.mark.parametrize("store", [lambda here: None, as_released], ids=["today", "format 1"])
@pytest.mark.parametrize("edit", EDITS)
def test_after_a_checkout_and_an_edit(here, edit, store):
    old = here.OLD + "y = F.sigmoid(1, use_cudnn=False)\n" * (store is as_released)
    edited = EDITS[edit](old)
    here.write({"a.py": old})
    here.migrate(".")
    store(here)
    here.write({"a.py": edited})
    here.migrate(".")
    assert kept(here) == [edited]
    assert here.migrate(".", "--undo").status == 0
    assert here.read("a.py") == edited
    assert stored(here) == {old, edited}


def test_each_branch_has_its_own_original(here):
    texts = {"one": here.OLD, "two": EDITS["another line"](here.OLD)}
    git("init", "-q")
    git("commit", "--allow-empty", "-m", "start")
    git("tag", "start")
    for branch, text in texts.items():
        git("checkout", "-b", branch, "start")
        here.write({"a.py": text, f"only_{branch}.py": here.OLD})
        here.migrate(".")
        git("add", ".")
        git("commit", "-m", "migrate")
    for branch, text in [*texts.items()] * 2:  # The second time, after an undo that was undone.
        git("checkout", branch)
        assert kept(here)[0] == text
        assert here.migrate(".", "--undo").status == 0
        assert here.read("a.py") == text
        git("checkout", ".")


def test_a_fix_by_hand_that_is_migrated_again_is_kept_beside_the_original(here):
    here.write({"a.py": here.OLD})
    here.migrate(".")
    fixed = here.NEW + "mine = F.relu(1, use_cudnn=True)\n"
    here.write({"a.py": fixed})
    here.migrate(".")
    assert (kept(here), stored(here)) == ([here.OLD], {here.OLD, fixed})


def test_undo_leaves_an_edit_of_the_original_alone(here):
    here.write({"a.py": here.OLD})
    here.migrate(".")
    here.write({"a.py": here.OLD + "scale = 2\n"})
    assert here.migrate(".", "--undo").status == 0
    assert here.read("a.py") == here.OLD + "scale = 2\n"


@pytest.mark.parametrize("seed", range(10))
def test_no_history_loses_a_text(here, seed):
    rng, seen, overwritten = random.Random(seed), [here.OLD], set()
    here.write({"a.py": here.OLD})
    for step in range(12):
        text = rng.choice(seen) + rng.choice(
            ["", f"x = {step}\n", f"F.relu({step}, use_cudnn=1)\n"]
        )
        here.write({"a.py": text})
        here.migrate(".")
        seen += [text, here.read("a.py")]
        overwritten |= {text} - {here.read("a.py")}
        assert overwritten <= stored(here)


@pytest.mark.parametrize("migrated_again", [False, True])
def test_verify_compares_with_the_edited_original(here, migrated_again):
    main = "import chainer.links as L\nprint(L.LSTM(2, 2).upward.b.data.sum() + 1)\n"
    here.write({"src/main.py": main})
    here.migrate("src")
    here.write({"src/main.py": main.replace("+ 1", "+ 2")})
    if migrated_again:
        here.migrate("src")
    assert verify(here.folder, {})["verdict"] == "same"
