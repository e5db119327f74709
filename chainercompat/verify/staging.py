"""Sets up the commands and variables under which a side's Python runs, with the probe."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from chainercompat.environments import Environment
from chainercompat.migration.project.discovery import SHEBANG
from chainercompat.verify import entry_points, probe
from chainercompat.verify.isolation import Workspace
from chainercompat.verify.sides import Side

_PYTHON = re.compile(r"python(?:[23](?:\.\d+)?)?")
_PYTHON_NAMES = (
    "python",
    "python2",
    "python2.7",
    "python3",
    *(f"python3.{n}" for n in range(4, 16)),
)
_SITECUSTOMIZE = "import chainercompat_probe.startup\nchainercompat_probe.startup.start()\n"
_FIXED = {
    "MPLBACKEND": "Agg",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUNBUFFERED": "1",
    "PYTHONWARNINGS": "ignore",
}
# How pip begins a script whose Python has a long path.
_LONG_SHEBANG = b"#!/bin/sh\n'''exec' "


def stage(environment: Environment, folder: Path) -> dict[str, str]:
    """Fill `folder` with the probe and with a `python` that loads it. Returns the variables."""
    startup, commands = folder / "startup", folder / "bin"
    shutil.copytree(Path(probe.__file__).parent, startup / "chainercompat_probe")
    (startup / "sitecustomize.py").write_text(_SITECUSTOMIZE)
    for name in _PYTHON_NAMES:
        # A shell script may have set a PYTHONPATH of its own.
        _write_command(
            commands / name,
            [environment.python],
            f"export PYTHONPATH={shlex.quote(str(startup))}${{PYTHONPATH:+:$PYTHONPATH}}\n",
        )
    # The two sides run at once.
    threads = str(max(1, (os.cpu_count() or 1) // 2))
    variables = {"OMP_NUM_THREADS": threads, **environment.variables(), **_FIXED}
    # Without bytecode and a list of fonts in our environments, every start would make them anew.
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    variables.pop("PYTHONPYCACHEPREFIX", None)
    variables["MPLCONFIGDIR"] = str(environment.root / "matplotlib")
    variables["PATH"] = f"{commands}{os.pathsep}{variables['PATH']}"
    paths = (str(startup), variables.get("PYTHONPATH"))
    variables["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return variables


class View:
    """Turns the user's command and variables into those of one run."""

    def __init__(self, source: Path, side: Side, workspace: Workspace, commands: Path) -> None:
        """`source` is the folder that the user's paths lead into. Fills `commands`."""
        self._source = source
        self._side = side
        self._workspace = workspace
        self._commands = commands
        self.tree = workspace.seen_at(side.folder)
        self.import_roots = [workspace.seen_at(root) for root in entry_points.import_roots(side)]
        scripts = {
            name: workspace.seen_at(path)
            for name, path in entry_points.listed_scripts(side).items()
        }
        for name, text in entry_points.console_scripts(side).items():
            # Each in a folder of its own, since a script's folder is imported from.
            scripts[name] = commands.with_name("scripts") / name / name
            scripts[name].parent.mkdir(parents=True)
            scripts[name].write_text(text, encoding="utf-8")
        for name, script in scripts.items():
            _write_command(commands / name, ["python", script])
        self._entry_points = scripts.keys()

    def variables(self, staged: Mapping[str, str]) -> dict[str, str]:
        variables = {
            name: os.pathsep.join(map(self._redirected, value.split(os.pathsep)))
            for name, value in staged.items()
        }
        imports = variables["PYTHONPATH"].split(os.pathsep)
        variables["PYTHONPATH"] = os.pathsep.join(map(self._from_outside, imports))
        variables["PATH"] = f"{self._commands}{os.pathsep}{variables['PATH']}"
        return {**variables, **self._workspace.variables, "PWD": str(self.tree)}

    def command(self, command: Sequence[str], path_variable: str) -> list[str]:
        """The command, with the side's Python and with paths that lead into the side."""
        program, *arguments = map(self._argument, command)
        name = Path(program).name
        if _PYTHON.fullmatch(name):
            return ["python", *arguments]
        is_own_file = "/" in program and (self.tree / program).is_relative_to(self.tree)
        if name in self._entry_points and not is_own_file:
            return [name, *arguments]
        # Its shebang would name the Python that it was installed for.
        found = (
            str(self.tree / program)
            if "/" in program
            else shutil.which(program, path=path_variable)
        )
        if program.endswith(".py") or (found and _is_python_script(found)):
            is_here = "/" in program or (self.tree / program).is_file()
            return ["python", program if is_here else found or program, *arguments]
        return [program, *arguments]

    def _argument(self, word: str) -> str:
        option, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
        if "/" in value:
            value = self._redirected(value) if os.path.isabs(value) else self._from_outside(value)
        return option + equals + value

    def _from_outside(self, value: str) -> str:
        """`verify src -- python src/train.py` names the script from where the user stands."""
        if os.path.exists(value) and not os.path.exists(self._source / value):
            return self._redirected(os.path.abspath(value))
        return value

    def _redirected(self, value: str) -> str:
        """A full path, as the run has to spell it to reach its own files."""
        if not value.startswith("/") or value.startswith("//"):
            return value
        path, slash = Path(os.path.normpath(value)), "/" * value.endswith("/")
        # From the top down, since a link within the project is a part of it.
        for folder in (*reversed(path.parents), path):
            if Path(os.path.realpath(folder)) == self._source:
                return str(self.tree / path.relative_to(folder)) + slash
        return str(self._workspace.seen_at(path)) + slash if self._is_copied(path) else value

    def _is_copied(self, path: Path) -> bool:
        seen = self._workspace.seen_at(path)
        is_inside = Path(os.path.realpath(seen)).is_relative_to(self._workspace.root)
        return seen != path and is_inside and os.path.isdir(seen.parent) and path != path.parent


def _is_python_script(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            start = file.read(200)
    except OSError:
        return False
    return bool(SHEBANG.match(start)) or start.startswith(_LONG_SHEBANG)


def _write_command(path: Path, words: Iterable[str | Path], prelude: str = "") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = f'#!/bin/sh\n{prelude}exec {shlex.join(map(str, words))} "$@"\n'
    path.write_bytes(os.fsencode(text))
    path.chmod(0o755)
