"""Works out the era of every file in a tree, one project at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from chainercompat.migration.model import Detected, Options
from chainercompat.migration.project import language, source_version
from chainercompat.migration.project.era import LATEST, Era, given
from chainercompat.migration.project.subprojects import Subproject
from chainercompat.migration.rules import Files
from chainercompat.migration.sources import Document


def date_pythons(
    documents: Mapping[Path, Document],
    subprojects: Sequence[Subproject],
    options: Options,
    recorded: Mapping[Path, Era],
    *,
    all_read: bool,
) -> dict[Path, Detected]:
    """This comes first, since the analysis that dates Chainer depends on it."""
    if options.from_python:
        return dict.fromkeys(documents, given("Python", options.from_python))
    found = {path: era.python for path, era in recorded.items() if not era.python.is_provisional}
    for project in subprojects:
        if undated := [path for path in project.files if path not in found]:
            own = map(documents.__getitem__, project.files)
            detected = language.detect(own, project, all_read=all_read)
            known = (found[path] for path in project.files if path in found)
            # A file that came later may be in Python 3 whatever its project was in.
            proof = next((each for each in known if each.version == 3 and not each.is_guess), None)
            for path in undated:
                found[path] = proof if proof and detected[path].is_guess else detected[path]
    return found


def date_files(
    tree: Files, pythons: Mapping[Path, Detected], recorded: Mapping[Path, Era]
) -> dict[Path, Era]:
    files = {file.module.path: file for file in tree}
    root = tree.subprojects[0].folder
    known = {path: era.chainer for path, era in recorded.items()}
    has_several = sum(bool(project.files) for project in tree.subprojects) > 1
    eras = {}
    for project in tree.subprojects:
        if tree.options.from_chainer:
            chainers = dict.fromkeys(project.files, given("Chainer", tree.options.from_chainer))
        else:
            chainers = source_version.detect(files, project, root, known)
        folder = project.folder if has_several else None
        for path, pins in project.library_pins().items():
            eras[path] = Era(chainers[path], _python(pythons[path], chainers[path]), pins, folder)
    return eras


def _python(python: Detected, chainer: Detected) -> Detected:
    if python.is_guess and chainer.version == LATEST and not chainer.is_guess:
        return Detected(3, f"Chainer {LATEST} needs it", is_provisional=python.is_provisional)
    return python
