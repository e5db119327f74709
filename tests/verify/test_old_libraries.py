"""The original runs with the libraries of its time."""

from types import SimpleNamespace

import pytest

from chainercompat.environments import Spec
from chainercompat.migration.model import Detected
from chainercompat.migration.project.era import Era
from chainercompat.verify.old_libraries import later_libraries, with_libraries_of
from support import oracle
from support.command import verify

RESIZING = """
    from PIL import Image

    picture = Image.fromarray(np.random.randint(0, 256, (8, 8, 3)).astype("uint8"))
    x = np.asarray(picture.resize((3, 3)), "f").reshape(1, 27) / 255
    show(L.Linear(27, 2)(Variable(x)).data)
"""


def era(chainer):
    return Era(Detected(chainer, "a test"), Detected(3, "a test"))


def test_a_changed_default_tells_an_unmigrated_copy_from_a_migrated_one(tmp_path):
    files = {"main.py": oracle.program(RESIZING), "requirements.txt": "chainer==1.24.0"}
    assert verify(tmp_path / "a", files, port=files)["verdict"] == "different"
    assert verify(tmp_path / "b", files)["verdict"] == "same"


@pytest.mark.parametrize(
    ("chainer", "package", "python", "constraint"),
    [
        (1, "pillow", "3.6", "pillow<4.2"),
        (1, "scikit-image", "3.6", "numpy<1.16"),
        (1, "scikit-learn", "3.6", "numpy<1.18"),
        (3, "scipy", "3.6", "numpy<1.18"),
        (4, "opencv-python-headless", None, "opencv-python-headless<4.0"),
        (5, "scikit-learn", "3.6", "scikit-learn<0.22"),
        (4, "joblib", None, "joblib<1.2"),
        (7, "pillow", None, "pillow<10.0"),
    ],
)
def test_the_era_chooses_the_release_and_a_python_that_has_it(chainer, package, python, constraint):
    spec = with_libraries_of(era(chainer), Spec("1.24.0", if_possible=(package,)))
    assert spec.python == python
    assert constraint in spec.constraints


@pytest.mark.parametrize(("chainer", "python"), [(4, None), (1, "2.7")])
def test_numpy_is_held_back_only_where_scipy_needs_that(chainer, python):
    spec = with_libraries_of(era(chainer), Spec("1.24.0", python, if_possible=("scipy",)))
    assert not any(text.startswith("numpy") for text in spec.constraints)


@pytest.mark.parametrize("package", ["tqdm", "Pillow==9.5"])
def test_other_packages_and_the_users_versions_stay(package):
    spec = Spec("1.24.0", packages=(package,))
    assert with_libraries_of(era(1), spec) == spec


def test_a_library_that_is_too_late_is_named():
    environment = SimpleNamespace(versions=lambda: {"pillow": "9.5.0", "scipy": "0.19.1"})
    (warning,) = later_libraries(era(1), environment)
    assert "Pillow 9.5.0" in warning
