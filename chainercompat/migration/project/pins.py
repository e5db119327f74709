"""Finds the Chainer versions that a project asks for outside its code."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from chainercompat.migration.project.era import ANY_RELEASE, RELEASES

# By weight: requirements, setup files, conda files, Pipfile, Dockerfile.
_MANIFESTS = (
    r"(?i:.*requirements.*\.(txt|in))|constraints.*\.txt",
    r"setup\.py|setup\.cfg|pyproject\.toml",
    r"(environment.*|conda.*|env)\.ya?ml",
    r"Pipfile",
    r"Dockerfile.*|.*\.[Dd]ockerfile",
)
_MANIFEST = re.compile("|".join(f"(?P<rank{n}>{it})" for n, it in enumerate(_MANIFESTS, start=1)))
_CI_FILES = ("tox.ini", ".travis.yml", ".github/workflows/*.y*ml")
_CLAUSE = r"(?P<operator>===|[<>=!~]=|[<>=^~]|)\s*(?P<version>\d+(?:\.\d+)*)(?P<wildcard>\.\*)?\w*"
_ANY_CLAUSE = r"(?:===|[<>=!~]=|[<>=^~]|)\s*\d[\w.*]*"
_CLAUSES = rf"{_ANY_CLAUSE}(?:\s*,\s*{_ANY_CLAUSE})*"
_PIN = re.compile(
    rf"""(?<![\w./-])chainer(?:\[[\w, -]*\])?\s*(?:
        =\s*(?:\{{\s*version\s*=\s*)?["'](?P<quoted>{_CLAUSES})["']  # Pipfile, Poetry
        | \(?(?=[<>=!~])(?P<bare>{_CLAUSES})                         # pip, conda
    )
    | (?<=-\ )chainer\ +(?P<spaced>\d[\w.*]*)(?:\ +\w+)?(?=\s*$)      # conda, with a space
    | (?: (?:chainer|pfnet)/chainer(?:\.git)?[@:]                    # a git or Docker tag
        | (?:chainer|pfnet)/chainer/(?:archive|tarball|zipball)/(?:refs/tags/)?
        | (?<![\w.-])chainer-(?=[\w.]+\.(?:tar|zip)|[\w.-]+\.whl)    # a file of a release
    )v?(?P<tag>\d+(?:\.\d+)*)(?![\da-f]{{3}})                        # but no commit's hash
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Pin:
    path: Path
    line: int
    column: int  # Like `line`, counted from 1.
    text: str
    majors: frozenset[int]  # The major versions that it allows.

    @property
    def major(self) -> int | None:
        """The oldest. None if Chainer 1 and later ones are both allowed, as by `>=1.5`."""
        is_open = 1 in self.majors and len(self.majors) > 1
        return None if is_open else min(self.majors, default=None)


def manifest_rank(folder: Path, name: str) -> int | None:
    """From 1, for the kind of file whose word counts most. None if it is no manifest."""
    if folder.name == "requirements" and name.endswith(".txt"):
        return 1
    match = _MANIFEST.fullmatch(name)
    return int(str(match.lastgroup).removeprefix("rank")) if match else None


def pins_of_ci(root: Path) -> list[Pin]:
    """They date nothing, since CI often tries several releases."""
    paths = sorted(path for pattern in _CI_FILES for path in root.glob(pattern))
    return [pin for path in paths for pin in pins_in(path)]


def pins_in(path: Path) -> Iterator[Pin]:
    for number, line in enumerate(manifest_lines(path), start=1):
        for match in _PIN.finditer(line):
            bounds = match["quoted"] or match["bare"] or match["spaced"] or match["tag"]
            yield Pin(path, number, match.start() + 1, match[0], _majors(bounds))


def manifest_lines(path: Path) -> list[str]:
    """Without their comments."""
    try:
        data = path.read_bytes()
    except OSError:  # A folder of that name, or a dead link: it says nothing.
        return []
    # PowerShell saves `pip freeze > requirements.txt` as UTF-16.
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_utf16 else "utf-8-sig", "replace")
    return [line.partition("#")[0] for line in text.split("\n")]


def _majors(bounds: str) -> frozenset[int]:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet  # Slow, and seldom needed.

    clauses = list(re.finditer(_CLAUSE, bounds))
    try:
        allowed = SpecifierSet(",".join(map(_standard_form, clauses)))
    except InvalidSpecifier:
        return frozenset()
    # If a major version has any allowed release, it has one at its ends or next to a bound.
    probes = [f"{major}.{minor}" for major in RELEASES for minor in (0, 99)]
    probes += [clause["version"] + suffix for clause in clauses for suffix in ("", ".0.0.1")]
    return ANY_RELEASE & {int(probe.partition(".")[0]) for probe in allowed.filter(probes)}


def _standard_form(clause: re.Match[str]) -> str:
    operator, version = clause["operator"], clause["version"]
    if operator in ("^", "~"):
        return f"=={version.partition('.')[0]}.*"
    if operator in ("", "=", "==="):
        return f"=={version}.*"
    return operator + version + (clause["wildcard"] or "" if operator in ("==", "!=") else "")
