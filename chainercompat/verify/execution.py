"""Runs the command in fresh views of the two sides, and leaves no process behind."""

from __future__ import annotations

import fcntl
import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chainercompat.environments import Environment
from chainercompat.errors import ToolError
from chainercompat.verify.events import Recording
from chainercompat.verify.isolation import Isolation, Workspace
from chainercompat.verify.piped_input import PipedInput
from chainercompat.verify.probe import RECORDED_MARK, SETTINGS_VARIABLE
from chainercompat.verify.sides import Side
from chainercompat.verify.staging import View
from chainercompat.verify.watching import Watch

POLL_SECONDS = 0.01
# When the other side crashes, the original gets this long to show that it does too.
GRACE_SECONDS = 10
REAPING_SECONDS = 3


@dataclass(frozen=True)
class Job:
    side: Side
    environment: Environment
    stage: Path
    variables: dict[str, str]
    python2: bool = False
    hash_seed: int = 0

    def rehashed(self) -> Job:
        """Python 3 orders a set of strings anew in each run, and a second run has to show that."""
        return self if self.python2 else replace(self, hash_seed=self.hash_seed + 1)


@dataclass
class _Run:
    folder: Path
    workspace: Workspace
    tree: Path
    process: subprocess.Popen[bytes]
    watch: Watch

    def recording(self) -> Recording:
        status = self.process.poll()
        unrecorded = self.watch.unrecorded_python() if status is None else ""
        return Recording(self.folder, status, self.tree, self.workspace.root, {}, unrecorded)


@dataclass(frozen=True)
class Executor:
    isolation: Isolation
    source: Path
    command: Sequence[str]
    stdin: PipedInput | None
    steps: int | None
    cpu: bool
    timeout: float | None

    def run(self, *jobs: Job, focus: int | None = None, in_step: bool = False) -> list[Recording]:
        """Run the jobs at once, the original first. `in_step`, it hands on its gradients."""
        between = Path(tempfile.mkdtemp(dir=self.isolation.scratch))
        pipe = between / "gradients" if in_step else None
        with ExitStack() as stack:
            ends = [stack.enter_context(ExitStack()) for _ in jobs]
            if pipe:
                # An end stays open while its side lives, so the other side never waits in vain.
                os.mkfifo(pipe)
                ends[1].callback(os.close, os.open(pipe, os.O_RDONLY | os.O_NONBLOCK))
                ends[0].callback(os.close, os.open(pipe, os.O_WRONLY))
            runs = []
            for job, end in zip(jobs, ends):
                settings = {"focus": focus, "pipe": pipe, "leads": job is jobs[0]}
                settings["follows_python2"] = jobs[0].python2
                runs.append(end.enter_context(self._started(job, between, settings)))
            recordings = self._wait(runs, ends)
        for run in runs:
            if error := run.workspace.launch_error():
                raise ToolError(error)
        return [
            replace(recording, written=run.workspace.close(keep_in=run.folder / "written"))
            for run, recording in zip(runs, recordings)
        ]

    def _wait(self, runs: list[_Run], ends: list[ExitStack]) -> list[Recording]:
        deadline = time.monotonic() + (self.timeout or float("inf"))
        while True:
            recordings = [run.recording() for run in runs]
            for recording, end in zip(recordings, ends):
                if recording.status is not None:
                    end.close()
            if recordings[-1].crashed:
                deadline = min(deadline, time.monotonic() + GRACE_SECONDS)
            running = any(recording.status is None for recording in recordings)
            escaped = any(recording.unrecorded for recording in recordings)
            if not running or escaped or recordings[0].crashed or time.monotonic() > deadline:
                return recordings
            time.sleep(POLL_SECONDS)

    @contextmanager
    def _started(self, job: Job, between: Path, settings: dict[str, Any]) -> Iterator[_Run]:
        folder = Path(tempfile.mkdtemp(dir=self.isolation.scratch))
        (folder / RECORDED_MARK).write_bytes(b".")
        ours = [folder, between, job.stage, job.environment.root.resolve()]
        workspace = self.isolation.workspace(folder.with_suffix(".view"), job.side.changes(), ours)
        view = View(self.source, job.side, workspace, folder / "bin")
        settings.update(traces=folder, tree=view.tree, steps=self.steps, cpu=self.cpu)
        settings.update(environment=job.environment.root, import_roots=view.import_roots)
        variables = {"PYTHONHASHSEED": str(job.hash_seed), **view.variables(job.variables)}
        variables[SETTINGS_VARIABLE] = json.dumps(settings, default=str)
        command = view.command(self.command, variables["PATH"])
        with ExitStack() as streams:
            stdin = self.stdin.replay() if self.stdin else os.open(os.devnull, os.O_RDONLY)
            streams.callback(os.close, stdin)
            process = subprocess.Popen(
                workspace.launching(command, job.side.folder),
                env=variables,
                stdin=stdin,
                stdout=streams.enter_context((folder / "stdout").open("ab")),
                stderr=streams.enter_context((folder / "stderr").open("ab")),
                start_new_session=True,
            )
        try:
            yield _Run(
                folder, workspace, view.tree, process, Watch(process.pid, folder / RECORDED_MARK)
            )
        finally:
            for group in (process.pid, *_living_groups(folder)):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(group, signal.SIGKILL)
            # An interrupt inside `poll` can leave its lock held, and a plain wait would never end.
            with suppress(subprocess.TimeoutExpired):
                process.wait(REAPING_SECONDS)


def _living_groups(folder: Path) -> Iterator[int]:
    """The process groups in which a process still holds the probe's lock."""
    for path in folder.glob("*.group"):
        with path.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                yield int(path.stem)
