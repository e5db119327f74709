"""Runs one command in many environments."""

from __future__ import annotations

import enum
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from chainercompat.environments.cache import Environment, ensure
from chainercompat.environments.releases import UnsupportedPython
from chainercompat.environments.spec import Spec
from chainercompat.errors import ToolError

_POLL_SECONDS = 0.1
# How installers start a script that is tied to one interpreter. `#!/usr/bin/env python` is not.
_TIED_SCRIPT = re.compile(rb"#!(.*/python|/bin/sh\n'''exec')")


class Status(str, enum.Enum):
    PASSED = "passed"
    FAILED = "failed"  # The command ran, and its status was not 0.
    ERROR = "error"  # The command could not be started.
    SKIPPED = "skipped"  # This Chainer does not run on this Python.


@dataclass
class Cell:
    chainer: str
    python: str | None
    log: Path
    numpy: str | None = None
    status: Status = Status.ERROR
    exit_code: int | None = None
    seconds: float = 0.0
    message: str = ""

    @property
    def name(self) -> str:
        return f"Chainer {self.chainer}" + (f" on Python {self.python}" if self.python else "")

    def output(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")


class Matrix:
    def __init__(self, command: Sequence[str], logs: Path, *, rebuild: bool = False) -> None:
        self.command = command
        self.logs = logs
        self.rebuild = rebuild
        self._interrupted = threading.Event()

    def run(self, specs: Sequence[Spec], jobs: int, on_done: Callable[[Cell], None]) -> list[Cell]:
        pool = ThreadPoolExecutor(jobs)
        try:
            futures = [pool.submit(self._run_cell, spec) for spec in specs]
            for future in as_completed(futures):
                on_done(future.result())
        finally:
            self._interrupted.set()
            pool.shutdown(cancel_futures=True)
        cells = [future.result() for future in futures]
        # A version that was asked for and ran nowhere must not look like a success.
        tried = {cell.chainer for cell in cells if cell.status is not Status.SKIPPED}
        for cell in cells:
            if cell.chainer not in tried:
                cell.status = Status.ERROR
        return cells

    def _run_cell(self, spec: Spec) -> Cell:
        python = "-py" + re.sub(r"[^\w.]", "_", spec.python) if spec.python else ""
        cell = Cell(spec.chainer, spec.python, self.logs / f"chainer-{spec.chainer}{python}.log")
        cell.log.write_bytes(b"")
        try:
            environment = ensure(spec, rebuild=self.rebuild)
            versions = environment.versions()
            cell.python, cell.numpy = versions["python"], versions.get("numpy")
            start = time.monotonic()
            cell.exit_code = self._execute(environment, cell.log)
            cell.seconds = round(time.monotonic() - start, 3)
            cell.status = Status.FAILED if cell.exit_code else Status.PASSED
        except ToolError as error:
            cell.status = Status.SKIPPED if isinstance(error, UnsupportedPython) else Status.ERROR
            cell.message = str(error)
            cell.log.write_text(f"{error}\n", encoding="utf-8")
        return cell

    def _execute(self, environment: Environment, log: Path) -> int:
        variables = environment.variables()
        program = _locate(self.command[0], environment, variables["PATH"])
        with log.open("wb") as output:
            try:
                process = subprocess.Popen(
                    [program, *self.command[1:]],
                    env=variables,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=subprocess.STDOUT,
                )
            except OSError as error:
                raise ToolError(f"cannot start {program}: {error.strerror}") from error
        while process.poll() is None:
            if self._interrupted.wait(_POLL_SECONDS):
                process.kill()
                process.wait()
        return process.returncode


def _locate(name: str, environment: Environment, search_path: str) -> Path:
    """Refuses a program of another Python, which would pass without meeting the cell's Chainer."""
    cure = "add its package with --with, or start the command with `python`"
    found = shutil.which(name, path=search_path)
    if found is None:
        raise ToolError(f"command {name!r} was not found in the cell; {cure}")
    program = Path(found).absolute()
    if program.parent != environment.python.parent and _belongs_to_a_python(program):
        raise ToolError(f"{program} belongs to a Python outside the cell; {cure}")
    return program


def _belongs_to_a_python(program: Path) -> bool:
    if re.fullmatch(r"python[\d.]*(\.exe)?", program.name) or program.parent.name == "Scripts":
        return True
    with program.open("rb") as file:
        start = file.read(512)
    return bool(_TIED_SCRIPT.match(start)) or b"PYENV_ROOT" in start
