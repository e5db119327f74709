"""Which packages `verify` installs unasked."""

from chainercompat.verify.requirements import project_packages
from support.command import verify
from support.oracle import write_files


def test_both_sides_get_what_is_imported_or_declared_without_pins_or_the_stack(tmp_path):
    files = {
        "main.py": "from PIL import Image\nimport yaml, os, tqdm\nimport chainer.serializers as S\n"
        "S.load_hdf5(path, model)",
        "yaml.py": "",
        "setup.py": "import setuptools\nsetuptools.setup(install_requires=['Click'])",
        "requirements.txt": "chainer==1.6\nnumpy==1.9\ncupy-cuda80\nPillow==2.9\n-e .\n",
    }
    write_files(tmp_path, files)
    wanted = ("click", "h5py", "pillow")
    assert project_packages([tmp_path], ["tqdm==4.11"]) == (wanted, wanted)


def test_an_add_on_keeps_its_pin_where_that_can_run(tmp_path):
    write_files(tmp_path, {"requirements.txt": "chainercv==0.4.5\ngym==0.10.5"})
    packages = project_packages([tmp_path])
    assert packages.original == ("chainercv==0.4.5", "gym==0.10.5")
    assert packages.candidate == ("chainercv", "gym==0.10.5")


def test_a_package_that_cannot_be_installed_is_named_and_costs_no_other(tmp_path):
    files = {
        "main.py": "import chainer, tabulate\nprint(tabulate.tabulate([[1.5]]))",
        "requirements.txt": f"lost @ {(tmp_path / 'lost-1-py3-none-any.whl').as_uri()}",
    }
    verdict = verify(tmp_path, files)
    assert verdict["status"] == 0
    assert "the original ran without lost @" in " ".join(verdict["notes"])


def test_an_import_that_only_the_kept_original_has_counts(tmp_path):
    write_files(tmp_path, {"main.py": "import chainer", "helper.py": ""})
    kept = [(tmp_path / "main.py", b"import helper, tqdm\nprint 1"), (tmp_path / "a.py", b"(")]
    assert project_packages([tmp_path], versions=kept).original == ("tqdm",)
