"""A project's own time: its Chainer release, its Python, and the time of each other library."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any

from chainercompat.migration.model import Detected, Location, Options
from chainercompat.migration.project.library_pins import LibraryPin, LibraryPins

LATEST = 7
RELEASES = range(1, LATEST + 1)
ANY_RELEASE = frozenset(RELEASES)
#: The day on which each major release of Chainer came.
FIRST_DAYS = {
    1: date(2015, 6, 9),
    2: date(2017, 6, 1),
    3: date(2017, 10, 17),
    4: date(2018, 4, 17),
    5: date(2018, 10, 25),
    6: date(2019, 5, 16),
    7: date(2019, 12, 5),
}
FLAGS = {"Chainer": "--from", "Python": "--from-python"}
_LAST_DAY = date(2022, 1, 5)  # Of 7.8.1, which no release followed.


@dataclass(frozen=True)
class LibraryTime:
    """When a project used a library: by its own pin, and where that leaves it open, by `day`."""

    day: date
    pin: LibraryPin | None
    reason: str

    def predates(self, release: str, came: date) -> bool:
        """Whether the project's library is older than `release`, which `came` on that day."""
        by_pin = self.pin.predates(release) if self.pin else None
        return self.day < came if by_pin is None else by_pin


@dataclass(frozen=True)
class Era:
    chainer: Detected
    python: Detected
    pins: LibraryPins = field(default_factory=LibraryPins, compare=False, repr=False)
    #: Of the project that the file belongs to, if the tree holds several.
    folder: Path | None = field(default=None, compare=False)

    @property
    def day(self) -> date:
        """The day on which the next Chainer release came."""
        return FIRST_DAYS.get(self.chainer.version + 1, _LAST_DAY)

    @property
    def by_subject(self) -> dict[str, Detected]:
        return {"Chainer": self.chainer, "Python": self.python}

    @property
    def explanation(self) -> str:
        """What follows "written for"."""
        return "; and for ".join(explained(*each) for each in self.by_subject.items())

    def with_version(self, subject: str, found: Detected) -> Era:
        return replace(self, chainer=found) if subject == "Chainer" else replace(self, python=found)

    def as_dict(self) -> dict[str, Any]:
        """As the record and the reports in JSON hold it."""
        return {"chainer": self.chainer.as_dict(), "python": self.python.as_dict()}

    def library(self, package: str) -> LibraryTime:
        """`package` is the name that pip knows, such as `scikit-learn`."""
        if pin := self.pins.get(package):
            return LibraryTime(self.day, pin, f"{pin.file.name} asks for `{pin.text}`")
        return LibraryTime(self.day, None, f"Chainer {self.chainer.version} was current then")


@dataclass(frozen=True)
class Guess:
    """A version that was guessed, where another candidate would compute something else."""

    subject: str  # "Chainer" or "Python".
    detected: Detected
    path: Path  # With `location`, the first place where they differ.
    location: Location

    @property
    def message(self) -> str:
        undo = ", after `migrate --undo` if it is another" if self.detected.is_acted_on else ""
        return f"{self._doubt} with `{FLAGS[self.subject]}` or in [tool.chainercompat]{undo}"

    @property
    def message_without_flags(self) -> str:
        """For `run` and `export`, which take the era from the settings alone."""
        setting = FLAGS[self.subject].removeprefix("--")
        return f"{self._doubt} with `{setting} = N` under [tool.chainercompat] in pyproject.toml"

    @property
    def _doubt(self) -> str:
        found = self.detected
        return (
            f"{self.subject} {found.version} is a guess ({found.reason}). The project may be for "
            f"{self.subject} {listed(found.candidates)}, which do not all compute the same: "
            "name the right one"
        )


def given(subject: str, version: int) -> Detected:
    return Detected(version, f"`{FLAGS[subject]}` or its setting says so")


def listed(versions: Sequence[int]) -> str:
    """`2 or 3`, and `1 to 7`."""
    if len(versions) > 2 and versions[-1] - versions[0] < len(versions):
        return f"{versions[0]} to {versions[-1]}"
    return " or ".join(filter(None, [", ".join(map(str, versions[:-1])), str(versions[-1])]))


def explained(subject: str, detected: Detected) -> str:
    """What follows "written for"."""
    if detected.is_guess:
        others = f"it may be {listed(detected.candidates)}"
        return f"{subject} {detected.version}, at a guess ({others}): {detected.reason}"
    return f"{subject} {detected.version}: {detected.reason}"


def prevailing(eras: Sequence[Era], options: Options) -> Era:
    """One era for files that run together: that of most. A tie goes to Chainer 1 and Python 3."""
    if not eras:
        return Era(
            Detected(options.from_chainer or 1, "no file imports Chainer"),
            Detected(options.from_python or 3, "no file imports Chainer"),
        )
    chainers = Counter(era.chainer.version for era in eras)
    pythons = Counter(era.python.version for era in eras)
    by_chainer = max(eras, key=lambda era: (chainers[era.chainer.version], -era.chainer.version))
    by_python = max(eras, key=lambda era: (pythons[era.python.version], era.python.version))
    return replace(by_chainer, python=by_python.python)
