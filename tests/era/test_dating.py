import pytest

HEAD = "import chainer\nimport chainer.functions as F\nimport chainer.links as L\n"
PLAIN = HEAD + "layer = L.Linear(3, 4)\n"
V1 = HEAD + "chainer.Variable(x, volatile='on')\n"
FROM_2 = HEAD + "chainer.using_config('train', False)\n"
FROM_4 = HEAD + "chainer.Sequential()\n"
UP_TO_4 = HEAD + "F.MaxPooling2D(2)\n"
FORWARD = HEAD + "class Net(chainer.Chain):\n    def forward(self, x):\n        return x\n"
ANY = [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (PLAIN, (1, ANY)),
        (V1, 1),
        (HEAD + "chainer.cuda.cupy.zeros(3), chainer.cuda.Device\n", (1, ANY)),
        (FROM_2, (7, ANY[1:])),
        (FROM_4, (7, ANY[3:])),
        (UP_TO_4, (1, ANY[:4])),
        (FROM_2 + UP_TO_4, (4, [2, 3, 4])),
        (FROM_4 + UP_TO_4, 4),
        (HEAD + "chainer.Variable(x).array\n", (7, ANY[2:])),
        (HEAD + "L.BatchNormalization(3, initial_avg_var=0)\n", (7, ANY[4:])),
        (FROM_4 + "from chainer.functions.connection import n_step_rnn\n", (6, [4, 5, 6])),
        (FROM_2 + "print 1\n", (6, ANY[1:6])),
        (FORWARD + "L.Classifier(Net())(x, t)\n", (7, ANY[4:])),
        (FORWARD + "Net().forward(x)\n", (1, ANY)),
        (FROM_2 + "if hasattr(F, 'MaxPooling2D'):\n    F.MaxPooling2D(2)\n", (7, ANY[1:])),
        (FROM_4 + "from chainer.training.updater import StandardUpdater\n", (7, ANY[3:])),
    ],
)
def test_the_code_sets_bounds(tree, code, expected):
    assert tree.write({"a.py": code}).versions() == {"a.py": expected}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"requirements.txt": "chainer==4.0.0b3"}, 4),
        ({"requirements.txt": "chainer==4.5.0".encode("utf-16")}, 4),
        ({"setup.cfg": "install_requires =\n  chainer>=3.0,<4"}, 3),
        ({"environment.yml": "dependencies:\n  - chainer=5.4.0"}, 5),
        ({"Pipfile": 'chainer = "==6.1.0"'}, 6),
        ({"docker/gpu/Dockerfile": "FROM chainer/chainer:v4.5.0-python3"}, 4),
        ({"requirements.txt": "chainer==3.1", "Dockerfile": "RUN pip install chainer==5.0"}, 3),
        ({"Dockerfile": "RUN pip install chainer==5.0", "README.md": "Chainer 3.1"}, 5),
        ({"requirements.txt": "chainer>=2", "README.md": "Tested with Chainer 3.1."}, 3),
        ({"requirements.txt": "chainer>=2"}, 7),
        ({"requirements.txt": "chainer>=2,<5"}, (4, [2, 3, 4])),
        ({"requirements.txt": "chainer>=1.5"}, (1, ANY)),
        ({".travis.yml": "pip install chainer==4.0", "tox.ini": "chainer==4.0"}, (1, ANY)),
    ],
)
def test_the_nearest_statement_decides(tree, files, expected):
    assert tree.write({"a.py": PLAIN, **files}).versions() == {"a.py": expected}


@pytest.mark.parametrize(
    ("readme", "expected"),
    [
        ("| Chainer | 5.4.0 |", 5),
        ("* [Chainer](https://example.org/v1.2) (v3.0.0)", 3),
        ("It needs **chainer** ver. 2.0.", 2),
        ("Chainer v4 is required", 4),
        ("chainer: 3.x", 3),
        ("Chainer 4.0.0+", 7),
        ("Chainer 2.0 or later", 7),
        ("Chainer 2.1 or 3.0", (3, [2, 3])),
        ("Chainer v2 to v4", (4, [2, 3, 4])),
        ("chainer>=2.0, <4", (3, [2, 3])),
        ("Uses Chainer 1.24. It does not run on Chainer v2.", 1),
        ("A Chainer 3D model, a Chainer 2 layer net, Chainer 2017", (1, ANY)),
        ("ChainerCV 0.5, onnx-chainer 1.3, https://example.org/chainer 4.0", (1, ANY)),
    ],
)
def test_a_readme_names_a_release(tree, readme, expected):
    assert tree.write({"a.py": PLAIN, "README.md": readme}).versions() == {"a.py": expected}


def test_a_statement_counts_only_within_the_bounds(tree):
    tree.write({"a.py": FROM_4, "requirements.txt": "chainer==2.0", "README": "Chainer 5.1"})
    assert tree.versions() == {"a.py": 5}
    assert tree.versions("chainer", "--from", "3") == {"a.py": 3}


@pytest.mark.parametrize(
    ("code", "day", "expected"),
    [
        (PLAIN, "2017-12-20", 3),
        (PLAIN, "2016-03-01", 1),
        (PLAIN, "2019-12-24", 7),
        (FROM_4, "2017-12-20", 4),
        (UP_TO_4, "2019-08-01", 4),
    ],
)
def test_history_gives_the_nearest_allowed_release(tree, code, day, expected):
    tree.commit(day, {"a.py": code})
    tree.commit("2019-12-30", {"notes.txt": "no code"}).commit("2021-01-01", {"a.py": code + "\n"})
    assert tree.versions()["a.py"][0] == expected


def test_history_outranks_a_lower_bound_and_not_a_proof(tree):
    tree.commit("2018-06-01", {"a.py": PLAIN, "requirements.txt": "chainer>=2"})
    assert tree.versions() == {"a.py": (4, ANY[1:])}
    assert tree.write({"a.py": V1}).versions() == {"a.py": 1}


def test_each_project_in_a_tree_is_dated_alone(tree):
    files = {
        "requirements.txt": "chainer==6.0",
        "main.py": PLAIN,
        "tools/b.py": PLAIN,
        "old/requirements.txt": "chainer==1.16",
        "old/a.py": V1 + "print 1\n",
        "old/lib/b.py": PLAIN,
        "new/docker/Dockerfile": "RUN pip install chainer==4.0",
        "new/a.py": PLAIN,
    }
    tree.write(files)
    expected = {"main.py": 6, "tools/b.py": 6, "old/a.py": 1, "old/lib/b.py": 1, "new/a.py": 4}
    assert tree.versions() == expected
    assert [path for path, it in tree.versions("python").items() if it == 2] == [
        "old/a.py",
        "old/lib/b.py",
    ]
    report = tree.report(".", "--check")
    assert "2 files in old/ were written for Python 2: a.py has Python 2 syntax." in report
    assert "1 file in new/ was written for Chainer 4: new/docker/Dockerfile asks for" in report


def test_an_inner_projects_commits_do_not_date_the_outer(tree):
    tree.commit("2017-07-01", {"a.py": PLAIN})
    tree.commit("2019-07-01", {"new/a.py": PLAIN, "new/README.md": "Chainer 4.0+"})
    assert tree.versions() == {"a.py": (2, ANY), "new/a.py": (6, ANY[3:])}


def test_in_half_ported_code_a_files_own_proof_counts(tree):
    tree.write({"a.py": V1, "b.py": FROM_2, "c.py": PLAIN, "requirements.txt": "chainer==3.0"})
    assert tree.versions() == {"a.py": 1, "b.py": 3, "c.py": 3}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, (3, [2, 3])),
        ({"b.py": "super().f()"}, 3),
        ({"environment.yml": "- python=2.7"}, 2),
        ({"environment.yml": "- python=3.6"}, 3),
        ({"Dockerfile": "FROM python:2.7"}, 2),
        ({"Dockerfile": "RUN apt-get install python2.7 python3-pip"}, 3),
        ({"Dockerfile": "RUN pip2 install chainer"}, 2),
        ({"requirements.txt": "opencv-python==3.4\nipython==2.0"}, (3, [2, 3])),
        ({"README.md": "Python 2.7 or 3.5"}, 3),
        ({"requirements.txt": "chainer==7.0"}, 3),
    ],
)
def test_python_is_a_guess_unless_something_dates_it(tree, files, expected):
    assert tree.write({"a.py": PLAIN, **files}).versions("python")["a.py"] == expected


@pytest.mark.parametrize(("day", "is_early"), [("2016-01-10", True), ("2016-12-01", False)])
def test_zero_grads_dates_code_before_1_9_only_with_its_history(tree, day, is_early):
    tree.commit(day, {"a.py": PLAIN + "chainer.optimizers.SGD().zero_grads()\n"})
    assert any("1.9" in note for note in tree.migrate("--check")["notes"]) is is_early
