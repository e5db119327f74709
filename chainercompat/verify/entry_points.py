"""The commands and packages that installing a project would give, read without installing it."""

from __future__ import annotations

import ast
import configparser
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from chainercompat.migration import sources
from chainercompat.verify.sides import Side

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_MANIFESTS = ("setup.py", "setup.cfg", "pyproject.toml")
_ENTRY = re.compile(r"^\s*([\w.+-]+)\s*=\s*([\w.]+)\s*:\s*([\w.]+)\s*(?:\[.*\])?\s*$", re.MULTILINE)
_SCRIPT = "import sys\nfrom {module} import {name}\nsys.exit({function}())\n"


def import_roots(side: Side) -> list[Path]:
    """The folders whose packages an installer would make importable."""
    if not any(side.content(name) for name in _MANIFESTS):
        return []
    layouts = [side.folder / name for name in ("src", "lib", "python")]
    return [side.folder, *(it for it in layouts if it.is_dir() and not any(it.glob("__init__.py")))]


def console_scripts(side: Side) -> dict[str, str]:
    """The source of each script that the project declares as `name = module:function`."""
    return {
        command: _SCRIPT.format(module=module, name=function.partition(".")[0], function=function)
        for text in _declarations(side)
        for command, module, function in _ENTRY.findall(text)
        if command.strip(".")
    }


def listed_scripts(side: Side) -> dict[str, Path]:
    """The files in `setup(scripts=[..])`, by their names."""
    calls = (node for node in _setup_nodes(side) if isinstance(node, ast.keyword))
    paths = [
        side.folder / text
        for keyword in calls
        if keyword.arg == "scripts"
        for text in _strings(ast.walk(keyword.value))
    ]
    return {path.name: path for path in paths if path in side.code}


def _declarations(side: Side) -> Iterator[str]:
    # Wherever they stand in setup.py, since the list is often built apart from the call.
    yield from _strings(_setup_nodes(side))
    with suppress(configparser.Error):
        parser = configparser.ConfigParser(interpolation=None)
        parser.read_string(side.source("setup.cfg"))
        for section in filter(parser.has_section, ("options.entry_points", "entry_points")):
            yield from parser[section].values()
    with suppress(tomllib.TOMLDecodeError):
        manifest = tomllib.loads(side.source("pyproject.toml"))
        for table in (manifest.get("project", {}), manifest.get("tool", {}).get("poetry", {})):
            yield from (f"{name} = {target}" for name, target in table.get("scripts", {}).items())


def _setup_nodes(side: Side) -> Iterator[ast.AST]:
    with suppress(sources.SourceError):
        yield from ast.walk(sources.load(side.folder / "setup.py", side.content("setup.py")).tree)


def _strings(nodes: Iterator[ast.AST]) -> Iterator[str]:
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return (value for value in constants if isinstance(value, str))
