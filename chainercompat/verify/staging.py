"""Sets up the variables under which any Python that a command starts loads the probe."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from chainercompat.environments import Environment
from chainercompat.verify import probe

_PYTHON = re.compile(r"python(?:[23](?:\.\d+)?)?")
_PYTHON_NAMES = ("python", "python2", "python2.7", "python3", "python3.4", "python3.5", "python3.6")
_SITECUSTOMIZE = "import chainercompat_probe.startup\nchainercompat_probe.startup.start()\n"
_FIXED = {
    "MPLBACKEND": "Agg",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUNBUFFERED": "1",
    "PYTHONWARNINGS": "ignore",
}


def stage(environment: Environment, folder: Path) -> dict[str, str]:
    """Fill `folder` with the probe and with a `python` that loads it. Returns the variables."""
    startup, commands = folder / "startup", folder / "bin"
    shutil.copytree(Path(probe.__file__).parent, startup / "chainercompat_probe")
    (startup / "sitecustomize.py").write_text(_SITECUSTOMIZE)
    commands.mkdir()
    for name in _PYTHON_NAMES:
        # A shell script may have set a PYTHONPATH of its own.
        (commands / name).write_text(
            "#!/bin/sh\n"
            f"export PYTHONPATH={shlex.quote(str(startup))}${{PYTHONPATH:+:$PYTHONPATH}}\n"
            f'exec {shlex.quote(str(environment.python))} "$@"\n'
        )
        (commands / name).chmod(0o755)
    # The two sides run at once.
    threads = str(max(1, (os.cpu_count() or 1) // 2))
    variables = {"OMP_NUM_THREADS": threads, **environment.variables(), **_FIXED}
    # Without bytecode in our environments, every start would compile Chainer anew.
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    variables["PATH"] = f"{commands}{os.pathsep}{variables['PATH']}"
    paths = (str(startup), variables.get("PYTHONPATH"))
    variables["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return variables


def command_in_copy(command: Sequence[str], source: Path, copy: Path) -> list[str]:
    """The command, with the environment's Python and with paths that lead into the copy."""
    words = [_redirected(word, source, copy) for word in command]
    if _PYTHON.fullmatch(Path(words[0]).name):
        return ["python", *words[1:]]
    return ["python", *words] if words[0].endswith(".py") else words


def _redirected(word: str, source: Path, copy: Path) -> str:
    option, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
    # `verify src -- python src/train.py` names the script from where the user stands.
    from_outside = "/" in value and os.path.exists(value) and not os.path.exists(source / value)
    if os.path.isabs(value) or from_outside:
        path = Path(os.path.realpath(value))
        if path.is_relative_to(source):
            return f"{option}{equals}{copy / path.relative_to(source)}"
    return word
