"""Which packages a project imports or declares."""

import json
import sys

import pytest

from chainercompat.environments.dependencies import Need, find_dependencies, standard_library
from chainercompat.environments.inventory import main_modules
from chainercompat.errors import ToolError
from support.oracle import write_files


@pytest.fixture
def find(tmp_path):
    def find(files):
        write_files(tmp_path, files)
        return {each.name: each for each in find_dependencies(tmp_path).all}

    return find


def test_imports_come_from_the_code_of_both_pythons_and_of_notebooks(find):
    cell = {"cell_type": "code", "source": ["%matplotlib inline\n", "import pandas"]}
    found = find(
        {
            "old.py": "import cPickle, os, yaml\nprint 'import scipy'\n# import tqdm\n",
            "new.py": "import tomllib\ndef f():\n    from PIL import Image\n    __import__('cv2')",
            "book.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]}),
        }
    )
    assert list(found) == ["opencv-python-headless", "pandas", "pillow", "pyyaml"]
    assert (found["pillow"].place, found["pandas"].place) == ("new.py:3", "book.ipynb:cell 1:2")


def test_a_package_is_never_guessed_from_an_import(find):
    found = find({"a.py": "import caffe, rare_tool", "requirements.txt": "Rare.Tool==1.0"})
    assert {name: it.package for name, it in found.items()} == {
        "caffe": None,
        "rare-tool": "rare-tool",
    }


def test_a_declared_package_may_spell_its_module_without_separators(find):
    found = find({"a.py": "import word_list", "requirements.txt": "WordList==1.0"})
    assert {name: it.modules for name, it in found.items()} == {"wordlist": ["word_list"]}


def test_an_import_from_a_namespace_belongs_to_the_package_below_it(find):
    found = find(
        {
            "a.py": "from google.cloud import language\nimport ruamel.yaml.error",
            "requirements.txt": "google-cloud-language==1.0.0\nruamel.yaml\n",
        }
    )
    assert {name: it.modules for name, it in found.items()} == {
        "google-cloud-language": ["google.cloud.language"],
        "ruamel-yaml": ["ruamel.yaml"],
    }


def test_a_declared_package_is_tried_by_its_module_in_a_namespace(tmp_path, monkeypatch):
    files = {
        "big_small_part-1.dist-info/METADATA": "Name: big-small-part\nVersion: 1\n",
        "big_small_part-1.dist-info/RECORD": "big/small_part/__init__.py,,\n",
        "big/small_part/__init__.py": "",
    }
    write_files(tmp_path, files)
    monkeypatch.syspath_prepend(tmp_path)
    assert main_modules("big-small-part") == ["big.small_part"]


def test_the_projects_own_modules_are_no_packages(find):
    found = find(
        {
            "train.py": "import yaml, helper, nms, h5py, tqdm, my_net, models.vgg",
            "yaml.py": "",
            "tools/helper.py": "",
            "tools/nms.pyx": "",
            "models/vgg.py": "",
            "my_net/__init__.py": "",
            "my_net/formats/h5py.py": "import h5py",
            "tqdm/notes.py": "",
            "requirements.txt": "my-net==0.2\n-e .\n",
        }
    )
    assert list(found) == ["h5py", "tqdm"]


@pytest.mark.parametrize(
    ("code", "need"),
    [
        ("try:\n import tqdm\nexcept ImportError:\n tqdm = None", Need.OPTIONAL),
        ("try:\n import tqdm\nexcept:\n pass\nimport tqdm", Need.REQUIRED),
        ("try:\n import tqdm\nexcept ImportError:\n raise SystemExit('no')", Need.REQUIRED),
        ("try:\n import tqdm\nexcept ImportError:\n exit(1)", Need.REQUIRED),
        ("try:\n import tqdm\nexcept KeyError:\n pass", Need.REQUIRED),
        ("import sys\nif sys.version_info < (3,):\n import tqdm", Need.OPTIONAL),
        ("if verbose:\n import tqdm", Need.REQUIRED),
        ("import cupyx", Need.GPU),
        ("import torch", Need.OTHER_FRAMEWORK),
    ],
)
def test_how_much_an_import_is_needed(find, code, need):
    (found,) = find({"a.py": code}).values()
    assert found.need is need


def test_what_chainer_imports_on_the_projects_behalf_counts(find):
    code = "from chainer import serializers as S\nS.load_hdf5(path, model)\nmine.PlotReport()"
    assert list(find({"a.py": code})) == ["chainer", "h5py"]


SETUP = """
open('ran', 'w')
needs = ['Rare>=1']
extra = {}
if old:
    needs.append('enum34')
extra['install_requires'] = needs + open('r', 'rb').readlines()
print 'building'
setup(name='mine', extras_require={'plot': ['seaborn']}, **extra)
"""
MANIFESTS = {
    "requirements.txt": "Rare>=1 --hash=sha256:0  # why\nold; python_version<'3'\n-c pins.txt",
    "requirements/base.txt": "Rare>=1",
    "setup.py": SETUP,
    "setup.cfg": "[options]\ninstall_requires =\n  Rare>=1\n[options.extras_require]\na = seaborn",
    "pyproject.toml": "[project]\ndependencies = ['Rare>=1']",
    "Pipfile": "[packages]\nRare = {version = '>=1'}\n[dev-packages]\nflake8 = '*'",
    "environment.yml": "dependencies:\n- python=2.7\n- zlib=1.2=0\n- pip:\n  - Rare>=1",
}


@pytest.mark.parametrize("name", MANIFESTS)
def test_each_kind_of_manifest_is_read_and_none_is_run(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {name: MANIFESTS[name], "pins.txt": "a==1", "dev-requirements.txt": "b"})
    (found,) = find_dependencies(tmp_path).wanted()
    assert (found.package, str(found.declared), found.declared_in) == ("rare", "Rare>=1", name)
    assert not (tmp_path / "ran").exists()


def test_declared_names_and_imports_meet_in_one_package(find):
    found = find(
        {
            "a.py": "import cv2, sklearn",
            "requirements.txt": "opencv-python==3.1\nsklearn\ncupy-cuda80\nargparse\n"
            "-e git+https://example.invalid/tool.git@v1#egg=tool",
            "environment.yml": "dependencies:\n- conda-forge::scipy=0.19=np112_0",
        }
    )
    assert {name: (str(it.declared), it.need) for name, it in found.items()} == {
        "argparse": ("argparse", Need.BUILT_IN),
        "cupy-cuda80": ("cupy-cuda80", Need.GPU),
        "opencv-python": ("opencv-python==3.1", Need.REQUIRED),
        "scikit-learn": ("sklearn", Need.REQUIRED),
        "scipy": ("scipy==0.19.*", Need.REQUIRED),
        "tool": ("tool @ git+https://example.invalid/tool.git@v1", Need.REQUIRED),
    }


def test_files_that_cannot_be_read_are_named_and_the_rest_count(tmp_path):
    write_files(tmp_path, {"a.py": "import tqdm", "b.py": "def (", "Pipfile": "[packages"})
    found = find_dependencies(tmp_path)
    assert [each.package for each in found.all] == ["tqdm"]
    assert [cause.partition(":")[0] for cause in found.unread] == ["Pipfile", "b.py"]
    with pytest.raises(ToolError, match="is not a folder"):
        find_dependencies(tmp_path / "a.py")


@pytest.mark.skipif(sys.version_info < (3, 10), reason="Python lists its modules from 3.10")
def test_the_standard_library_is_all_listed():
    public = {name for name in sys.stdlib_module_names if not name.startswith("_")}
    assert public <= standard_library.MODULES
