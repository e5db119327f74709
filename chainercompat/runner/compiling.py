"""Migrates the project around one file in memory, and writes its compiled code to stdout."""

from __future__ import annotations

import ast
import marshal
import sys
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from importlib import metadata, util
from pathlib import Path
from types import CodeType

from chainercompat.errors import ToolError
from chainercompat.migration.model import Outcome, Tier
from chainercompat.migration.output.record import Record
from chainercompat.migration.project.era import LATEST, prevailing
from chainercompat.migration.project.loading import Project
from chainercompat.migration.project.roots import find_root
from chainercompat.migration.project.selection import is_excluded
from chainercompat.migration.project.settings import load_settings
from chainercompat.migration.queries.loaded_code import EXECUTORS
from chainercompat.migration.sources import SourceError
from chainercompat.migration.sources.cells import read_cells
from chainercompat.runner.cache import Index, stamp, text_key

_MAY_APPEAR = (
    *("pyproject.toml", "requirements.txt", "setup.cfg", "setup.py"),
    *("environment.yml", "Pipfile", "Dockerfile", "README.md"),
)
_MIGRATED_TEXT = "__import__('chainercompat.runner.importing').runner.importing.migrated_text"


def compile_project(entry: Path) -> Index:
    root = find_root(entry)
    settings = load_settings(root, {})
    chainer = _installed_major()
    options = replace(settings.options, plain=False, target=2 if 1 < chainer < 7 else 7)
    project = Project(root, options, [entry])
    uses_chainer = project.engine.uses_chainer
    if not uses_chainer:  # It may still need the rules for Python 2.
        project = Project(root, replace(options, from_chainer=LATEST), [entry])
    elif chainer < 2:
        raise ToolError("`run` needs Chainer 2 or later here; `chainercompat install` brings 7.8.1")

    code: dict[str, bytes | None] = {str(entry): None}
    findings, failures = {}, {}
    for path in project.survey.files:
        code[str(path)] = None
        if path.suffix == ".ipynb" or is_excluded(path, root, settings.exclude):
            continue
        try:
            outcome = project.migrate(path)
            code[str(path)] = marshal.dumps(_compile(outcome, path))
            findings[str(path)] = _manual_findings(outcome, path)
        except SourceError as error:
            failures[str(path)] = f"chainercompat: not migrated: {error}"
        except SyntaxError:  # Python reports it if the file is ever imported.
            continue
    depends_on = [*code, *map(str, _inputs(project, entry))]
    return {
        "stamps": {path: stamp(path) for path in depends_on},
        "code": code,
        "eras": _eras(project) if uses_chainer else {},
        "texts": _texts(project, settings.exclude),
        "findings": findings,
        "failures": failures,
    }


def _eras(project: Project) -> dict[str, str]:
    """For each file, the era of its project, and each guess that can change the numbers."""
    eras = project.engine.eras
    guesses = project.engine.weigh_guesses(eras) if project.options.enables("era-guess") else []
    members = defaultdict(list)
    for path, era in eras.items():
        members[era.folder].append(path)
    texts = {}
    for folder, paths in members.items():
        usual = prevailing([eras[path] for path in paths], project.options)
        lines = [f"chainercompat: {folder or project.root} was written for {usual.explanation}."]
        lines += [
            f"{it.path}:{it.location.line}:{it.location.column}: era-guess: "
            + it.message_without_flags
            for it in guesses
            if it.path in paths
        ]
        texts.update(dict.fromkeys(map(str, paths), "\n".join(lines)))
    return texts


def _texts(project: Project, exclude: Sequence[str]) -> dict[str, str]:
    """What the program may read from a file and give to `exec`, each with its migration."""
    if not project.engine.project.calls(*EXECUTORS, "builtins.execfile"):
        return {}
    texts: dict[str, str] = {}
    for path, document in project.documents.items():
        is_notebook = path.suffix == ".ipynb"
        if is_excluded(path, project.root, exclude):
            continue
        try:
            outcome = project.migrate(path)
        except SourceError:
            continue
        if is_notebook:
            old, new = (read_cells(it.decode())[0] for it in (document.data, outcome.data))
            texts |= {text_key(cell.source): edited.source for cell, edited in zip(old, new)}
        elif outcome.data != document.data:
            texts[text_key(document.data.decode(errors="replace"))] = outcome.text
    return texts


def _installed_major() -> int:
    try:
        return int(metadata.version("chainer").partition(".")[0])
    except metadata.PackageNotFoundError:
        return 0


def _inputs(project: Project, entry: Path) -> list[Path]:
    """What the result depends on beside the sources: what dates them, Chainer and our own code."""
    modules = [module for name, module in sys.modules.items() if name.startswith("chainercompat")]
    specs = [util.find_spec("chainer"), *(module.__spec__ for module in modules)]
    subprojects = project.engine.project.subprojects
    folders = {entry.parent, *(each.folder for each in subprojects)}
    return [
        Record(project.root).file,
        *(path for each in subprojects for path in (*each.manifests, *each.readmes)),
        *(folder / name for folder in folders for name in _MAY_APPEAR),
        *(Path(spec.origin) for spec in specs if spec and spec.origin),
    ]


def _compile(outcome: Outcome, path: Path) -> CodeType:
    """Compile the migrated text with the positions of the user's file, which tracebacks show."""
    tree = ast.parse(outcome.text)
    saved = path.read_bytes().splitlines()
    migrated = outcome.text.encode(errors="replace").split(b"\n")

    def intact(line: int) -> bool:
        origin = outcome.lines[line - 1]
        return saved[origin - 1 : origin] == [migrated[line - 1]]

    for node in ast.walk(tree):
        if (last := getattr(node, "end_lineno", None)) is None:
            continue
        place = vars(node)
        first = place["lineno"]
        start, end = outcome.lines[first - 1], outcome.lines[last - 1]
        place.update(lineno=start, end_lineno=max(start, end))
        if not (intact(first) and intact(last) and end - start == last - first):
            place.update(col_offset=-1, end_col_offset=-1)  # No carets, rather than wrong ones.
    _migrate_executed_text(tree)
    return compile(tree, path, "exec", dont_inherit=True)


def _migrate_executed_text(tree: ast.Module) -> None:
    """`exec(open(path).read())` goes round the importer, and would run the file as it is saved."""
    for call in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        is_builtin = isinstance(call.func, ast.Name) and name in ("exec", "compile")
        if (is_builtin or name == "exec_") and call.args and type(call.args[0]) is not ast.Starred:
            hook = ast.parse(_MIGRATED_TEXT, mode="eval").body
            wrapped = ast.Call(hook, [], [])
            for node in ast.walk(wrapped):
                ast.copy_location(node, call.args[0])
            wrapped.args, call.args[0] = [call.args[0]], wrapped


def _manual_findings(outcome: Outcome, path: Path) -> str:
    return "\n".join(
        f"{path}:{each.location.line}:{each.location.column}: {each.rule}: {each.message}"
        for each in outcome.findings
        if each.tier is Tier.MANUAL
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    try:
        sys.stdout.buffer.write(marshal.dumps(compile_project(Path(sys.argv[1]))))
    except ToolError as error:
        sys.exit(str(error))
