"""Decides, file by file, whether a project was written for Python 2 or 3."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from chainercompat.migration.model import Detected
from chainercompat.migration.sources import Document
from chainercompat.migration.sources.dialect import has_python2_syntax, python2_trait, python3_trait
from chainercompat.migration.sources.hints import python2_hint

_SHEBANG = re.compile(r"#!.*\bpython([23])")
_CLASSIFIER = re.compile(rb"#.*|Programming Language :: Python :: ([23])")  # Skips comments.
_NO_EVIDENCE = Detected(3, "nothing in the project needs Python 2")
# The evidence may be in a file that cannot be read yet, so this answer does not bind a later run.
PROVISIONAL = Detected(3, "nothing that can be read needs Python 2")


def detect(
    documents: Iterable[Document], root: Path, *, all_read: bool = True
) -> dict[Path, Detected]:
    """A file's own evidence decides; else the nearest files that have some; else the project's."""
    by_path = {document.path: document for document in documents}
    old = {path: python2_trait(document) for path, document in by_path.items()}
    labels = {path: _label(document) for path, document in by_path.items()}
    default = _NO_EVIDENCE if all_read else PROVISIONAL
    fallback = _classifiers(root) or python2_hint(by_path.values(), root) or default
    declared = [found.version for found in (*labels.values(), fallback) if found]
    if not any(old.values()) and 2 not in declared:
        # The usual case needs no walk over every tree in search of Python 3.
        return {path: labels[path] or fallback for path in by_path}

    own = {}
    for path, document in by_path.items():
        if found := _own_evidence(document, old[path]) or labels[path]:
            own[path] = found
    votes = _votes_by_folder(own)
    return {path: own.get(path) or _neighbours(path, votes) or fallback for path in by_path}


def _own_evidence(document: Document, old: Detected | None) -> Detected | None:
    # A stray `xrange` can hide in code that runs on Python 3; a print statement cannot.
    if has_python2_syntax(document):
        return old
    return python3_trait(document) or old


def _label(document: Document) -> Detected | None:
    if version := document.kernel_python:
        return Detected(version, f"the notebook's kernel is Python {version}")
    if shebang := _SHEBANG.match(document.text):
        return Detected(int(shebang[1]), f"the first line asks for python{shebang[1]}")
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
            witness = next(other for other, found in voters.items() if found.version == version)
            return Detected(version, f"like {witness.name}")
    return None
