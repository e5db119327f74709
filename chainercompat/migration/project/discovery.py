"""Lists a project's Python files, and says what it passed over."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from chainercompat.migration.output.record import STORE
from chainercompat.migration.project.gitignore import Ignores, Tracked
from chainercompat.migration.project.imported_names import may_import, paths_imported_by

SUFFIXES = (".py", ".pyw", ".ipynb")
SHEBANG = re.compile(rb"#![^\r\n]*\b(python|pypy)")
# Folders of tools, which hold nothing that the user wrote.
HOUSEKEEPING = {".git", ".hg", ".svn", ".ipynb_checkpoints", "__pycache__", "__MACOSX", STORE}
INSTALLED = {"site-packages", "dist-packages", "node_modules", ".eggs", ".tox", ".nox"}
# A folder with more files than this that lack a suffix holds data, and they are not opened.
MOST_SCRIPTS = 1000
IGNORED = "ignored by git"
BUILD_OUTPUT = "build output"
COPY_OF_CHAINER = "a copy of Chainer"


@dataclass
class Survey:
    text_suffixes: tuple[str, ...] = ()  # Of the files other than Python that are wanted.
    files: set[Path] = field(default_factory=set)
    text_files: set[Path] = field(default_factory=set)
    skipped: dict[Path, str] = field(default_factory=dict)
    unreadable: dict[Path, str] = field(default_factory=dict)
    stores: set[Path] = field(default_factory=set)  # The folders that have a `.chainercompat/`.


def discover(root: Path, named: Iterable[Path] = (), text_suffixes: tuple[str, ...] = ()) -> Survey:
    """Surveys `root`. The `named` paths count even where they would have been skipped."""
    survey = Survey(text_suffixes)
    survey.stores = {folder for folder in root.parents if (folder / STORE).is_dir()}
    visited: set[Path] = set()
    for path in (root, *named):
        survey.skipped.pop(path, None)
        if path.is_dir():
            _walk(path, survey, visited)
        elif _is_in_copy_of_chainer(path, root):  # As pre-commit names every file.
            survey.skipped[path] = COPY_OF_CHAINER
        elif path.is_file() and (path.name.endswith(SUFFIXES) or _has_shebang(path)):
            survey.files.add(path)
        else:
            survey.skipped[path] = "not a Python file"
    imported_by = functools.cache(paths_imported_by)
    while needed := _ignored_but_imported(survey, imported_by):
        for path in needed:
            del survey.skipped[path]
            if path.is_dir():
                _walk(path, survey, visited)
            else:
                survey.files.add(path)
    return survey


def is_environment(folder: Path) -> bool:
    signs = ("pyvenv.cfg", "conda-meta", "bin/activate_this.py", "Scripts/activate_this.py")
    return any(os.path.exists(folder / sign) for sign in signs)


def _ignored_but_imported(survey: Survey, imported_by: Callable[[Path], set[str]]) -> list[Path]:
    """A copy without its repository does not show that a `lib/` was added by force."""
    ignored = [path for path, reason in survey.skipped.items() if reason == IGNORED]
    offers = {path: names for path in ignored if (names := _modules_in(path))}
    for path in (path for path, reason in survey.skipped.items() if reason == BUILD_OUTPUT):
        offers[path] = _modules_in(path) | _modules_in(path / "lib")
    if not offers:
        return []
    # A folder of results often holds a copy of the model's file, which nothing imports.
    present = {name for path in survey.files for name in (path.stem, path.parent.name)}
    missing = set().union(*offers.values()) - present
    importers = [path for path in survey.files if missing and may_import(path, missing)]
    imported = {part for path in importers for it in imported_by(path) for part in it.split(".")}
    return [path for path, names in offers.items() if names & missing & imported]


def _modules_in(path: Path) -> set[str]:
    """The names that an import can take from it, as a module or as a folder on `sys.path`."""
    if path.suffix == ".py":
        return {path.stem}
    try:
        entries = [Path(entry) for entry in _candidates(path, SUFFIXES)]
    except OSError:
        return set()
    inside = [it for it in entries if it.suffix == ".py" or os.path.isfile(it / "__init__.py")]
    return {path.name, *(module.stem for module in inside)} if inside else set()


def _walk(top: Path, survey: Survey, visited: set[Path]) -> None:
    suffixes = SUFFIXES + survey.text_suffixes
    waiting = [] if top in visited else [(top, Ignores.above(top))]
    tracked = Tracked(top)
    while waiting:
        folder, ignores = waiting.pop()
        visited.add(folder)
        try:
            entries = _candidates(folder, suffixes)
        except OSError as error:
            survey.unreadable[folder] = f"cannot list the folder: {error.strerror}"
            continue
        ignores = ignores.entering(folder)
        for entry in entries:
            path, is_folder = folder / entry.name, os.path.isdir(entry)
            if entry.name == STORE:
                survey.stores.add(folder)
            if entry.name in HOUSEKEEPING or path in visited:
                continue
            if not (is_folder or entry.name.endswith(suffixes) or _has_shebang(path)):
                continue
            reason = _reason_to_skip(path, is_folder)
            is_ignored = not reason and ignores.match(path, is_folder)
            if reason or (is_ignored and path not in tracked):
                survey.skipped[path] = reason or IGNORED
            elif is_folder:
                waiting.append((path, Ignores(hides_all=True) if is_ignored else ignores))
            elif entry.name.endswith(survey.text_suffixes):
                survey.text_files.add(path)
            else:
                survey.files.add(path)


def _candidates(folder: Path, suffixes: tuple[str, ...]) -> list[os.DirEntry[str]]:
    """The entries worth a closer look, chosen without a system call for each."""
    likely: list[os.DirEntry[str]] = []
    bare: list[os.DirEntry[str]] = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(suffixes) or entry.is_dir(follow_symlinks=False):
                likely.append(entry)
            elif "." not in entry.name and len(bare) <= MOST_SCRIPTS:
                bare.append(entry)
    return likely + bare if len(bare) <= MOST_SCRIPTS else likely


def _has_shebang(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return bool(SHEBANG.match(file.read(200)))
    except OSError:
        return False


def _reason_to_skip(path: Path, is_folder: bool) -> str | None:
    if path.is_symlink():
        return "a symbolic link"
    if not is_folder:
        if not path.is_file() or path.name.startswith("._"):  # macOS keeps metadata in `._name`.
            return "not a Python file"
    elif is_environment(path):
        return "a virtual environment"
    elif path.name in INSTALLED:
        return "installed packages"
    elif path.name in ("build", "dist") and not os.path.exists(path / "__init__.py"):
        return BUILD_OUTPUT
    elif _is_copy_of_chainer(path):
        return COPY_OF_CHAINER
    return None


def _is_in_copy_of_chainer(path: Path, root: Path) -> bool:
    return any(_is_copy_of_chainer(folder) for folder in path.parents if root in folder.parents)


def _is_copy_of_chainer(folder: Path) -> bool:
    """Or the CuPy beside it, which v1 shipped."""
    signs = ("chainer/__init__.py", "chainer/variable.py")
    is_named_so = folder.name in ("chainer", "cupy")
    return is_named_so and all(os.path.exists(folder.parent / sign) for sign in signs)
