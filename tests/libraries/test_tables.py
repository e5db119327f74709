"""Each row of the libraries' tables, against the real libraries of 2017 and of today."""

import json
import shutil
from pathlib import Path

import pytest

from chainercompat.cli import main
from chainercompat.codemods.stack import _driver
from chainercompat.codemods.stack._rows import Moved, Removed, Risk
from chainercompat.codemods.stack._tables import ROWS
from support import oracle
from support.libraries import NEW, OLD
from support.migration import migrate

HERE = Path(__file__).parent
PROGRAMS = sorted(HERE.glob("data/with_*.py"))
CALL_ROWS = [row for row in ROWS if not isinstance(row, (Moved, Removed))]

# For each finding, a program that gets it, and that prints something else today or fails.
_DATA = "x, y = randn(30, 4).astype(float), np.arange(30) ** 2 % 7 % 3\n"
_RIDGE = f"from sklearn.linear_model import RidgeClassifier as R\n{_DATA}"
_PLOT = "import matplotlib\nmatplotlib.use('Agg')\nimport matplotlib.pyplot as plt\n"
RISKS = [
    "x = np.zeros(2)\nx.itemset(0, 1)\nshow(x)",
    "show(np.histogram([1, 2, 5], [0, 1, 9], normed=True))",
    "from scipy import sparse\nshow(sparse.find(sparse.csr_matrix(np.ones((2, 2)))))",
    "import cv2\nshow(np.shape(cv2.findContours(np.eye(3, dtype='uint8'), 0, 1)[1]))",
    f"{_PLOT}plt.hold(False)\nshow()",
    f"{_PLOT}plt.gca().hold(False)\nshow()",
    "from skimage.transform import rescale\nshow(rescale(np.ones((8, 8, 3)), 0.5).shape)",
    "from skimage.measure import compare_ssim\nshow(compare_ssim(randn(8, 8), randn(8, 8)))",
    f"from sklearn.model_selection import cross_val_score as s\n{_RIDGE}show(s(R(), x, y, cv=4))",
    f"from sklearn.model_selection import GridSearchCV\n{_RIDGE}"
    "show(GridSearchCV(R(), {}, cv=4).fit(x, y).best_score_)",
    f"from sklearn.model_selection import StratifiedKFold\n{_DATA}"
    "show(list(StratifiedKFold(4).split(x, y)))",
    f"from sklearn.manifold import TSNE\n{_DATA}show(TSNE(perplexity=3).fit_transform(x))",
    f"from sklearn.cluster import KMeans\n{_DATA}show(KMeans(5).fit(x).labels_)",
    f"from sklearn.decomposition import PCA\n{_DATA}show(PCA().fit(x).components_)",
    f"from sklearn.linear_model import LogisticRegression as L\n{_DATA}show(L().fit(x, y).coef_)",
    "import pandas as pd\nt = pd.DataFrame({'a': [np.nan]})\n"
    "t['a'].fillna(0, inplace=True)\nshow(t.values)",
]

_LOOK_UP = """
import importlib, inspect

def find(path):
    parts = path.split('.')
    for count in range(len(parts), 0, -1):
        try:
            found = importlib.import_module('.'.join(parts[:count]))
            for part in parts[count:]:
                found = getattr(found, part)
            return [found]
        except (ImportError, AttributeError):
            pass
    return []

def parameters(path):
    try:
        return [name for name in inspect.signature(find(path)[0]).parameters if name != 'self']
    except (ValueError, TypeError, IndexError):
        return None

import matplotlib
matplotlib.use('Agg')
"""


def migrated(body):
    return migrate(oracle.program(body), from_chainer=1, from_python=3)


def ask(stack, question, paths):
    body = f"{_LOOK_UP}show(*[{question} for path in {list(paths)!r}])"
    return dict(zip(paths, oracle.run(stack, oracle.program(body))))


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_migrated_code_prints_what_it_printed_in_2017(path):
    body = path.read_text()
    then = oracle.run(OLD, oracle.program(body))
    oracle.assert_close(oracle.run(NEW, migrated(body).files), then)


def test_each_risk_is_real():
    def outcomes(stack, texts):
        lines = ["import warnings\nwarnings.simplefilter('ignore')\noutcomes = []"]
        for text in texts:
            run = f"exec({text.replace('print(json', 'outcomes.append(json')!r}, dict(globals()))"
            lines.append(f"try:\n {run}\nexcept Exception as error:\n outcomes.append(None)")
        return oracle.run(stack, oracle.program("\n".join([*lines, "show(*outcomes)"])))

    then = outcomes(OLD, map(oracle.program, RISKS))
    now = outcomes(NEW, (migrated(body).text for body in RISKS))
    for body, old, new in zip(RISKS, then, now):
        assert old is not None, body
        with pytest.raises(AssertionError):
            oracle.assert_close(new and json.loads(new), json.loads(old), where=body)
            print("the same:", body)


def test_the_programs_try_every_row(monkeypatch):
    tried, result_of = set(), _driver._result

    def spy(row, call):
        if result := result_of(row, call):
            tried.add(row)
        return result

    monkeypatch.setattr(_driver, "_result", spy)
    for body in RISKS:
        assert migrated(body).manual, body
    tried = {row for row in tried if isinstance(row, Risk)}
    for path in PROGRAMS:
        migrated(path.read_text())
    migrate(oracle.program("import PIL\nimage.convert('L')"), from_chainer=5)
    assert [row for row in CALL_ROWS if row not in tried] == []


def test_the_old_names_were_there_and_are_gone():
    def is_before_2017(row):
        return row.release.day.year < 2017

    rows = {
        row.old if isinstance(row, Moved) else row.name: row
        for row in ROWS
        if isinstance(row, (Moved, Removed))
    }
    then, now = (ask(stack, "bool(find(path))", rows) for stack in (OLD, NEW))
    assert [name for name, row in rows.items() if not then[name] and not is_before_2017(row)] == []
    # Which Python is today's depends on the machine.
    gone = [name for name, row in rows.items() if row.release.library.package != "python"]
    # NumPy 2 gave `bool` a new meaning, and `interp2d` is there only to raise.
    assert [name for name in gone if now[name]] == ["numpy.bool", "scipy.interpolate.interp2d"]


def test_the_new_names_are_there():
    now = ask(NEW, "bool(find(path))", {row.new for row in ROWS if isinstance(row, Moved)})
    assert [name for name, exists in now.items() if not exists] == []


def test_the_parameters_are_those_of_2017():
    expected = {
        path: row.callee.parameters.split(", ")
        for row in CALL_ROWS
        for path in row.callee.paths
        if row.callee.parameters
    }
    real = ask(OLD, "parameters(path)", expected)
    known = {path: names for path, names in real.items() if names and "kwargs" not in names[:2]}
    assert len(known) > 0.8 * len(expected)
    assert {path: names[: len(expected[path])] for path, names in known.items()} == {
        path: expected[path] for path in known
    }


@pytest.mark.parametrize("case", sorted(HERE.glob("cases/*")), ids=lambda case: case.name)
def test_whole_projects(case, tmp_path):
    shutil.copytree(case, tmp_path / "src")
    assert main(["migrate", str(tmp_path / "src")]) in (0, 1)
    expected = json.loads((case / "expected.json").read_text())
    oracle.assert_close(oracle.run_script(NEW, tmp_path / "src/main.py"), expected)
