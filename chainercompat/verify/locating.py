"""Traces a difference back to the line at which it arose."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from chainercompat.verify.differences import Difference, relative_difference, tolerance
from chainercompat.verify.events import Digest, Event, Recording, Site, digests

# How many calls are aligned at a time. A recurrent net repeats itself, and the cost is cubic.
WINDOW = 200


@dataclass(frozen=True)
class Onset:
    """Where a difference starts, and what is known there."""

    what: str  # initial, statistics, unregistered, inputs, call, or the difference's own kind
    site: Site | None
    candidate_site: Site | None
    name: str = ""  # Of the parameter, or of the function called.
    link_type: str = ""
    arrays: tuple[Digest | None, Digest | None] = (None, None)
    training: bool = True  # `chainer.config.train` on the other side.


class Links:
    """The class of each link, and the line that made it."""

    def __init__(self, recording: Recording, time: float = math.inf) -> None:
        """Each process numbers its models anew, so a name means what it meant at `time`."""
        self._events: dict[str, Event] = {}
        for event in recording.events("link"):
            if event.time <= time or event.subject not in self._events:
                self._events[event.subject] = event

    def owner(self, name: str) -> Event | None:
        """The link called `name`, or the nearest one above it."""
        while name and name not in self._events:
            name = name.rpartition("/")[0]
        return self._events.get(name)

    def type_of(self, name: str) -> str:
        owner = self.owner(name)
        return owner.facts["type"] if owner else ""

    def site_of(self, name: str) -> Site | None:
        owner = self.owner(name)
        return owner.site if owner else None

    def spell(self, name: str) -> str:
        """`0/l1/W` as `MLP/l1/W`."""
        model, slash, path = name.partition("/")
        return (self.type_of(model) or model) + slash + path


def locate(difference: Difference, ours: Recording, theirs: Recording) -> Onset:
    """`ours` and `theirs` hold the details of the step of `difference`."""
    links, their_links = Links(ours, difference.time), Links(theirs, difference.time)
    name = difference.subject
    plain = Onset(difference.kind, difference.site, difference.candidate_site, name)
    if difference.kind == "statistics":
        made = links.site_of(name), their_links.site_of(difference.candidate_subject)
        return Onset("statistics", *made, name, links.type_of(name), difference.arrays)
    if difference.kind in ("final", "written"):
        return plain
    if difference.kind in ("initial", "gradients", "weights") and any(difference.arrays):
        made = links.site_of(name), their_links.site_of(difference.candidate_subject)
        if difference.arrays[1] is None:
            for event in theirs.events("unregistered"):
                if event.subject in name.split("/"):
                    return Onset("unregistered", made[0], event.site, event.subject)
        link_type = links.type_of(name)
        if difference.kind == "initial" or None in difference.arrays:
            return Onset("initial", *made, name, link_type, difference.arrays)
        plain = Onset(plain.what, plain.site, plain.candidate_site, name, link_type)
        if difference.kind == "weights":
            return plain
    return _first_call(difference, ours, theirs, links) or _first_made(ours, theirs) or plain


def _first_call(
    difference: Difference, ours: Recording, theirs: Recording, links: Links
) -> Onset | None:
    calls = [event for event in ours.events("call") if event.step == difference.step]
    for first, second in _aligned(calls, list(theirs.events("call"))):
        if first.time > difference.time:
            break
        link = first.facts.get("link")
        link_type = links.type_of(link) if link else ""
        name = first.subject if link is None else link_type
        inputs = digests(first.facts["inputs"]), digests(second.facts["inputs"])
        # A link's inputs are the user's own; a function's arguments differ between versions.
        what, parted = "inputs", link is not None and _parted(*inputs)
        if not parted:
            what, parted = "call", _parted(first.arrays, second.arrays)
        if parted or first.facts.get("several") != second.facts.get("several"):
            arrays = parted[1:] if parted else (None, None)
            training = second.facts["training"]
            return Onset(what, first.site, second.site, name, link_type, arrays, training)
    return None


def _first_made(ours: Recording, theirs: Recording) -> Onset | None:
    """A link that differs although no call shows it: the program prints its values itself."""
    for first, second in _aligned(list(ours.events("made")), list(theirs.events("made"))):
        if parted := _parted(first.arrays, second.arrays):
            what = "statistics" if parted[0].startswith("avg_") else "initial"
            return Onset(what, first.site, second.site, parted[0], first.subject, parted[1:])
    return None


def _aligned(ours: list[Event], theirs: list[Event]) -> Iterator[tuple[Event, Event]]:
    our_names, their_names = (
        [event.subject.replace("__next__", "next") for event in events] for events in (ours, theirs)
    )
    if our_names == their_names:
        yield from zip(ours, theirs)
        return
    left = right = 0
    while True:
        windows = our_names[left : left + WINDOW], their_names[right : right + WINDOW]
        *blocks, _ = SequenceMatcher(None, *windows, autojunk=False).get_matching_blocks()
        if not blocks:
            return
        for start, their_start, size in blocks:
            for offset in range(size):
                yield ours[left + start + offset], theirs[right + their_start + offset]
        left, right = left + start + size, right + their_start + size


def _parted(
    ours: dict[str, Digest], theirs: dict[str, Digest]
) -> tuple[str, Digest, Digest] | None:
    for name, digest in ours.items():
        if name in theirs and relative_difference(digest, theirs[name]) > tolerance(digest):
            return name, digest, theirs[name]
    return None
