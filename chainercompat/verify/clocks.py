"""Recognises printed times that carry no label, by their varying between runs of the original."""

from __future__ import annotations

import re

from chainercompat.verify.events import Event
from chainercompat.verify.printed import Slot
from chainercompat.verify.sides import Side

_READS_CLOCK = re.compile(r"\b(?:time|clock|now|perf_counter|default_timer|getpid)\(\)")
_MENTIONS_TIME = re.compile(r"time|clock|elapsed|duration|\bnow\b|perf_counter|getpid")


class Clocks:
    def __init__(self, original: Side) -> None:
        self._original = original
        self.slots: set[Slot] = set()

    def learn(self, slot: Slot, write: Event | None, computed_agrees: bool) -> bool:
        """Whether a number that two runs of the original print differently is a time."""
        if write and write.site:
            source = self._original.source(write.site.file)
            line = self._original.line_at(write.site)
            # With nothing else to go by, the number could as well be the program's result.
            if _READS_CLOCK.search(source) and (computed_agrees or _MENTIONS_TIME.search(line)):
                self.slots.add(slot)
        return slot in self.slots

    def excuses(self, slot: Slot, write: Event | None) -> bool:
        return slot in self.slots
