"""Puts differences and crashes in terms of the user's own files."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from chainercompat.migration.project.era import Era
from chainercompat.verify.causes import (
    findings_of_original,
    likely_cause,
    other_input,
    without_mended,
)
from chainercompat.verify.differences import Difference, Tally
from chainercompat.verify.events import Recording, Site
from chainercompat.verify.locating import Links, locate
from chainercompat.verify.proof import files_run
from chainercompat.verify.sides import Side, Sides
from chainercompat.verify.verdict import Place, Row, Stack, Verdict

MOST_TRACEBACK_LINES = 60
MOST_STATEMENT_LINES = 6
MOST_LEFT_OUT = 1  # For one reason.
_KINDS = {
    "initial": "the initial value of",
    "output": "the output of",
    "loss": "the loss",
    "gradients": "the gradient of",
    "weights": "the update of",
    "statistics": "the persistent value",
    "final": "the final value of",
    "printed": "the number printed after",
    "written": "the file",
}
_COMPARED = {
    "initial": "weights",
    "weights": "weights",
    "statistics": "persistent values",
    "output": "outputs",
    "loss": "losses",
    "gradients": "gradients",
    "printed": "printed numbers",
}
_FRAME = re.compile(r'File "([^"]+)", line (\d+)')
_PROBE_FRAME = re.compile(r'  File "[^"]*chainercompat_probe[^"]*".*\n(?:    .*\n)*')


def describe(row: Row) -> str:
    if row.kind == "printed":
        return f"{_KINDS[row.kind]} `{row.name}`" if row.name else "a printed number"
    return f"{_KINDS[row.kind]} {row.name}".rstrip()


def agreement(tally: Tally, stopped: bool, stacks: Iterable[Stack]) -> str:
    """What was compared and what was not, in one line."""
    kinds = list(dict.fromkeys(name for kind, name in _COMPARED.items() if kind in tally.kinds))
    kinds += [f"{tally.files:,} file{'s' * (tally.files > 1)}"] * bool(tally.files)
    steps = f" over {'the first ' * stopped}{tally.steps:,} steps" if tally.steps > 1 else ""
    line = (
        f"{tally.values:,} value{'s' * (tally.values > 1)} compared{steps} ({', '.join(kinds)}), "
        f"largest relative difference {tally.largest:.1e}, between {' and '.join(map(str, stacks))}"
    )
    left_out = ", ".join(_by_reason(tally.not_compared))
    return f"{line}; not compared: {left_out}" if left_out else line


def _by_reason(not_compared: dict[str, str]) -> Iterator[str]:
    """Every reason is given, so that a hundred snapshots cannot crowd out a changed word."""
    for reason in dict.fromkeys(not_compared.values()):
        things = [what for what, why in not_compared.items() if why == reason]
        if len(things) > MOST_LEFT_OUT + 1:
            things[MOST_LEFT_OUT:] = [f"{len(things) - MOST_LEFT_OUT:,} more in --format json"]
        yield f"{' and '.join(things)} ({reason})"


def rows(differences: list[Difference], recording: Recording, side: Side) -> list[Row]:
    links = Links(recording, min((each.time for each in differences), default=math.inf))
    return [
        Row(
            each.step,
            each.kind,
            each.subject if each.kind in ("printed", "written") else links.spell(each.subject),
            each.original,
            each.candidate,
            each.relative if math.isfinite(each.relative) else None,
            _place(side, links.site_of(each.subject) if each.kind == "initial" else each.site),
        )
        for each in differences
    ]


def add_cause(verdict: Verdict, sides: Sides, era: Era, ours: Recording, theirs: Recording) -> None:
    onset = locate(verdict.tally.differences[0], ours, theirs)
    verdict.place = _place(sides.original, onset.site)
    if sides.candidate.by_hand:
        verdict.candidate_place = _place(sides.candidate, onset.candidate_site)
    statement = []
    if onset.site:
        file, line = onset.site
        span = _statement_lines(sides.original.source(file).splitlines(), line)
        statement = [Site(file, each) for each in span]
    findings = findings_of_original(sides, era, files_run(ours))
    suspects = without_mended(findings, sides, statement)
    cause = likely_cause(onset, statement, suspects, era.chainer.version)
    verdict.cause = "; or ".join(filter(None, [other_input(onset, ours, theirs), cause.text]))
    if cause.site:
        verdict.place, verdict.candidate_place = _place(sides.original, cause.site), None


def _statement_lines(lines: list[str], line: int) -> range:
    """The lines of the call at `line`. Python 2 names its last line, Python 3 its first."""
    first = last = line

    def depth() -> int:
        text = "".join(lines[first - 1 : last])
        return text.count("(") - text.count(")")

    while depth() and last - first < MOST_STATEMENT_LINES:
        first, last = (first, last + 1) if depth() > 0 else (max(first - 1, 1), last + (first == 1))
    return range(first, last + 1)


def _place(side: Side, site: Site | None) -> Place | None:
    if site is None:
        return None
    return Place(_shown(side.folder / site.file), site.line, side.line_at(site).strip())


def _shown(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


def traceback_of(recording: Recording, side: Side) -> str:
    """The end of what the side wrote, with the user's paths and lines and without our frames."""
    copy = recording.tree

    def restore(frame: re.Match[str]) -> str:
        path, line = copy / frame[1], int(frame[2])
        if not path.is_relative_to(copy) or frame[1].startswith("<"):
            return frame[0]
        name = path.relative_to(copy)
        origins = side.lines.get(name, ())
        line = origins[line - 1] if 0 < line <= len(origins) else line
        return f'File "{_shown(side.folder / name)}", line {line}'

    written = recording.hidden_crash or recording.output("stderr") or recording.output("stdout")
    text = written.decode(errors="replace")
    text = _FRAME.sub(restore, _PROBE_FRAME.sub("", text)).replace(str(copy), str(side.folder))
    return "\n".join(text.rstrip().splitlines()[-MOST_TRACEBACK_LINES:])
