"""The requirements that the files of one folder declare."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import yaml
from packaging.requirements import Requirement

from chainercompat.environments.dependencies import distribution
from chainercompat.environments.requirements import lines_of, parsed
from chainercompat.errors import ToolError

_LISTS = ("*[Rr]equirements*.txt", "*requirements*.in", "requirements/*.txt")
_CONDA_FILES = ("environment*.y*ml", "conda*.y*ml", "env.y*ml")
_FOR_DEVELOPERS = {"ci", "dev", "develop", "doc", "docs", "lint", "optional", "test", "tests"}
_EGG = re.compile(
    r"(?:(?:-e|--editable)[\s=]*)?(\w[\w+]*://\S+?)#egg=([\w.]+(?:-[A-Za-z][\w.]*)*).*"
)
_ADDRESS = re.compile(r"(?:(?:-e|--editable)[\s=]*)?\w[\w+]*://.*")
_CONDA_SPEC = re.compile(r"(?:\S+::)?([\w.-]+)\s*([<>=!]*)\s*([\w.*,<>]*)(?:[= ].*)?")


class Declaration(NamedTuple):
    requirement: Requirement
    file: Path
    #: False for extras, for developers' tools, and for conda's names, which may not be pip's.
    is_binding: bool


@dataclass
class Manifests:
    declarations: list[Declaration] = field(default_factory=list)
    distributions: list[distribution.Distribution] = field(default_factory=list)
    unread: list[tuple[Path, str]] = field(default_factory=list)  # Each with the cause.

    def declare(self, lines: Iterable[str], file: Path, *, is_binding: bool) -> None:
        for line in lines:
            line = re.sub(r"\s+(#|--hash|\\$).*", "", line)
            if egg := _EGG.fullmatch(line):
                line = f"{egg[2]} @ {egg[1]}"
            elif _ADDRESS.fullmatch(line):
                self.unread.append((file, f"`{line}` does not say which package it is"))
            self.declarations += [Declaration(it, file, is_binding) for it in parsed([line])]


def read_manifests(folder: Path) -> Manifests:
    found = Manifests()
    readers = (
        (_LISTS, _read_list),
        (tuple(distribution.READERS), _read_distribution),
        (("Pipfile",), _read_pipfile),
        (_CONDA_FILES, _read_conda_file),
    )
    for patterns, read in readers:
        files = {file for pattern in patterns for file in folder.glob(pattern) if file.is_file()}
        # The shortest name is the main list, and its pins come first.
        for file in sorted(files, key=lambda file: (len(file.name), file)):
            try:
                read(file, found)
            except (OSError, ToolError, ValueError, yaml.YAMLError) as error:
                found.unread.append((file, str(error).partition("\n")[0]))
    return found


def _read_list(file: Path, found: Manifests) -> None:
    is_binding = _FOR_DEVELOPERS.isdisjoint(re.split(r"[-_.]", file.stem.lower()))
    lines = lines_of([file], with_constraints=False)
    if any(re.fullmatch(r"[\w.-]+=[\w.]+=\w+", line) for line in lines):  # `conda list --export`
        found.declare(_in_pips_form(lines), file, is_binding=False)
    else:
        found.declare(lines, file, is_binding=is_binding)


def _read_distribution(file: Path, found: Manifests) -> None:
    if described := distribution.read_distribution(file, file.read_bytes()):
        found.distributions.append(described)
        found.declare(described.install_requires, file, is_binding=True)
        found.declare(described.extras_require, file, is_binding=False)


def _read_pipfile(file: Path, found: Manifests) -> None:
    tables = distribution.read_toml(file.read_bytes())
    for key in ("packages", "dev-packages"):
        lines = distribution.requirements_in_table(tables.get(key))
        found.declare(lines, file, is_binding=key == "packages")


def _read_conda_file(file: Path, found: Manifests) -> None:
    # It makes only strings, lists and dicts, and accepts the `!!python/unicode` of old exports.
    content = yaml.load(file.read_bytes(), yaml.BaseLoader)
    entries = content.get("dependencies") if isinstance(content, dict) else None
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, dict) and isinstance(entry.get("pip"), list):
            found.declare(map(str, entry["pip"]), file, is_binding=True)
        elif isinstance(entry, str):
            found.declare(_in_pips_form([entry]), file, is_binding=False)


def _in_pips_form(conda_specs: Iterable[str]) -> Iterator[str]:
    for spec in filter(None, map(_CONDA_SPEC.fullmatch, conda_specs)):
        name, operator, version = spec.groups()
        if version and operator in ("", "="):
            operator, version = "==", f"{version.rstrip('.*')}.*"
        line = name + operator + version
        yield line if any(parsed([line])) else name
