"""When the libraries' rules apply, what they write, and what they leave alone."""

import numpy as np
import pytest
from PIL import Image

from chainercompat import old_pillow
from chainercompat.cli import main
from support import oracle
from support.libraries import NEW, OLD
from support.migration import assert_same_numbers, assert_untouched, migrate, migrate_body

RESIZING = "from PIL import Image\nsmall = Image.open(path).resize(size)\n"


@pytest.mark.parametrize(
    ("pins", "is_kept"),
    [
        ("chainer==1.24.0", True),
        ("chainer==6.7.0", True),
        ("chainer==7.8.1", False),
        ("chainer==7.8.1\nPillow==6.2.2", True),
        ("chainer==1.24.0\npillow>=8", False),
    ],
)
def test_the_era_decides_on_an_old_default(pins, is_kept, tmp_path):
    oracle.write_files(tmp_path, {"a.py": f"import chainer\n{RESIZING}", "requirements.txt": pins})
    main(["migrate", str(tmp_path)])
    assert ("NEAREST" in (tmp_path / "a.py").read_text()) == is_kept


def test_a_default_that_keywords_may_hide_is_reported():
    body = "from sklearn.svm import SVC\ndef make(**options):\n    return SVC(**options)\n"
    assert migrate_body(body).manual == ["library-defaults"]


def test_arguments_that_the_new_code_has_no_place_for_are_reported():
    assert migrate_body("import pandas\nx = table.as_matrix(*columns)\n").manual == [
        "library-calls"
    ]


@pytest.mark.parametrize(
    "body",
    [
        "x = table.as_matrix()\naxes.hist(x, normed=True)\ny = image.resize(size)",
        "import pandas\nrows.append(1)\nx = [rows.append(it) for it in y]\nz = text.replace(a, b)",
        "import pandas\nclass Pose:\n    def as_matrix(self): pass\nx = thing.as_matrix()",
        "import pandas as pd\nx = pd.DataFrame({'a': b, 'c': d}), pd.DataFrame(e), f.drop(1, 2)",
        "from PIL import Image\nx = {'ANTIALIAS': 1}[name], name == 'ANTIALIAS'",
        "import os\nfrom PIL import Image\nx = os.path.getsize(a), image.convert('RGB')",
        "from sklearn.svm import SVC\nx = SVC(1, 'rbf', 3, 0.1), SVC(kernel='linear')",
        "import cv2\ncontours, hierarchy = cv2.findContours(a, b, c)",
        "x = np.zeros((4, 4), 'uint8')\ny = x * 2, x[0] + 1, x[0, 0] * 0.5, sum(x), x.sum() + 1",
        "x = np.zeros(4, 'uint8').astype('i')\ny = x[0] * 300, sum(x)",
        "x = randn(3, 3)[[0] + [n for n in range(2)]]",
        "import multiprocessing as mp\nmp.set_start_method('spawn')\nmp.Pool()",
        "import multiprocessing as mp\nmp.get_context('spawn').Pool(), mp.cpu_count()",
    ],
)
def test_leaves_alone(body):
    assert_untouched(body + "\n", from_python=3)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import sklearn.cross_validation\n", ""),
        ("import sklearn.grid_search\nsklearn.clone\n", "import sklearn\nsklearn.clone\n"),
        ("from sklearn.cross_validation import LabelKFold\n", ""),
        ("from sklearn.externals.six.moves import zip\n", "from six.moves import zip\n"),
        ("from sklearn.manifold.t_sne import TSNE\n", "from sklearn.manifold import TSNE\n"),
        ("from imp import find_module\n", ""),
        ("import asyncore, os\n", "import os\n"),
    ],
)
def test_an_unused_import_of_what_was_removed_is_dropped(before, after):
    assert migrate(f"import chainer\n{before}").text == f"import chainer\n{after}"


def test_a_chained_assignment_is_reported():
    body = "import pandas as pd\nt = pd.DataFrame({'a': [1]})\nt['a'][0] = 2\nshow(t.values)\n"
    assert migrate_body(body).manual == ["pandas-indexing"]
    assert [oracle.run(stack, oracle.program(body)) for stack in (OLD, NEW)] == [[[[2]]], [[[1]]]]


def test_binary_weights_round_pillows_own_grey_levels_down():
    picture = Image.fromarray(np.random.RandomState(0).randint(0, 256, (50, 50, 3), "uint8"))
    old = np.asarray(old_pillow.convert(picture, "L", binary_weights=True), int)
    assert set(np.unique(np.asarray(picture.convert("L")) - old)) == {0, 1}


def test_small_integers_do_not_wrap():
    assert_same_numbers("""
        from PIL import Image

        def brightness(image, y, x):
            return image[y, x, 0] * 3 + image[y, x, 1]

        image = np.asarray(Image.new("RGB", (4, 4), (200, 150, 100)))
        labels = np.array([200, 255, 7], np.uint8)
        total = 0
        for label in labels:
            total += label
        show(brightness(image, 1, 2), total, labels.max() + 1, sum(labels), sum(image.ravel()),
             sum(image[0, 0]), sum(image[0]), image[0] * 2, sum(it for it in labels), labels[2] - 9)
    """)


def test_an_index_built_from_parts():
    assert_same_numbers("""
        grid, points = randn(2, 3, 3), np.array([[1, 2], [0, 1]])

        def columns(array):
            return [array[..., axis] for axis in range(array.shape[-1])]

        grown = [Ellipsis]
        grown += columns(points)
        appended = []
        for axis in range(2):
            appended.append(points[:, axis])
        show(grid[[Ellipsis] + columns(points)], grid[grown], grid[0][appended],
             grid[0][columns(points)])
    """)


def test_a_networks_scores_tie():
    assert_same_numbers("show(F.relu(Variable(randn(99))).data.argsort())")


def test_ties_keep_their_order_in_code_for_a_later_chainer():
    body = "show(np.argsort([len(it) for it in np.split(randn(99), np.arange(1, 99, 3) | 1)]))"
    assert "old_numpy.argsort(" in assert_same_numbers(body, "4.5", from_chainer=4).text


def test_load_source_becomes_a_function():
    migrated = assert_same_numbers("""
        import imp, sys

        def load(path):
            return imp.load_source("plugin", path)

        with open("plugin.cfg", "w") as file:
            file.write("size = 3")
        first = load("plugin.cfg")
        show(first.size, first is load("plugin.cfg"), first is sys.modules["plugin"])
    """)
    assert "load_module" not in migrated.text
    earlier = "from importlib.machinery import SourceFileLoader as S\nm = S(a, b).load_module()\n"
    assert migrate_body(earlier).text.endswith("m = load_source(a, b)\n")


def test_workers_are_forked_where_that_is_no_longer_the_default():
    body = """
        import multiprocessing as mp

        def scaled(number):
            return number * factor

        if __name__ == "__main__":
            factor = np.random.rand()
            with mp.Pool(2) as pool:
                show(pool.map(scaled, [1, 2]))
    """
    migrated = migrate(oracle.program(body), from_chainer=1)
    default = "import multiprocessing\nmultiprocessing.set_start_method('forkserver', True)\n"
    assert migrated.manual == []
    assert oracle.run("today", default + migrated.text) == oracle.run("1.24", oracle.program(body))


def test_a_name_that_only_a_private_module_has_is_imported_and_reported():
    result = migrate("import chainer\nfrom sklearn.manifold.t_sne import _cost\n_cost(1)\n")
    assert "from sklearn.manifold._t_sne import _cost" in result.text
    assert result.manual == ["removed-features"]


@pytest.mark.parametrize(
    ("call", "last_release"),
    [
        ("transforms.resize_contain(x, (2, 2), 0, True)", 4),
        ("transforms.rotate(x, 30)", 4),
        ("utils.read_image(x, color=False)", 4),
        ("transforms.resize_contain(x, (2, 2), return_param=True), utils.read_image(x)", 0),
    ],
)
def test_chainercvs_changes_are_reported_to_the_projects_before_them(call, last_release):
    for release in range(3, 6):
        migrated = migrate_body(
            f"from chainercv import transforms, utils\n{call}\n", from_chainer=release
        )
        assert migrated.manual == ["chainercv-images"] * (release <= last_release)


@pytest.mark.parametrize(("call", "is_noted"), [("open(path)", True), ("new('L', (1, 1))", False)])
def test_reading_images_brings_a_note_on_jpeg(call, is_noted):
    migrated = migrate_body(f"from PIL import Image\nImage.{call}\n")
    assert any("JPEG" in note for note in migrated.notes) == is_noted
    assert migrated.findings == []


def test_random_crops_are_those_of_chainercv_0_8():
    body = """
        import random
        from chainercv.transforms import random_crop

        random.seed(0)
        image = np.arange(20).reshape(1, 4, 5)
        for_each = [random_crop(image, size, True) for size in [(2, 2), (4, 3), (3, 5)] * 3]
        show([(crop.sum(), at['y_slice'].start, at['x_slice'].start) for crop, at in for_each])
    """
    printed_then = [
        [
            [36, 1, 1],
            [102, 0, 0],
            [105, 0, 0],
            [36, 1, 1],
            [114, 0, 1],
            [105, 0, 0],
            [40, 1, 2],
            [102, 0, 0],
            [105, 0, 0],
        ]
    ]
    assert oracle.run("today", migrate(oracle.program(body), from_chainer=3).files) == printed_then
    assert_untouched("import chainercv\nchainercv.transforms.random_crop(x, y)\n", from_chainer=4)
