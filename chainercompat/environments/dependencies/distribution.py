"""What setup.py, setup.cfg and pyproject.toml say that installing a folder would give."""

from __future__ import annotations

import configparser
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chainercompat.environments.dependencies.setup_script import setup_arguments
from chainercompat.migration import sources

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_ENTRY = re.compile(r"\s*(\w[\w.+-]*)\s*=\s*([\w.]+)\s*:\s*([\w.]+)\s*(?:\[.*\])?\s*")
_COMMAND_GROUPS = ("console_scripts", "gui_scripts")


@dataclass
class Distribution:
    """Its fields have the names and the forms of `setup`'s arguments."""

    file: Path
    name: str | None = None
    version: str | None = None
    install_requires: list[str] = field(default_factory=list)
    extras_require: list[str] = field(default_factory=list)  # Those for tests and builds too.
    commands: dict[str, str] = field(default_factory=dict)  # Each one's `module:function`.
    scripts: list[str] = field(default_factory=list)
    package_dir: dict[str, str] = field(default_factory=dict)
    has_extensions: bool = False


def read_distribution(file: Path, content: bytes) -> Distribution | None:
    """None if the file describes none. Raises ValueError if it is malformed."""
    try:
        arguments = READERS[file.name](file, content)
    except (sources.SourceError, configparser.Error) as error:
        raise ValueError(getattr(error, "cause", error)) from error
    if not arguments:
        return None
    name, version = arguments.get("name"), arguments.get("version")
    folders = _table(arguments, "package_dir")
    others = [arguments.get(key) for key in ("extras_require", "tests_require", "setup_requires")]
    return Distribution(
        file,
        name if isinstance(name, str) else None,
        version if isinstance(version, str) else None,
        list(_lines(arguments.get("install_requires"))),
        list(_lines(others)),
        dict(_commands(arguments.get("entry_points"))),
        list(_lines(arguments.get("scripts"))),
        {package: folder for package, folder in folders.items() if isinstance(folder, str)},
        "ext_modules" in arguments,
    )


def read_toml(content: bytes) -> dict[str, Any]:
    return tomllib.loads(content.decode("utf-8-sig"))


def requirements_in_table(table: Any) -> list[str]:
    """For the `name = "version"` tables of Pipfile and Poetry."""
    lines = []
    for name, wanted in table.items() if isinstance(table, dict) else ():
        details = wanted if isinstance(wanted, dict) else {"version": wanted}
        if name == "python" or "path" in details:
            continue
        if "git" in details:
            revision = details.get("ref") or details.get("rev") or details.get("tag")
            url = f"git+{str(details['git']).removeprefix('git+')}"
            lines.append(f"{name} @ {url}@{revision}" if revision else f"{name} @ {url}")
        else:
            lines.append(name + _specifier(details.get("version")))
    return lines


def _specifier(version: Any) -> str:
    if not isinstance(version, str) or version in ("", "*"):
        return ""
    if caret := re.fullmatch(r"\^((?:0\.)*\d+)[.\d]*", version):
        return f">={version[1:]},=={caret[1]}.*"
    if tilde := re.fullmatch(r"~(\d+(?:\.\d+)?)[.\d]*", version):
        return f">={version[1:]},=={tilde[1]}.*"
    return f"=={version}" if version[0].isdigit() else version


def _of_setup_script(file: Path, content: bytes) -> dict[str, Any]:
    return setup_arguments(sources.load(file, content).tree)


def _of_setup_config(file: Path, content: bytes) -> dict[str, Any]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.optionxform = lambda optionstr: optionstr.replace("-", "_")  # type: ignore[method-assign]
    parser.read_string(content.decode("utf-8-sig", "replace"), file.name)
    sections = {name: dict(parser[name]) for name in parser.sections()}
    found: dict[str, Any] = {**sections.get("metadata", {}), **sections.get("options", {})}
    for section in ("options.extras_require", "options.entry_points", "entry_points"):
        if section in sections:
            found[section.removeprefix("options.")] = sections[section]
    if "package_dir" in found:
        pairs = (line.partition("=") for line in _lines(found["package_dir"]))
        found["package_dir"] = {package.strip(): folder.strip() for package, _, folder in pairs}
    return found if found.keys() & {"name", "install_requires", "entry_points"} else {}


def _of_pyproject(file: Path, content: bytes) -> dict[str, Any]:
    manifest = read_toml(content)
    project, poetry = _table(manifest, "project"), _table(manifest, "tool", "poetry")
    if not project and not poetry:
        return {}
    scripts = {**_table(poetry, "scripts"), **_table(project, "scripts")}
    return {
        "name": project.get("name", poetry.get("name")),
        "version": project.get("version", poetry.get("version")),
        "install_requires": [
            project.get("dependencies"),
            requirements_in_table(poetry.get("dependencies")),
        ],
        "extras_require": [
            project.get("optional-dependencies"),
            requirements_in_table(poetry.get("dev-dependencies")),
        ],
        "entry_points": {"console_scripts": [f"{name}={it}" for name, it in scripts.items()]},
        "package_dir": _table(manifest, "tool", "setuptools", "package-dir"),
    }


READERS = {
    "setup.py": _of_setup_script,
    "setup.cfg": _of_setup_config,
    "pyproject.toml": _of_pyproject,
}


def _table(value: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _lines(value: Any, depth: int = 0) -> Iterator[str]:
    """setuptools takes a text of lines wherever it takes a list. A list may hold itself."""
    if isinstance(value, str):
        yield from filter(None, map(str.strip, value.splitlines()))
    elif isinstance(value, (list, dict)) and depth < 5:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _lines(item, depth + 1)


def _commands(entry_points: Any) -> Iterator[tuple[str, str]]:
    if isinstance(entry_points, str):
        _, *parts = re.split(r"^\s*\[(.*)\]\s*$", entry_points, flags=re.MULTILINE)
        entry_points = dict(zip(parts[::2], parts[1::2]))
    for line in _lines([_table(entry_points).get(group) for group in _COMMAND_GROUPS]):
        if entry := _ENTRY.fullmatch(line):
            yield entry[1], f"{entry[2]}:{entry[3]}"
