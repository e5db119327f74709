"""Reads the entries of a record that knows only "Chainer 1" and "later", and marks no guess."""

from __future__ import annotations

from dataclasses import replace

from chainercompat.migration.model import Detected
from chainercompat.migration.project.era import RELEASES, Era, given

_GUESSED_CHAINER = "nothing shows a later version"


def from_first_version(era: Era, is_migrated: bool) -> Era:
    """Its numbers are lower bounds or guesses. They bind where a flag or an edit rests on them."""
    return Era(_chainer(era.chainer, is_migrated), _python(era.python))


def _chainer(found: Detected, is_migrated: bool) -> Detected:
    if found.reason == "--from":
        return given("Chainer", found.version)
    if found.version > 1 or not is_migrated:
        return replace(found, is_provisional=True)
    if found.reason == _GUESSED_CHAINER:
        reason = "an earlier run saw nothing that needs a later Chainer"
        return Detected(1, reason, tuple(RELEASES), is_acted_on=True)
    return Detected(1, f"an earlier run found {found.reason}")


def _python(found: Detected) -> Detected:
    if found.reason == "--from-python":
        return given("Python", found.version)
    if found.version == 2:  # Migration may have erased the sign, in this file or in another.
        return Detected(2, "an earlier run found signs of it")
    return replace(found, is_provisional=True)
