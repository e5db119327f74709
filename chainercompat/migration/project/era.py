"""A project's own time: its Chainer release, its Python, and the time of each other library."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from typing import Any

from chainercompat.migration.model import Detected, Options
from chainercompat.migration.project.library_pins import LibraryPin, LibraryPins

RELEASES = range(1, 8)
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

    @property
    def day(self) -> date:
        """The day on which the next Chainer release came."""
        return FIRST_DAYS.get(self.chainer.version + 1, _LAST_DAY)

    def as_dict(self) -> dict[str, Any]:
        """As the record and the reports in JSON hold it."""
        return {"chainer": asdict(self.chainer), "python": asdict(self.python)}

    def library(self, package: str) -> LibraryTime:
        """`package` is the name that pip knows, such as `scikit-learn`."""
        if pin := self.pins.get(package):
            return LibraryTime(self.day, pin, f"{pin.file.name} asks for `{pin.text}`")
        return LibraryTime(self.day, None, f"Chainer {self.chainer.version} was current then")


def prevailing(eras: Sequence[Era], options: Options) -> Era:
    """One era for files that run together: that of most. A tie goes to Chainer 1 and Python 3."""
    if not eras:
        return Era(
            Detected(1, "no file imports Chainer"),
            Detected(options.from_python or 3, "no file imports Chainer"),
        )
    chainers = Counter(era.chainer.version for era in eras)
    pythons = Counter(era.python.version for era in eras)
    by_chainer = max(eras, key=lambda era: (chainers[era.chainer.version], -era.chainer.version))
    by_python = max(eras, key=lambda era: (pythons[era.python.version], era.python.version))
    return replace(by_chainer, python=by_python.python)
