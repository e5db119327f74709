"""Reads what the probe recorded."""

from __future__ import annotations

import functools
import math
import pickle
import signal
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from chainercompat.verify.probe import JPEG_DECODER_FILE, UNCAUGHT_FILE


class Site(NamedTuple):
    file: str  # Relative to the project.
    line: int


class Digest(NamedTuple):
    shape: tuple[int, ...]
    half: bool  # float16
    broken: int  # How many values are NaN or infinite. They count as 0 in `sketch`.
    sketch: list[float]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def norm(self) -> float:
        return math.hypot(*self.sketch)

    def distance(self, other: Digest) -> float:
        if self.shape != other.shape or self.broken != other.broken:
            return math.inf
        return math.dist(self.sketch, other.sketch)

    def describe(self) -> str:
        if self.broken:
            return f"{self.broken} of {self.size} values NaN or infinite"
        if self.size == 1:
            return f"{self.sketch[0]:.7g}"
        if not self.norm:
            return f"shape {self.shape}, all 0"
        return f"shape {self.shape}, RMS about {self.norm / math.sqrt(self.size):.2g}"


@dataclass(frozen=True)
class Event:
    kind: str
    step: int
    time: float
    subject: str
    site: Site | None
    arrays: dict[str, Digest]
    facts: dict[str, Any]

    @property
    def norm(self) -> float:
        return math.hypot(*(digest.norm for digest in self.arrays.values()))


@dataclass(frozen=True)
class Recording:
    """One execution of the command: its traces, its output, and how it ended."""

    folder: Path
    status: int | None  # None if it had to be ended.
    tree: Path = Path()  # Where the program found its project.
    root: Path = Path("/")  # Under which it found the user's paths.
    written: Mapping[Path, Path] = field(default_factory=dict)  # Each file, and where it is kept.
    unrecorded: str = ""  # A Python that computed without the probe, as its command line.

    @property
    def traces(self) -> list[Path]:
        """One for each thread of each process, oldest first."""
        traces = self.folder.glob("*.trace")
        return sorted(traces, key=lambda path: [int(number) for number in path.stem.split(".")])

    @property
    def stopped(self) -> bool:
        """Whether `--steps` ended it."""
        return (self.folder / "stopped").exists()

    @property
    def crashed(self) -> bool:
        return bool(self.status or self.hidden_crash) and not self.stopped

    @property
    def hidden_crash(self) -> bytes:
        """The traceback of a Python that failed, though the command as a whole ended well."""
        file = self.folder / UNCAUGHT_FILE
        return file.read_bytes() if self.status == 0 and file.exists() else b""

    @property
    def hung_after_error(self) -> bool:
        """Whether the probe had to end a Python that had failed."""
        return self.status == -signal.SIGALRM and (self.folder / UNCAUGHT_FILE).exists()

    @property
    def jpeg_decoder(self) -> str:
        """The version of libjpeg, if Pillow read a JPEG in colour."""
        file = self.folder / JPEG_DECODER_FILE
        return file.read_text() if file.exists() else ""

    def events(self, *kinds: str) -> Iterator[Event]:
        for trace in self.traces:
            yield from read(trace, *kinds)

    @functools.cached_property
    def logged_lines(self) -> frozenset[str]:
        """The line numbers that `logging` put into its messages."""
        return frozenset(event.subject for event in self.events("logged line"))

    def output(self, stream: str) -> bytes:
        return (self.folder / stream).read_bytes()


def read(trace: Path, *kinds: str) -> Iterator[Event]:
    with trace.open("rb") as file:
        while True:
            try:
                kind, step, time, subject, site, arrays, facts = pickle.load(
                    file, encoding="utf-8", errors="replace"
                )
            except (EOFError, pickle.UnpicklingError):  # A killed process leaves half an event.
                return
            if kind in kinds:
                yield Event(kind, step, time, subject, site and Site(*site), digests(arrays), facts)


def digests(arrays: list[tuple[str, Any]]) -> dict[str, Digest]:
    return {name: Digest(*fields) for name, fields in arrays}
