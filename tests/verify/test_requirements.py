"""Which packages `verify` installs unasked."""

from chainercompat.verify.requirements import for_the_original, implied_packages, listed_packages


def test_imports_imply_packages_unless_the_module_is_the_projects_own(tmp_path):
    (tmp_path / "yaml.py").touch()
    sources = ["from PIL import Image\nimport yaml, os", "serializers.load_hdf5(path, model)"]
    assert implied_packages(tmp_path, sources) == {"pillow", "h5py"}


def test_requirements_lose_their_pins_and_what_the_stacks_provide(tmp_path):
    lines = "chainer==1.6\nnumpy==1.9\ncupy-cuda80\nPillow==2.9  # images\n-e .\nmy-net==0.2\n"
    (tmp_path / "my_net").mkdir()
    (tmp_path / "my_net" / "__init__.py").touch()
    (tmp_path / "requirements.txt").write_text(lines)
    assert listed_packages(tmp_path) == {"pillow"}


def test_the_original_gets_packages_of_its_time_unless_the_user_chose():
    assert for_the_original(["Pillow", "h5py", "pyyaml==6.0"]) == (
        "pillow<10",
        "h5py",
        "pyyaml==6.0",
    )
