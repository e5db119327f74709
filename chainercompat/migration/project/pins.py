"""Finds the Chainer versions that a project asks for outside its code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_FILES = (
    "*requirements*.txt",
    "*requirements*.in",
    "constraints*.txt",
    "requirements/*.txt",
    "setup.py",
    "setup.cfg",
    "pyproject.toml",
    "Pipfile",
    "tox.ini",
    "environment*.y*ml",
    ".travis.yml",
    ".github/workflows/*.y*ml",
    "Dockerfile*",
    "docker/Dockerfile*",
)
_CLAUSE = r"(?P<operator>[<>=!~]=|[<>=^~]|)\s*(?P<version>\d+(?:\.\d+)*)(?P<wildcard>\.\*)?\w*"
_ANY_CLAUSE = r"(?:[<>=!~]=|[<>=^~]|)\s*\d[\w.*]*"
_CLAUSES = rf"{_ANY_CLAUSE}(?:\s*,\s*{_ANY_CLAUSE})*"
_PIN = re.compile(
    rf"""(?<![\w./-])chainer(?:\[[\w, -]*\])?\s*(?:
        =\s*(?:\{{\s*version\s*=\s*)?["'](?P<quoted>{_CLAUSES})["']  # Pipfile, Poetry
        | \(?(?=[<>=!~])(?P<bare>{_CLAUSES})                         # pip, conda
    )
    | (?:chainer|pfnet)/chainer(?:\.git)?[@:]v?(?P<tag>\d[\d.]*)     # a git or Docker tag
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NAMED_RELEASE = re.compile(
    rb"chainer(?:\]\(\S*\))?[\s:(=>*`]{0,6}(?:v|ver\.? ?|version )?1\.(\d+)", re.I
)
_MAJORS = range(1, 8)


@dataclass(frozen=True)
class Pin:
    path: Path
    line: int
    column: int  # Like `line`, counted from 1.
    text: str
    #: The oldest major version allowed. None if Chainer 1 and later ones both are, as by `>=1.5`.
    major: int | None


def find_chainer_pins(root: Path) -> list[Pin]:
    """The bounds on Chainer's version in the packaging, CI and Docker files of the project."""
    paths = sorted({path for pattern in _FILES for path in root.glob(pattern)})
    return [pin for path in paths for pin in _pins_in(path)]


def named_minor_versions(root: Path) -> list[int]:
    """Of the v1 releases in the README: 10 for `Chainer 1.10.0+` or `chainer >= v1.10`."""
    paths = (path for path in root.glob("[Rr][Ee][Aa][Dd][Mm][Ee]*") if path.is_file())
    return [int(minor) for path in paths for minor in _NAMED_RELEASE.findall(path.read_bytes())]


def _pins_in(path: Path) -> Iterator[Pin]:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:  # A folder of that name, or a dead link: it pins nothing.
        return
    for number, line in enumerate(text.split("\n"), start=1):
        for match in _PIN.finditer(line.partition("#")[0]):
            bounds = match["quoted"] or match["bare"] or match["tag"]
            yield Pin(path, number, match.start() + 1, match[0], _major(bounds))


def _major(bounds: str) -> int | None:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet  # Slow, and seldom needed.

    clauses = list(re.finditer(_CLAUSE, bounds))
    try:
        allowed = SpecifierSet(",".join(map(_standard_form, clauses)))
    except InvalidSpecifier:
        return None
    # If a major version has any allowed release, it has one at its ends or next to a bound.
    probes = [f"{major}.{minor}" for major in _MAJORS for minor in (0, 99)]
    probes += [clause["version"] + suffix for clause in clauses for suffix in ("", ".0.0.1")]
    majors = {int(probe.partition(".")[0]) for probe in allowed.filter(probes)} - {0}
    return None if 1 in majors and len(majors) > 1 else min(majors, default=None)


def _standard_form(clause: re.Match[str]) -> str:
    operator, version = clause["operator"], clause["version"]
    if operator in ("^", "~"):
        return f"=={version.partition('.')[0]}.*"
    if operator in ("", "="):
        return f"=={version}.*"
    return operator + version + (clause["wildcard"] or "" if operator in ("==", "!=") else "")
