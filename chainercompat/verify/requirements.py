"""Works out which packages a project needs beside Chainer, when the user names none."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from packaging.utils import canonicalize_name

from chainercompat.environments.requirements import lines_of, parsed

_PACKAGE_OF_MODULE = {
    "IPython": "ipython",
    "PIL": "pillow",
    "future": "future",
    "h5py": "h5py",
    "matplotlib": "matplotlib",
    "pandas": "pandas",
    "pylab": "matplotlib",
    "scipy": "scipy",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "tqdm": "tqdm",
    "yaml": "pyyaml",
}
# Later ones lack what v1 code often uses, such as `Image.ANTIALIAS` and `yaml.load(file)`.
_OF_ITS_TIME = {"pillow": "pillow<10", "pyyaml": "pyyaml<5.4"}
_IMPORT = re.compile(r"^[ \t]*(?:from|import)[ \t]+(\w+)", re.MULTILINE)
_HDF5 = re.compile(r"\b(?:(?:load|save)_hdf5|HDF5(?:Des|S)erializer)\b")
_PROVIDED = re.compile(r"chainer|chainercompat|cupy.*|numpy|protobuf|pycuda|setuptools|six")


def implied_packages(folder: Path, sources: Iterable[str]) -> set[str]:
    """The well-known packages that the sources import."""
    packages = set()
    for text in sources:
        modules = set(_IMPORT.findall(text)) & _PACKAGE_OF_MODULE.keys()
        modules |= {"h5py"} if _HDF5.search(text) else set()
        own = {name for name in modules if (folder / f"{name}.py").exists()}
        packages |= {_PACKAGE_OF_MODULE[name] for name in modules - own}
    return packages


def listed_packages(folder: Path) -> set[str]:
    """The names in requirements.txt. Its pins are left out: they cannot suit both sides."""
    file = folder / "requirements.txt"
    lines = lines_of([file]) if file.is_file() else []
    packages = {str(canonicalize_name(each.name)) for each in parsed(lines)}
    # `pip freeze` lists the project itself too.
    own = {str(canonicalize_name(path.parent.name)) for path in folder.glob("*/__init__.py")}
    return {name for name in packages - own if not _PROVIDED.fullmatch(name)}


def for_the_original(packages: Iterable[str]) -> tuple[str, ...]:
    return tuple(_OF_ITS_TIME.get(name.lower(), name) for name in packages)
