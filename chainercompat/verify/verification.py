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
from chainercompat.verify.requirements import for_the_original, implied_packages, listed_packages
from chainercompat.verify.sides import Sides
from chainercompat.verify.staging import stage
from chainercompat.verify.trial import Ended, Trial
from chainercompat.verify.verdict import Failure, Result, Verdict

REFERENCE = "1.24.0"
_NEEDS_GPU = re.compile(r"^\w+Error: .*(cupy|CUDA)", re.MULTILINE)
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


def verify(request: Request, progress: Callable[[str], object] = lambda _: None) -> Verdict:
    source = _folder(request.source)
    sides = Sides(source, request.against and _folder(request.against), request.command)
    python = sides.original_python(request.command)
    verdict = _hold_trial(request, sides, python, progress)
    if python is None and _needs_older_python(verdict.failure):
        python = "3.6"
        verdict = _hold_trial(request, sides, python, progress)
    if verdict.failure and verdict.result is Result.CRASHED:
        verdict.tally.notes.update(_advice(verdict.failure, python, request.cpu))
    if not request.against:
        verdict.tally.notes.update(f"Warning: not migrated: {error}" for error in sides.errors)
    for mirror in {sides.original.mirror, sides.candidate.mirror, *sides.original.siblings}:
        for path in mirror.overwritten():
            verdict.tally.notes.add(f"Warning: {path} changed while the program ran.")
    return verdict


def _hold_trial(
    request: Request, sides: Sides, python: str | None, progress: Callable[[str], object]
) -> Verdict:
    source = sides.original.folder
    named = {*request.packages}
    implied = set() if request.requirements else implied_packages(source, sides.texts)
    listed = set() if request.requirements else listed_packages(source) - named - implied
    progress("Preparing Chainer 1.24 and today's stack")
    try:
        old, new = _environments(request, python, named | implied | listed)
    except ToolError:
        if not listed:
            raise
        # A frozen list of that time names much that installs nowhere today and is seldom used.
        progress("Leaving out requirements.txt, which cannot be installed")
        old, new = _environments(request, python, named | implied)

    with tempfile.TemporaryDirectory(prefix="chainercompat-verify-") as name:
        scratch = Path(name).resolve()
        jobs = (
            Job(sides.original, stage(old, scratch / "old"), python2=python == "2.7"),
            Job(sides.candidate, stage(new, scratch / "new")),
        )
        limits = request.steps, request.cpu, request.timeout
        executor = Executor(scratch, source, request.command, *limits)
        try:
            return Trial(sides, jobs, executor, progress).decide()
        except Ended as ended:
            return ended.verdict


def _environments(
    request: Request, python: str | None, packages: set[str]
) -> tuple[Environment, Environment]:
    names, files = tuple(sorted(packages)), tuple(request.requirements)
    new = ensure(Spec(LATEST, None, names, files))
    # An old Python gets old packages anyway.
    return ensure(Spec(REFERENCE, python, names if python else for_the_original(names), files)), new


def _needs_older_python(failure: Failure | None) -> bool:
    return bool(failure and failure.side == "original" and _OUTGROWN.search(failure.traceback))


def _advice(failure: Failure, python: str | None, cpu: bool) -> Iterator[str]:
    if not cpu and _NEEDS_GPU.search(failure.traceback):
        yield "Warning: the program asks for a GPU. With --cpu it runs on NumPy."
    elif missing := re.search(r"No module named '?(\w+)'?$", failure.traceback):
        yield f"Warning: `{missing[1]}` is missing. If a package provides it, name that in --with."
    elif failure.side == "original" and python != "2.7" and _LIKE_PYTHON2.search(failure.traceback):
        yield (
            "Warning: the original ran as Python 3. If it is Python 2, "
            "set `from-python = 2` under [tool.chainercompat]."
        )


def _folder(path: Path) -> Path:
    if not path.is_dir():
        raise ToolError(f"{path} is not a folder; give the one that holds the project")
    return path.resolve()
