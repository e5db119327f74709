import pytest

from chainercompat.migration.project.language import detect
from chainercompat.migration.project.subprojects import find_subprojects
from chainercompat.migration.sources import read
from support.forms import notebook
from support.oracle import write_files


@pytest.fixture
def detected(tmp_path):
    def detected(files):
        write_files(tmp_path, files)
        return detect([read(tmp_path / name) for name in files], find_subprojects(tmp_path, [])[0])

    return lambda files: detected(files)[tmp_path / next(iter(files))]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("print 'a'", "Python 2 syntax"),
        ("#!/usr/bin/python3\nprint >>f, 'a'", "Python 2 syntax"),
        ("for i in xrange(3): pass", "`xrange`"),
        ("for i in range(len(x) / 2 + 1): pass", "`range`"),
        ("d.keys()[0]", "indexing `keys()`"),
        ("def crop(x, n):\n  top = 1 + n / 2\n  return x[top : top + 4]", "an index or a size"),
        ("L.Convolution2D(3, 8, k, pad=k / 2)", "an index or a size"),
        ("types.MethodType(f, net, Net)", "`MethodType`"),
        ("import cPickle", "`cPickle`"),
        ("from __future__ import print_function\nprint(d.iteritems(), end='')", "`iteritems`"),
        ("#!/usr/bin/env python2.7\n", "python2"),
    ],
)
def test_python2_is_detected_with_its_reason(detected, source, reason):
    found = detected({"a.py": source})
    assert found.version == 2
    assert reason in found.reason


@pytest.mark.parametrize(
    "source",
    [
        "x = 1 / 2  # xrange",
        "from six.moves import xrange, cPickle\nxrange(3)\nsix.iteritems(d)",
        "from past.builtins import *\nxrange(3)",
        "try:\n  import cPickle\nexcept ImportError:\n  import pickle",
        "text = unicode if six.PY2 else str",
        "if sys.version_info[0] < 3:\n  range = xrange",
        "f'{unicode}'",
        "f(async=True)",
        "top = n / 2\ntop = int(top)\nx[top:], np.reshape(x / 255, (2, 3))",
        "np.mgrid[0 : n / 2 : 5j]",
        "def f(n):\n  top = n / 2\ndef g(top):\n  return x[top:]",
        "print(x[: n / 2], end='')",
        "range(int(n / 2), n // 2), d.axes()[0]",
    ],
)
def test_code_that_runs_on_python3_is_python3(detected, source):
    assert detected({"a.py": source}).version == 3


@pytest.mark.parametrize(
    ("files", "version"),
    [
        ({"net.py": "", "train.py": "print 1"}, 2),
        ({"net.py": "print(1, end='')", "train.py": "print 1"}, 3),
        ({"new/net.py": "", "new/a.py": "super().f()", "b.py": "print 1", "c.py": "print 1"}, 3),
        ({"net.py": "", "setup.py": "['Programming Language :: Python :: 2.7']"}, 2),
        ({"net.py": "", "setup.py": "# 'Programming Language :: Python :: 2.7'"}, 3),
        ({"a.ipynb": notebook(["1 / 2"], kernel="python2")}, 2),
        ({"a.ipynb": notebook(["1 / 2"], kernel="python3"), "b.py": "print 1"}, 3),
        ({"p/net.py": "class Net: pass", "p/__init__.py": "from net import Net"}, 2),
    ],
)
def test_a_file_without_evidence_follows_its_project(detected, files, version):
    assert detected(files).version == version


@pytest.mark.parametrize(
    ("readme", "version"),
    [
        ("* Python 2.7.6\n* Chainer 1.3", 2),
        ("Python 2.7 or 3.5", 3),
        ("Python 2.7+", 3),
        ("Python2.7\nPython3.4", 3),
    ],
)
def test_a_readme_counts_if_it_names_only_python2(detected, tmp_path, readme, version):
    (tmp_path / "README.md").write_text(readme)
    assert detected({"net.py": "x = a / b"}).version == version


@pytest.mark.parametrize(
    ("files", "version"),
    [
        ({"a.py": "for i in range(\n  n / 2): pass"}, 2),
        ({"a.py": "(d.keys()  # all\n)[0]"}, 2),
        ({"a.py": "moves.iteritems()"}, 2),
        ({"a.py": "x[: n / 2]  # an integer division"}, 2),
        ({"a.py": "x[: n / k]  # 1 / 2"}, 3),
        ({"a.py": "print(x, end='')  # no print_function", "b.py": "print 1"}, 3),
        ({"a.py": "old = sys.version_info < (3,)\nif old:\n  xrange(3)"}, 3),
        ({"a.py": "from flags import old\nif old:\n  xrange(3)"}, 3),
        ({"a.py": "PY2 = len(x)\nif PY2:\n  xrange(3)"}, 2),
        ({"a.py": "from both import *\nxrange(3)", "both.py": "xrange = range"}, 3),
        ({"a.py": "from compat import *\nxrange(3)", "compat.py": "size = 1"}, 2),
        ({"p/__init__.py": "from net import Net  # sys.path", "p/net.py": "class Net: pass"}, 2),
        ({"p/__init__.py": "from net import Net", "p/net.py": "# class Net"}, 3),
    ],
)
def test_comments_and_the_names_of_variables_are_no_evidence(detected, files, version):
    assert detected(files).version == version
