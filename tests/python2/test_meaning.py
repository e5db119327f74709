"""No comment, and no variable's name, decides what the Python 2 rules do."""

import pytest

from support.migration import assert_rewrites, assert_untouched, migrate, migrate_body

PYTHON2 = {"from_python": 2, "from_chainer": 7}
PICKLED = "import pickle\nx = np.array(pickle.load(f).values())\n"


@pytest.mark.parametrize("above", ["# TODO: try pandas", "import h5py", "pandas = None"])
def test_the_mention_of_a_library_silences_no_finding(above):
    assert migrate_body(f"{above}\n{PICKLED}", **PYTHON2).manual == ["hash-order"]


@pytest.mark.parametrize(
    "body",
    [
        "import h5py\nwith h5py.File('a', 'r') as f:\n    x = np.array(f['rows'].values())",
        "import h5py\ndef stack(f):\n    return np.array(f.values())\nstack(h5py.File('a', 'r'))",
        "import pandas\nfor i, row in pandas.read_json('a').iterrows():\n    np.array(row.keys())",
    ],
)
def test_what_a_library_keeps_in_order_is_left_alone(body):
    assert_untouched(body + "\n", select="hash-order", **PYTHON2)


@pytest.mark.parametrize(
    ("above", "is_decoded"),
    [
        ("# no unicode here", False),
        ("unicode_name = 'codecs.open'", False),
        ("import io\nwords = io.open('a').read().split()", True),
        ("words = open('a', 'rb').read().decode('utf-8').split()", True),
    ],
)
def test_keys_are_hashed_as_text_only_if_the_code_decodes(above, is_decoded):
    body = f"{above}\nids = dict(zip(set(words), range(9)))\n"
    text = migrate_body(body, select="hash-order", **PYTHON2).text
    assert ("py2.ordered(words)" if is_decoded else "py2.ordered(words, 'utf-8')") in text


def test_an_encoding_is_known_by_its_value():
    body = "def read(line, how='utf-8'):\n    return line.decode(how)\n"
    assert "py2.decode(line, how)" in migrate_body(body, **PYTHON2).text
    assert migrate_body(body.replace("utf-8", "euc-jp"), **PYTHON2).manual == ["text-codecs"]
    assert_untouched("f = lambda model, encoding: model.decode(encoding)\n", **PYTHON2)


def test_a_method_of_an_unknown_library_is_not_taken_to_want_text():
    body = "f = lambda parser, text: parser.parse(text.encode('utf-8'))\n"
    assert migrate_body(body, **PYTHON2).manual == ["text-codecs"]


def test_only_a_tar_file_keeps_its_next():
    before = "import tarfile\ntar = tarfile.open('a')\ntar.next(), iter([1]).next()\n"
    assert_rewrites(before, before.replace("iter([1]).next()", "next(iter([1]))"), **PYTHON2)


def test_a_name_that_ends_like_numpys_r_takes_no_float_slices():
    before = "f = lambda order_, n: order_[:n / 2]\n"
    assert_rewrites(before, before.replace("/", "//"), **PYTHON2)


def test_only_a_real_test_of_the_version_spares_old_names():
    before = "PY2 = bool(flags)\nif PY2:\n    n = long(1)\n"
    assert_rewrites(before, before.replace("long", "int"), **PYTHON2)
    assert_untouched("import six\n" + before.replace("bool(flags)", "six.PY2"), **PYTHON2)


def test_a_comment_makes_no_script_and_no_entry_point():
    files = {"pkg/__init__.py": "import cli\n", "pkg/net.py": ""}
    files["pkg/cli.py"] = "import net\nprint 1  # not for __main__\n"
    options = {"from_chainer": 1, "from_python": 2}
    assert migrate(files, **options).files["pkg/cli.py"].startswith("from . import net\n")
    files |= {"pkg/__init__.py": "", "setup.py": "# train = pkg.cli:main\n"}
    assert migrate(files, **options).files["pkg/cli.py"].startswith("import net\n")


def test_commented_imports_share_one_test_of_the_package():
    main = "import net  # a\nimport size  # b\nif __name__ == '__main__':\n    print 1\n"
    files = {"__init__.py": "import main\n", "net.py": "", "size.py": "", "main.py": main}
    text = migrate(files, from_chainer=1).text
    assert [text.count(part) for part in ("if __package__", "# a", "# b")] == [1, 1, 1]


def test_a_comprehension_becomes_a_loop_with_its_comments():
    before = "xs = [f(i,  # inner\n        '#')  # outer\n      for i in (1, 2)]\nlast = i\n"
    migrated = migrate_body(before, **PYTHON2)
    assert migrated.manual == []
    assert [migrated.text.count(part) for part in ("xs.append", "# inner", "# outer")] == [1, 1, 1]
