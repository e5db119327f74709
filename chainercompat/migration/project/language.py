"""Decides, file by file, whether a project was written for Python 2 or 3."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path

from chainercompat.migration.model import Detected
from chainercompat.migration.project.pins import manifest_lines
from chainercompat.migration.project.readme import mentions
from chainercompat.migration.project.subprojects import Subproject
from chainercompat.migration.sources import Document
from chainercompat.migration.sources.dialect import has_python2_syntax, python2_trait, python3_trait
from chainercompat.migration.sources.hints import python2_hint

_SHEBANG = re.compile(r"#!.*\bpython([23])")
_CLASSIFIER = re.compile(rb"#.*|Programming Language :: Python :: ([23])")  # Skips comments.
# `python=3.6`, `python_requires=">=3"`,
# `python_version = "2.7"`, `FROM python:3`, `python3`, `pip3`
_DECLARED = re.compile(
    r"""(?<![\w.])(?!(?<=-)python\D)  # Not `opencv-python==3.4`.
    (?:python(?:_requires|_version)?\s*(?:=\s*["'])?(?P<operator>[>=~:]=?|\^|)\s*|pip)
    (?P<major>[23])(?!\d)""",
    re.VERBOSE,
)
_GUESS = Detected(3, "nothing in the project needs Python 2", candidates=(2, 3))
# The evidence may be in a file that cannot be read yet, so this answer does not bind a later run.
_PROVISIONAL = replace(
    _GUESS, reason="nothing that can be read needs Python 2", is_provisional=True
)


def detect(
    documents: Iterable[Document], project: Subproject, *, all_read: bool = True
) -> dict[Path, Detected]:
    """A file's own evidence decides; else the nearest files that have some; else the project's."""
    by_path = {document.path: document for document in documents}
    old = {path: python2_trait(document) for path, document in by_path.items()}
    labels = {path: _label(document) for path, document in by_path.items()}
    stated = _of_project(project, by_path.values())
    default = _GUESS if all_read else _PROVISIONAL
    declared = [found.version for found in (*labels.values(), stated) if found]
    if not any(old.values()) and 2 not in declared:
        # The usual case needs no walk over every tree: one sign of Python 3 is enough.
        signs = chain([stated], labels.values(), map(python3_trait, by_path.values()))
        fallback = next(filter(None, signs), default)
        return {path: labels[path] or fallback for path in by_path}

    own = {}
    for path, document in by_path.items():
        if found := _own_evidence(document, old[path]) or labels[path]:
            own[path] = found
    votes = _votes_by_folder(own)
    return {
        path: own.get(path) or _neighbours(path, votes) or stated or default for path in by_path
    }


def _of_project(project: Subproject, documents: Iterable[Document]) -> Detected | None:
    if listed := _classifiers(project.folder):
        return listed
    declared = next(filter(None, map(_declared_in, project.manifests)), None)
    if declared and declared.version == 2:
        return declared
    allowing = (
        Detected(3, f"{readme.name} names {mention.text}")
        for readme in project.readmes
        for mention in mentions(readme, "Python")
        if 3 in mention.majors
    )
    return python2_hint(documents, project.folder) or declared or next(allowing, None)


def _declared_in(manifest: Path) -> Detected | None:
    """An image that installs both Pythons, or a bound that allows both, may run either."""
    found = [match for line in manifest_lines(manifest) for match in _DECLARED.finditer(line)]
    found = [
        match for match in found if "python_version" not in match[0] or manifest.name == "Pipfile"
    ]
    if not found:
        return None
    major = max(3 if ">" in (match["operator"] or "") else int(match["major"]) for match in found)
    return Detected(
        major, f"{manifest.name} {'allows' if major == 3 else 'asks for'} Python {major}"
    )


def _own_evidence(document: Document, old: Detected | None) -> Detected | None:
    # A stray `xrange` can hide in code that runs on Python 3; a print statement cannot.
    if has_python2_syntax(document):
        return old
    return python3_trait(document) or old


def _label(document: Document) -> Detected | None:
    if version := document.kernel_python:
        return Detected(version, f"the kernel of {document.path.name} is Python {version}")
    if shebang := _SHEBANG.match(document.text):
        return Detected(
            int(shebang[1]), f"the first line of {document.path.name} asks for python{shebang[1]}"
        )
    return None


def _classifiers(root: Path) -> Detected | None:
    for name in ("setup.py", "setup.cfg", "pyproject.toml"):
        try:
            versions = list(filter(None, _CLASSIFIER.findall((root / name).read_bytes())))
        except OSError:
            continue
        if versions:
            newest = int(max(versions))
            return Detected(newest, f"{name} lists Python {newest}")
    return None


def _votes_by_folder(own: dict[Path, Detected]) -> dict[Path, dict[Path, Detected]]:
    votes: dict[Path, dict[Path, Detected]] = {}
    for path in sorted(own):
        for folder in path.parents:
            votes.setdefault(folder, {})[path] = own[path]
    return votes


def _neighbours(path: Path, votes: dict[Path, dict[Path, Detected]]) -> Detected | None:
    for folder in path.parents:
        if voters := votes.get(folder):
            counts = Counter(found.version for found in voters.values())
            # On a tie Python 3 wins: it leaves the file as it is.
            version = 2 if counts[2] > counts[3] else 3
            return next(found for found in voters.values() if found.version == version)
    return None
