"""Other libraries than Chainer: when their releases came, and their functions' old parameters."""

from __future__ import annotations

from datetime import date
from typing import NamedTuple

PICKLE_MODULES = ("pickle", "cPickle", "_pickle", "six.moves.cPickle")

#: What a function took by position in Chainer's time. A hand-written rule may name an argument of
#: a call only if the function is here. The tables of `codemods/stack` hold their own parameters.
PARAMETERS: dict[str, str] = {
    "h5py.File": "name, mode, driver",
    "numpy.array": "object, dtype",
    "json.load": "fp",
    "json.loads": "s",
    "numpy.asanyarray": "a, dtype, order",
    "numpy.asarray": "a, dtype, order",
    "numpy.asfarray": "a, dtype",
    "numpy.load": "file, mmap_mode, allow_pickle, fix_imports, encoding",
    **dict.fromkeys(
        ("subprocess.Popen", "subprocess.check_output"),
        "args, bufsize, executable, stdin, stdout, stderr, preexec_fn, close_fds, shell, cwd, env, "
        "universal_newlines",
    ),
    "tempfile.NamedTemporaryFile": "mode",
    "tempfile.TemporaryFile": "mode",
    "yaml.load": "stream, Loader",
    **{f"{module}.load": "file" for module in PICKLE_MODULES},
    **{f"{module}.loads": "data" for module in PICKLE_MODULES},
}


class Release(NamedTuple):
    library: Library
    version: str
    day: date

    def __str__(self) -> str:
        return f"{self.library.title} {self.version}"


class Library:
    """`library["7.0"]` is a release. `history` lists them as `version:day`, oldest first."""

    def __init__(self, title: str, package: str, modules: str, history: str) -> None:
        self.title = title
        self.package = package  # The name that pip knows.
        self.modules = tuple(modules.split())
        entries = (entry.split(":") for entry in history.split())
        self.releases = {
            version: Release(self, version, date.fromisoformat(day)) for version, day in entries
        }

    def __getitem__(self, version: str) -> Release:
        return self.releases[version]


# Up to 2022 a history has the releases that `verify` chooses among; later, those that a rule names.
PYTHON = Library(
    "Python",
    "python",
    "",
    """3.2:2011-02-20 3.8:2019-10-14 3.9:2020-10-05 3.10:2021-10-04 3.11:2022-10-24
    3.12:2023-10-02 3.13:2024-10-07""",
)
NUMPY = Library(
    "NumPy",
    "numpy",
    "numpy",
    """1.16:2019-01-14 1.18:2019-12-22 1.23:2022-06-22 1.24:2022-12-18 1.25:2023-06-17
    2.0:2024-06-16 2.4:2025-12-20 2.5:2026-06-21""",
)
SCIPY = Library(
    "SciPy",
    "scipy",
    "scipy",
    """1.0:2017-10-25 1.1:2018-05-05 1.2:2018-12-17 1.3:2019-05-17 1.4:2019-12-16 1.5:2020-06-21
    1.6:2020-12-31 1.7:2021-06-20 1.8:2022-02-05 1.9:2022-07-29 1.11:2023-06-25 1.12:2024-01-20
    1.13:2024-04-02 1.14:2024-06-24 1.15:2025-01-03""",
)
PILLOW = Library(
    "Pillow",
    "pillow",
    "PIL Image",
    """3.0:2015-10-01 4.2:2017-07-01 4.3:2017-10-02 5.0:2018-01-01 6.0:2019-04-01
    7.0:2020-01-02 8.0:2020-10-14 9.0:2022-01-02 10.0:2023-07-01""",
)
OPENCV = Library("OpenCV", "opencv-python", "cv2", "3.0:2015-06-04 4.0:2018-11-18 5.0:2026-06-01")
MATPLOTLIB = Library(
    "matplotlib",
    "matplotlib",
    "matplotlib pylab",
    """2.1:2017-10-07 2.2:2018-03-06 3.0:2018-09-18 3.1:2019-05-18 3.2:2020-03-04 3.3:2020-07-16
    3.4:2021-03-26 3.5:2021-11-16 3.6:2022-09-16 3.7:2023-02-13 3.8:2023-09-15
    3.9:2024-05-15""",
)
SCIKIT_IMAGE = Library(
    "scikit-image",
    "scikit-image",
    "skimage",
    """0.14:2018-05-29 0.15:2019-04-02 0.16:2019-10-14 0.17:2020-05-08 0.18:2020-12-15
    0.19:2021-12-03 0.20:2023-02-28 0.21:2023-06-02""",
)
SCIKIT_LEARN = Library(
    "scikit-learn",
    "scikit-learn",
    "sklearn",
    """0.19:2017-08-11 0.20:2018-09-25 0.21:2019-05-10 0.22:2019-12-03 0.23:2020-05-12
    0.24:2020-12-22 1.0:2021-09-24 1.1:2022-05-12 1.2:2022-12-08 1.3:2023-06-30 1.4:2024-01-18
    1.5:2024-05-21 1.8:2025-12-10""",
)
PANDAS = Library(
    "pandas",
    "pandas",
    "pandas",
    """0.20:2017-05-05 0.21:2017-10-27 0.22:2017-12-29 0.23:2018-05-15 0.24:2019-01-25
    0.25:2019-07-18 1.0:2020-01-29 1.1:2020-07-28 1.2:2020-12-26 1.3:2021-07-02 1.4:2022-01-22
    2.0:2023-04-03 3.0:2026-01-21""",
)
H5PY = Library(
    "h5py",
    "h5py",
    "h5py",
    "2.8:2018-06-04 2.9:2018-12-19 2.10:2019-09-06 3.0:2020-10-30 3.7:2022-05-24",
)
PYYAML = Library("PyYAML", "pyyaml", "yaml", "5.1:2019-03-13 5.4:2021-01-19 6.0:2021-10-13")
JOBLIB = Library("joblib", "joblib", "joblib", "1.2:2022-09-16")
CHAINERCV = Library(
    "ChainerCV", "chainercv", "chainercv", "0.9:2018-04-20 0.11:2018-10-30 0.12:2019-02-08"
)
