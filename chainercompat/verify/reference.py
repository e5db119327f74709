"""The era that the original runs in, and what the user must know of how sure it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chainercompat.environments.releases import RELEASES
from chainercompat.migration.project.era import FLAGS, Era, Guess, listed
from chainercompat.verify.sides import Sides


@dataclass(frozen=True)
class Reference:
    era: Era
    guesses: Sequence[Guess]  # Those that can change the numbers.
    other_releases: Sequence[int]  # That other files in the folder were written for.

    @property
    def release(self) -> str:
        """Such as `4.5.0`."""
        return RELEASES[self.era.chainer.version - 1]

    @property
    def title(self) -> str:
        """Such as `Chainer 4.5`."""
        return f"Chainer {self.release.rpartition('.')[0]}"

    @property
    def caveat(self) -> str:
        """For the summary of an agreement, which a wrong guess would not disturb."""
        guessed = dict.fromkeys(f"{it.subject} {it.detected.version}" for it in self.guesses)
        return f"; both sides rest on a guess of {' and '.join(guessed)}" if guessed else ""

    def warnings(self) -> Iterator[str]:
        yield from (f"Warning: {guess.message}." for guess in self.guesses)
        if self.other_releases:
            yield (
                f"Warning: the original ran on {self.title}, though some files were written for "
                f"Chainer {listed(self.other_releases)}. `{FLAGS['Chainer']}` chooses another."
            )


def find_reference(sides: Sides, command: Sequence[str]) -> Reference:
    era, engine = sides.era(command), sides.project.engine
    eras = {path: engine.eras[path] for path in sides.files if path in engine.eras}
    others = {each.chainer.version for each in eras.values()} - {era.chainer.version}
    guesses = engine.weigh_guesses(path for path in eras if eras[path].folder == era.folder)
    if not era.python.is_guess:  # The command may have named it.
        guesses = [guess for guess in guesses if guess.subject != "Python"]
    return Reference(era, guesses, sorted(others))
