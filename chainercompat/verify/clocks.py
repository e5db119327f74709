"""Tells times from results: by the words beside them, the code, and their varying between runs."""

from __future__ import annotations

import ast
import functools
from contextlib import suppress
from pathlib import Path

from chainercompat.migration import sources
from chainercompat.migration.queries.syntax import last_name
from chainercompat.verify.events import Event, Site
from chainercompat.verify.printed import Slot
from chainercompat.verify.sides import Side

_CLOCKS = frozenset(
    {"clock", "default_timer", "monotonic", "perf_counter", "process_time", "time", "time_ns"}
    | {"ctime", "getpid", "gmtime", "localtime", "now", "strftime", "today", "utcnow"}
)
# As often a learning rate, or the speed of something simulated.
_DOUBTFUL_WORDS = ("eta", "fps", "speed", "throughput")


class Clocks:
    def __init__(self, original: Side) -> None:
        self._original = original
        self._trees: dict[str, ast.AST | None] = {}
        # With the line that prints it, since two lines without words have the same slots.
        self.slots: set[tuple[Slot, Site | None]] = set()
        self._taken_at_their_word: set[Slot] = set()
        self._seen_to_vary: set[Slot] = set()
        self._prints_a_time = functools.cache(self._statement_holds_a_time)

    @functools.cached_property
    def are_read(self) -> bool:
        """Whether the original's own code asks for the time anywhere."""
        names = (str(path.relative_to(self._original.folder)) for path in self._original.code)
        return any(map(self._reads_a_clock, names))

    def learn(self, slot: Slot, write: Event | None, computed_agrees: bool) -> bool:
        """Whether a number that two runs of the original give differently is a time."""
        site = write.site if write else None
        self._seen_to_vary.add(slot)
        if self._is_worded_as_a_time(slot, site):
            return True
        # With nothing else to go by, the number could as well be the program's result.
        is_time = self.are_read and computed_agrees
        if is_time or slot.time_word or (site and self._prints_a_time(site)):
            self.slots.add((slot, site))
        return (slot, site) in self.slots

    def excuses(self, slot: Slot, write: Event | None) -> bool:
        site = write.site if write else None
        if self._is_worded_as_a_time(slot, site):
            self._taken_at_their_word.add(slot)
            return True
        return (slot, site) in self.slots

    def left_out(self) -> dict[str, str]:
        """What the verdict has to name as not compared, and why."""
        named = (
            {"times": "numbers that vary between two runs of the original"} if self.slots else {}
        )
        for slot in sorted(self._taken_at_their_word - self._seen_to_vary):
            what = f"the number beside `{slot.time_word}` in {slot.output}"
            named[what] = "it differs, but may be a time"
        return named

    def _is_worded_as_a_time(self, slot: Slot, site: Site | None) -> bool:
        if slot.time_word in _DOUBTFUL_WORDS:
            return self.are_read and (site is None or self._prints_a_time(site))
        return bool(slot.time_word)

    def _reads_a_clock(self, name: str) -> bool:
        content = self._original.content(name)
        tree = self._tree(name) if any(word.encode() in content for word in _CLOCKS) else None
        return tree is not None and _holds_a_time(tree, set())

    def _statement_holds_a_time(self, site: Site) -> bool:
        tree = self._tree(site.file)
        statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)] if tree else []
        times: set[str] = set()
        for node in sorted(statements, key=lambda node: node.lineno):
            if isinstance(node, (ast.Assign, ast.AugAssign)) and _holds_a_time(node.value, times):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                times.update(filter(None, map(last_name, targets)))
        return any(
            node.lineno <= site.line <= (node.end_lineno or 0) and _holds_a_time(node, times)
            for node in statements
            if isinstance(node, ast.Expr)
        )

    def _tree(self, name: str) -> ast.AST | None:
        if name not in self._trees:
            self._trees[name] = None
            with suppress(sources.SourceError):
                self._trees[name] = sources.load(Path(name), self._original.content(name)).tree
        return self._trees[name]


def _holds_a_time(tree: ast.AST, times: set[str]) -> bool:
    """`times` are the variables that were assigned one."""
    return any(
        last_name(node.func) in _CLOCKS
        if isinstance(node, ast.Call)
        else isinstance(node, (ast.Name, ast.Attribute)) and last_name(node) in times
        for node in ast.walk(tree)
    )
