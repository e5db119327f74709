"""Prepares the two sides and their environments, and holds the trial."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from chainercompat.environments import Spec, ensure
from chainercompat.environments.releases import LATEST
from chainercompat.errors import ToolError
from chainercompat.verify.execution import Executor, Job
from chainercompat.verify.requirements import implied_packages, listed_packages
from chainercompat.verify.sides import Sides
from chainercompat.verify.staging import stage
from chainercompat.verify.trial import Ended, Trial
from chainercompat.verify.verdict import Verdict

REFERENCE = "1.24.0"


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
    packages = {*request.packages}
    if not request.requirements:
        packages |= implied_packages(source, sides.texts) | listed_packages(source)
    needs = tuple(sorted(packages)), tuple(request.requirements)
    python = sides.original_python(request.command)
    progress("Preparing Chainer 1.24 and today's stack")
    old, new = ensure(Spec(REFERENCE, python, *needs)), ensure(Spec(LATEST, None, *needs))

    with tempfile.TemporaryDirectory(prefix="chainercompat-verify-") as name:
        scratch = Path(name).resolve()
        jobs = (
            Job(sides.original, stage(old, scratch / "old"), python2=python == "2.7"),
            Job(sides.candidate, stage(new, scratch / "new")),
        )
        limits = request.steps, request.cpu, request.timeout
        executor = Executor(scratch, source, request.command, *limits)
        try:
            verdict = Trial(sides, jobs, executor, progress).decide()
        except Ended as ended:
            verdict = ended.verdict
    if not request.against:
        verdict.tally.notes.update(f"Warning: not migrated: {error}" for error in sides.errors)
    for mirror in {sides.original.mirror, sides.candidate.mirror, *sides.original.siblings}:
        for path in mirror.overwritten():
            verdict.tally.notes.add(f"Warning: {path} changed while the program ran.")
    return verdict


def _folder(path: Path) -> Path:
    if not path.is_dir():
        raise ToolError(f"{path} is not a folder; give the one that holds the project")
    return path.resolve()
