import pytest

from chainercompat.cli import main
from support.command import chainercompat, verify
from support.oracle import program, python_of

HEAD = "import chainer\nimport chainer.links as L\n"
LSTM = HEAD + "lstm = L.LSTM(3, 4)\n"
HALVING = HEAD + "for epoch in range(4):\n    rate = 0.5 ** (epoch / 2)\n"
PIN = {"requirements.txt": "chainer==4.5.0"}


def test_a_guess_that_matters_is_one_finding_for_the_project(tree):
    (finding,) = tree.write({"a.py": LSTM, "b.py": LSTM}).guesses("--check")
    assert (finding["tier"], finding["line"]) == ("manual", 3)
    assert "Chainer 1 to 7" in finding["message"] and "`--from`" in finding["message"]


@pytest.mark.parametrize(
    "code",
    [
        "class Net(chainer.Chain):\n    def __init__(self):\n"
        "        super().__init__(a=L.Linear(3, 4))\nNet().a.W.data",
        "chainer.using_config('train', False), L.LSTM(3, 4)",
        "chainer.Sequential(), 1 / 2.0",
    ],
)
def test_a_guess_that_changes_nothing_is_no_finding(tree, code):
    assert tree.write({"a.py": f"{HEAD}{code}\n"}).guesses() == []


def test_later_candidates_are_weighed_too(tree):
    code = HEAD + "chainer.Sequential(L.BatchNormalization(3))\n"
    (finding,) = tree.write({"a.py": code}).guesses()
    assert "Chainer 4 to 7" in finding["message"]


def test_python_is_weighed_where_nothing_dates_it(tree):
    (finding,) = tree.write({"a.py": HALVING, **PIN}).guesses()
    assert finding["line"] == 4 and "`--from-python`" in finding["message"]
    assert tree.guesses("--from-python", "3") == []
    assert tree.write({"a.py": "from __future__ import division\n" + HALVING}).guesses() == []


def test_only_the_files_that_were_asked_for_count(tree):
    tree.write({"pyproject.toml": "", "a.py": LSTM, "b.py": LSTM, "c.py": HEAD})
    assert "b.py:3:8: era-guess" in tree.report("b.py", "--check")
    assert "era-guess" not in tree.report("c.py", "--check")


def test_a_recorded_guess_stays_one_until_a_flag_settles_it(tree):
    tree.write({"a.py": LSTM})
    assert len(tree.guesses()) == len(tree.guesses()) == 1
    assert "forget_bias_init=0" in (tree.folder / "a.py").read_text()
    assert len(tree.write({"requirements.txt": "chainer==7.8.1"}).guesses()) == 1
    assert tree.guesses("--from", "1") == tree.guesses() == []


NORM = HEAD + "L.BatchNormalization(3)\n"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["--from=3"], "--from=1"),
        (["--from=1"], "--from=4"),
        ([], "--from=7"),
        (["--from=1", "--from-python=3"], "--from-python=2"),
    ],
)
def test_another_era_is_refused_until_the_edits_are_undone(tree, capfd, first, second):
    tree.write({"a.py": NORM}).report(".", *first)
    migrated = (tree.folder / "a.py").read_text()
    for flags in ([second], [second, "--check"]):
        assert main(["migrate", ".", *flags]) == 2
        assert "a.py was migrated as" in capfd.readouterr().err
    assert (tree.folder / "a.py").read_text() == migrated != NORM
    tree.report(".", "--undo")
    assert main(["migrate", ".", second]) != 2


def test_another_era_is_taken_after_a_checkout(tree):
    tree.write({"a.py": NORM}).report(".", "--from=3")
    tree.write({"a.py": NORM}).report(".", "--from=1")
    assert "v1.BatchNormalization" in (tree.folder / "a.py").read_text()
    assert tree.versions() == {"a.py": 1}


def test_a_flag_does_not_redate_the_files_that_were_migrated_before(tree):
    tree.write({"pyproject.toml": "", "a.py": NORM, "b.py": NORM}).report("a.py", "--from=3")
    tree.report("b.py", "--from=1")
    assert main(["migrate", ".", "--from=7", "--from-python=3"]) == 0
    tree.report(".")
    assert tree.versions() == {"a.py": 3, "b.py": 1}


def test_the_next_command_settles_a_guess(tree):
    report = tree.write({"a.py": LSTM}).report(".")
    arguments = report.splitlines()[-1].partition("run: chainercompat migrate ")[2].split()
    assert "--from=1" in arguments
    tree.report(*arguments)
    assert tree.guesses() == []


def test_the_next_command_does_not_date_several_projects_alike(tree):
    later = {"later/b.py": LSTM, "later/requirements.txt": "chainer==4.5.0"}
    report = tree.write({"a.py": LSTM, **later}).report(".")
    assert "era-guess" in report and "--from" not in report.splitlines()[-1]


def test_a_file_added_later_follows_its_project(tree):
    tree.write({"a.py": HEAD + "L.BatchNormalization(3)\n", **PIN}).migrate()
    tree.write({"b.py": HEAD, "requirements.txt": "chainer==7.8.1"})
    assert tree.versions() == {"a.py": 4, "b.py": 4}


def test_run_says_the_era_and_the_guess_once(tree):
    tree.write({"main.py": LSTM})
    first, second = (chainercompat("run", "main.py", python=python_of("today")) for _ in range(2))
    assert "was written for Chainer 1, at a guess" in first.stderr
    assert "main.py:3:8: era-guess" in first.stderr and second.stderr == ""
    assert "`from = N`" in first.stderr and "--from" not in first.stderr
    tree.write({"README.md": "Chainer 4.1"})
    third = chainercompat("run", "main.py", python=python_of("today"))
    assert "Chainer 4: README.md names Chainer 4.1" in third.stderr


def test_verify_says_what_it_guessed_and_takes_the_flags(tmp_path):
    source = program("layer = L.Linear(3, 2, wscale=2)\nshow(layer(randn(1, 3)).data, 3 / 2)\n")
    guessed = verify(tmp_path, source)
    assert guessed["verdict"] == "same" and "a guess of Python 3" in guessed["summary"]
    assert "`--from-python`" in guessed["era"]["warnings"][0]
    told = verify(tmp_path, source, from_python=2)
    assert told["verdict"] == "same" and "guess" not in told["summary"]
    assert told["sides"]["original"]["python"].startswith("2.7")


@pytest.mark.parametrize("release", [2, 3, 5, 6, 7])
def test_verify_runs_the_original_on_its_own_release(tmp_path, release):
    source = program("""
        norm = L.BatchNormalization(3)
        model = chainer.Chain(norm=norm)
        optimizer = optimizers.Adam()
        optimizer.setup(model)
        for _ in range(2):
            optimizer.update(lambda: F.sum(F.relu(norm(randn(4, 3)))))
    """)
    verdict = verify(tmp_path, source, from_chainer=release)
    assert (verdict["verdict"], verdict["steps"]) == ("same", 2)
    assert verdict["sides"]["original"]["chainer"].startswith(f"{release}.")
    assert verdict["era"]["chainer"]["version"] == release


def test_verify_blames_only_what_changed_since_that_release(tmp_path):
    source = program("L.LSTM(3, 3)(L.BatchNormalization(3)(randn(4, 3)))\n")
    verdict = verify(tmp_path, source, port=source, from_chainer=4)
    cause = verdict["first_difference"]["cause"]
    assert "`avg_var`" in cause and "v1" not in cause and "forget" not in cause


def test_verify_follows_a_forward_that_migration_renamed(tmp_path):
    source = program("""
        class Gated(L.Linear):
            def forward(self, x):
                return F.sigmoid(self(x))
        show(Gated(3, 2).forward(randn(4, 3)).data)
    """)
    assert verify(tmp_path, source, from_chainer=4)["verdict"] == "same"
