import pytest

from chainercompat.migration.project.pins import Pin
from chainercompat.migration.project.subprojects import find_subprojects


def find_chainer_pins(root):
    return find_subprojects(root, [root / "main.py"])[0].pins


@pytest.mark.parametrize(
    ("file", "line", "major"),
    [
        ("requirements.txt", "chainer==1.24.0", 1),
        ("requirements.txt", "Chainer == 1.7.2  # the paper's", 1),
        ("requirements.txt", "chainer>=1.5,<2", 1),
        ("requirements.txt", "chainer>1.5,<1.9", 1),
        ("requirements.txt", "chainer<2.0.0", 1),
        ("requirements.txt", "chainer~=1.20", 1),
        ("requirements.txt", "chainer==1.*", 1),
        ("requirements.txt", "chainer==2.0.0b1", 2),
        ("requirements.txt", "chainer>=3.1", 3),
        ("requirements.txt", "chainer>=1.5", None),
        ("requirements.txt", "chainer!=1.7.*", None),
        ("requirements.txt", "git+https://example.org/pfnet/chainer.git@v1.17.0#egg=chainer", 1),
        ("requirements/gpu.txt", "chainer[test]==1.22.0", 1),
        ("setup.py", "setup(install_requires=['six', 'chainer>=1.15, <2.0', '1'])", 1),
        ("Pipfile", 'chainer = "==1.24.0"', 1),
        ("pyproject.toml", 'chainer = { version = "^1.21" }', 1),
        ("environment.yml", "  - chainer=1.24", 1),
        ("environment.yml", "  - chainer 1.24.*", 1),
        ("requirements.txt", "chainer===1.24.0", 1),
        ("requirements.txt", "https://example.org/pfnet/chainer/archive/v1.24.0.zip", 1),
        ("requirements.txt", "chainer @ https://example.org/files/chainer-4.5.0.tar.gz", 4),
        ("Dockerfile", "RUN pip install numpy chainer==1.19.0 h5py", 1),
        ("Dockerfile", "FROM chainer/chainer:v4.5.0-python3", 4),
    ],
)
def test_reads_the_major_version(tmp_path, file, line, major):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(line)
    assert [pin.major for pin in find_chainer_pins(tmp_path)] == [major]


@pytest.mark.parametrize(
    "line", ["chainer", "chainercv==0.5", "onnx-chainer==1.0", "# chainer==1.24.0", "chainer 2015"]
)
def test_passes_over_what_is_no_pin_on_chainer(tmp_path, line):
    (tmp_path / "requirements.txt").write_text(line)
    assert find_chainer_pins(tmp_path) == []


def test_says_where_the_pin_is(tmp_path):
    path = tmp_path / "setup.py"
    path.write_bytes(b"# \x82\xa0\r\nneeds = ['chainer==1.24.0']\r\n")
    assert find_chainer_pins(tmp_path) == [Pin(path, 2, 11, "chainer==1.24.0", {1})]
