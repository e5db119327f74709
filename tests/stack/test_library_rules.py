import pytest

from support import oracle
from support.migration import assert_same_numbers, assert_untouched, migrate, migrate_body

ONLY = {"select": "library-names library-calls h5py-calls removed-features"}

PROGRAMS = {
    "names": """
        import collections, unittest
        from collections import Mapping, OrderedDict

        class Case(unittest.TestCase):
            def runTest(self):
                self.assertEquals(1, 1)

            def other(case):
                case.assertEquals(2, 2)

        Case().runTest()
        Case().other()
        show(isinstance([], collections.Iterable), isinstance(OrderedDict(), Mapping))
    """,
    "calls": """
        import imp, inspect, random

        def f(a, b=1, **rest):
            pass

        with open("plugin.py", "w") as file:
            file.write("size = 3")
        names, _, rest, defaults = inspect.getargspec(f)
        specification = inspect.getargspec(f)
        random.seed(0)
        show(imp.load_source("plugin", "plugin.py").size, open("plugin.py", "rU").read(), names,
             rest, defaults, specification.keywords, random.sample({1, 2, 3, 4}, 2))
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_prints_what_it_printed(name):
    # That program loads a file which it has just written, and which `migrate` cannot see.
    manual = ["lost-track"] if name == "calls" else []
    assert assert_same_numbers(PROGRAMS[name], from_python=3).manual == manual


def test_what_python_3_8_and_later_libraries_removed():
    body = """
        import cgi, fractions, time
        import h5py
        from PIL import Image

        with h5py.File("data.h5") as file:
            file.create_group("train")["x"] = [1, 2]
        group = h5py.File("data.h5")["train"]
        show(group["x"].value, cgi.escape('<"'), fractions.gcd(4, 6), time.clock() >= 0,
             Image.new("L", (4, 4)).resize((2, 2), Image.ANTIALIAS).size)
    """
    migrated = migrate(oracle.program(body))
    assert oracle.run("today", migrated.files) == [[1, 2], '&lt;"', 2, True, [2, 2]]
    assert migrated.text.count("mode=") == 1


@pytest.mark.parametrize(
    ("body", "replacement"),
    [
        ("import scipy.misc as m\nm.imread(a), m.imread(b)", "PIL.Image.open"),
        ("from scipy.misc import imresize\nimresize(a, b)", "resize((width, height)"),
        ("from sklearn import datasets\ndatasets.fetch_mldata(a)", "fetch_openml"),
        ("from sklearn import cross_validation\ncross_validation.LabelKFold(3)", "model_selection"),
        ("import imp\nimp.find_module(a)", "importlib"),
    ],
)
def test_what_has_no_exact_successor_is_reported_once(body, replacement):
    (finding,) = migrate_body(body, plain=True, **ONLY).findings
    assert finding.rule == "removed-features"
    assert replacement in finding.message


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import imp, os", "import os"),
        ("from sklearn.externals import joblib", "import joblib"),
        ("from scipy.misc import logsumexp", "from scipy.special import logsumexp"),
    ],
)
def test_imports(before, after):
    assert migrate(f"import chainer\n{before}\n").text == f"import chainer\n{after}\n"


@pytest.mark.parametrize(
    "body",
    [
        "try:\n    from collections import Set\nexcept ImportError:\n    Set = set",
        "import sys\nif sys.version_info < (3,):\n    import imp\n    imp.find_module(a)",
        "import yaml\nyaml.load(a, yaml.SafeLoader), yaml.safe_load(a)",
        "import h5py\nh5py.File(a)['x'][0], counter.value",
        "class Agent:\n    def isAlive(self):\n        return self.isAlive()",
        "from collections.abc import Iterable\nfrom collections import deque\nclock.clock()",
    ],
)
def test_leaves_alone(body):
    assert_untouched(body + "\n", **ONLY)


def test_a_module_of_the_project_is_not_the_library_of_that_name():
    files = {"main.py": "import chainer, imp\nimp.reload(1)\n", "imp.py": "def reload(x): pass\n"}
    assert migrate(files).files == files


@pytest.mark.parametrize(
    ("body", "noted"),
    [
        ("import cupy as cp", True),
        ("if __name__ == '__main__':\n    model.to_gpu()", True),
        ("if gpu >= 0:\n    import cupy\n    model.to_gpu()", False),
        ("if device != '__name__':\n    model.to_gpu()", False),
        ("model.to_cpu()", False),
    ],
)
def test_code_without_a_cpu_path_is_noted(body, noted):
    assert bool(migrate_body(body, select="gpu-only").notes) == noted


def test_the_order_of_a_sparse_matrix_is_reported_until_it_is_sorted():
    body = "from scipy import sparse\nrows, columns, values = sparse.find(matrix)\n"
    assert migrate_body(body).manual == ["sparse-find"]
    assert migrate_body(f"{body}order = np.lexsort((rows, columns))\n").manual == []


@pytest.mark.parametrize(
    ("body", "is_reported"),
    [
        ("m = sparse.csr_matrix(a)[rows]\nm.data = F.dropout(m.data).data", True),
        ("m = a.dot(b)\nm.data *= np.random.rand(len(m.data)) < 0.5\nm.eliminate_zeros()", True),
        ("m = sparse.csr_matrix(a)[rows]\nm.sort_indices()\nF.dropout(m.data)", False),
        ("m = sparse.csr_matrix(a)[rows]\nF.relu(m.data), F.dropout(h.data)", False),
    ],
)
def test_random_numbers_for_a_sparse_matrix_are_reported(body, is_reported):
    result = migrate_body(f"from scipy import sparse\n{body}\n", select="sparse-order")
    assert result.manual == ["sparse-order"] * is_reported


def test_a_packages_version_is_read_without_pkg_resources():
    code = "import pkg_resources\nshow(pkg_resources.get_distribution('six').version > '1')"
    result = assert_same_numbers(code, from_python=3)
    assert result.manual == []


def test_pkg_resources_stays_where_its_errors_are_caught():
    code = """
        import chainer, pkg_resources
        try:
            version = pkg_resources.get_distribution('six').version
        except pkg_resources.DistributionNotFound:
            version = None
    """
    assert_untouched(code, select="library-calls")
