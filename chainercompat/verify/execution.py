"""Runs the command in fresh copies of the two sides, and leaves no process behind."""

from __future__ import annotations

import fcntl
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chainercompat.errors import ToolError
from chainercompat.verify.events import Recording
from chainercompat.verify.probe import SETTINGS_VARIABLE
from chainercompat.verify.sides import Side
from chainercompat.verify.staging import command_in_copy

POLL_SECONDS = 0.02
# When the other side crashes, the original gets this long to show that it does too.
GRACE_SECONDS = 10
REAPING_SECONDS = 3


@dataclass(frozen=True)
class Job:
    side: Side
    variables: dict[str, str]
    python2: bool = False
    hash_seed: int = 0

    def rehashed(self) -> Job:
        """Python 3 orders a set of strings anew in each run, and a second run has to show that."""
        return self if self.python2 else replace(self, hash_seed=self.hash_seed + 1)


@dataclass(frozen=True)
class Executor:
    scratch: Path
    source: Path
    command: Sequence[str]
    steps: int | None
    cpu: bool
    timeout: float | None

    def run(self, *jobs: Job, focus: int | None = None, in_step: bool = False) -> list[Recording]:
        """Run the jobs at once, the original first. `in_step`, it hands on its gradients."""
        folders = [Path(tempfile.mkdtemp(dir=self.scratch)) for _ in jobs]
        pipe = folders[0] / "gradients" if in_step else None
        with ExitStack() as stack:
            ends = [stack.enter_context(ExitStack()) for _ in jobs]
            if pipe:
                # An end stays open while its side lives, so the other side never waits in vain.
                os.mkfifo(pipe)
                ends[1].callback(os.close, os.open(pipe, os.O_RDONLY | os.O_NONBLOCK))
                ends[0].callback(os.close, os.open(pipe, os.O_WRONLY))
            processes = []
            for job, folder, end in zip(jobs, folders, ends):
                settings = {"focus": focus, "pipe": pipe and str(pipe), "leads": job is jobs[0]}
                settings["follows_python2"] = jobs[0].python2
                processes.append(end.enter_context(self._started(job, folder, settings)))
            return self._wait(processes, folders, ends)

    def _wait(
        self, processes: list[subprocess.Popen[bytes]], folders: list[Path], ends: list[ExitStack]
    ) -> list[Recording]:
        deadline = time.monotonic() + (self.timeout or float("inf"))
        while True:
            recordings = [Recording(folder, p.poll()) for folder, p in zip(folders, processes)]
            for recording, end in zip(recordings, ends):
                if recording.status is not None:
                    end.close()
            if recordings[-1].crashed:
                deadline = min(deadline, time.monotonic() + GRACE_SECONDS)
            running = any(recording.status is None for recording in recordings)
            if not running or recordings[0].crashed or time.monotonic() > deadline:
                return recordings
            time.sleep(POLL_SECONDS)

    @contextmanager
    def _started(
        self, job: Job, folder: Path, settings: dict[str, Any]
    ) -> Iterator[subprocess.Popen[bytes]]:
        copy = job.side.copy_to(folder / "tree")
        settings.update(traces=str(folder), tree=str(copy), steps=self.steps, cpu=self.cpu)
        variables = {"PYTHONHASHSEED": str(job.hash_seed), **job.variables, "PWD": str(copy)}
        variables[SETTINGS_VARIABLE] = json.dumps(settings)
        command = command_in_copy(self.command, self.source, copy)
        with (folder / "stdout").open("ab") as stdout, (folder / "stderr").open("ab") as stderr:
            try:
                process = subprocess.Popen(
                    command,
                    cwd=copy,
                    env=variables,
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    start_new_session=True,
                )
            except OSError as error:
                raise ToolError(f"cannot run {command[0]}: {error.strerror}") from error
        try:
            yield process
        finally:
            for group in (process.pid, *_living_groups(folder)):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(group, signal.SIGKILL)
            # An interrupt inside `poll` can leave its lock held, and a plain wait would never end.
            with suppress(subprocess.TimeoutExpired):
                process.wait(REAPING_SECONDS)
            shutil.rmtree(folder / "tree", ignore_errors=True)


def _living_groups(folder: Path) -> Iterator[int]:
    """The process groups in which a process still holds the probe's lock."""
    for path in folder.glob("*.group"):
        with path.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                yield int(path.stem)
