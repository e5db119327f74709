"""Prepares the two sides and their environments, and holds the trial."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from chainercompat.environments import Environment, Spec, ensure
from chainercompat.environments.releases import LATEST
from chainercompat.errors import ToolError
from chainercompat.verify.execution import Executor, Job
from chainercompat.verify.isolation import isolate
from chainercompat.verify.old_libraries import ensure_with_libraries_of, later_libraries
from chainercompat.verify.piped_input import PipedInput
from chainercompat.verify.reference import Reference, find_reference
from chainercompat.verify.requirements import Packages, project_packages
from chainercompat.verify.sides import Side, Sides
from chainercompat.verify.staging import stage
from chainercompat.verify.trial import Trial
from chainercompat.verify.verdict import Failure, Result, Verdict

_NEEDS_GPU = re.compile(r"^\w+Error: .*(cupy|CUDA)", re.MULTILINE)
# Permission denied, a read-only file system, and an owner that the namespace does not know.
_KEPT_OUT = re.compile(r"\[Errno (?:13|30|75)\]")
_LIKE_PYTHON2 = re.compile(r"^(Type|Name|Syntax|Unicode\w+)Error", re.MULTILINE)
# How a program fails on what Python 3.7 to 3.9 took away.
_OUTGROWN = re.compile(
    r"generator raised StopIteration"
    r"|(?:attribute|import name) '(?:clock|gcd|escape|(?:de|en)codestring|isAlive"
    r"|getchildren|getiterator)'"
)


@dataclass(frozen=True)
class Request:
    source: Path
    command: Sequence[str]
    against: Path | None = None
    steps: int | None = None
    cpu: bool = False
    timeout: float | None = None
    packages: Sequence[str] = ()
    requirements: Sequence[Path] = ()
    shared: Sequence[Path] = ()  # Where both sides use the user's real files.
    isolation: str | None = None
    from_chainer: int | None = None
    from_python: int | None = None
    stdin: int | None = None  # A file descriptor, whose content every run gets.


def verify(request: Request, progress: Callable[[str], object] = lambda _: None) -> Verdict:
    source = _folder(request.source)
    flags = {"from": request.from_chainer, "from-python": request.from_python}
    given = {key: value for key, value in flags.items() if value}
    sides = Sides(source, request.against and _folder(request.against), given)
    reference = find_reference(sides, request.command)
    places = sides.places([_shared(path, sides) for path in request.shared])
    python = sides.original_python(request.command)
    with isolate(places, request.isolation) as isolation:
        stdin = None
        if request.stdin is not None:
            stdin = PipedInput(request.stdin, isolation.scratch / "stdin")
        limits = request.steps, request.cpu, request.timeout
        executor = Executor(isolation, source, request.command, stdin, *limits)
        verdict = _hold_trial(request, sides, reference, python, executor, progress)
        if python in (None, "3.8") and _needs_older_python(verdict.failure):
            python = "3.6"
            verdict = _hold_trial(request, sides, reference, python, executor, progress)
    if verdict.failure and verdict.result is Result.CRASHED:
        verdict.tally.notes.update(_advice(verdict.failure, python, request.cpu))
    verdict.tally.notes.update(f"Warning: not migrated: {error}" for error in sides.errors)
    if sides.is_against_its_migration:
        verdict.tally.notes.add(
            "Warning: the folder is already migrated, so the migrated code was compared. "
            "To try the unmigrated code, run `migrate --undo` first."
        )
    verdict.era, verdict.era_warnings = reference.era, list(reference.warnings())
    return verdict


def _hold_trial(
    request: Request,
    sides: Sides,
    reference: Reference,
    python: str | None,
    executor: Executor,
    progress: Callable[[str], object],
) -> Verdict:
    progress(f"Preparing {reference.title} and today's stack")
    old_spec, new_spec = _specs(request, sides, reference, python)
    new, old = ensure(new_spec), ensure_with_libraries_of(reference.era, old_spec)

    def job(side: Side, environment: Environment, python2: bool = False) -> Job:
        folder = Path(tempfile.mkdtemp(dir=executor.isolation.scratch))
        return Job(side, environment, folder, stage(environment, folder), python2)

    jobs = job(sides.original, old, python2=python == "2.7"), job(sides.candidate, new)
    verdict = Trial(sides, reference, jobs, executor, progress).decide()
    verdict.tally.notes.update(
        f"Warning: {job.side.title} ran without {package}: {cause}"
        for job in jobs
        for package, cause in job.environment.left_out().items()
    )
    verdict.tally.notes.update(later_libraries(reference.era, old, old_spec))
    return verdict


def _specs(
    request: Request, sides: Sides, reference: Reference, python: str | None
) -> tuple[Spec, Spec]:
    named, files = tuple(sorted({*request.packages})), tuple(request.requirements)
    folders = sides.original.folder, sides.candidate.folder
    versions = [
        (side.path_of(name), data)
        for side in (sides.original, sides.candidate)
        for name, data in side.replaced.items()
        if data
    ]
    found = Packages() if files else project_packages(folders, named, versions)
    new = Spec(LATEST, None, named, files, found.candidate)
    old = Spec(reference.release, python, named, files, found.original)
    return old, new


def _needs_older_python(failure: Failure | None) -> bool:
    return bool(failure and failure.side == "original" and _OUTGROWN.search(failure.traceback))


def _advice(failure: Failure, python: str | None, cpu: bool) -> Iterator[str]:
    if not cpu and _NEEDS_GPU.search(failure.traceback):
        yield "Warning: the program asks for a GPU. With --cpu it runs on NumPy."
    elif missing := re.search(r"No module named '?(\w+)'?$", failure.traceback):
        yield f"Warning: `{missing[1]}` is missing. If a package provides it, name that in --with."
    elif _KEPT_OUT.search(failure.traceback):
        yield "Warning: the program could not write there. --share opens the real files to it."
    elif failure.side == "original" and python != "2.7" and _LIKE_PYTHON2.search(failure.traceback):
        yield (
            "Warning: the original ran as Python 3. If it is Python 2, pass `--from-python 2`, "
            "or set `from-python = 2` under [tool.chainercompat]."
        )


def _shared(path: Path, sides: Sides) -> Path:
    if not path.exists():
        raise ToolError(f"cannot share {path}: no such file or folder")
    if path.resolve() in (sides.original.folder, sides.candidate.folder, Path("/")):
        raise ToolError(f"cannot share {path}: each side needs its own code; name the data in it")
    return path.resolve()


def _folder(path: Path) -> Path:
    if not path.is_dir():
        raise ToolError(f"{path} is not a folder; give the one that holds the project")
    return path.resolve()
