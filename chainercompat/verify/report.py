"""The verdict as lines of text, and as JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict

from chainercompat.verify.verdict import Result, Verdict


def headline(verdict: Verdict) -> str:
    return verdict.result.value.replace("-", " ")


def facts(verdict: Verdict) -> Iterator[tuple[str, str]]:
    """What there is to say about the first difference, as (label, text)."""
    if verdict.rows:
        first = verdict.rows[0]
        yield "original", first.original
        yield verdict.candidate.removeprefix("the "), first.candidate
        if first.relative is not None:
            yield "relative difference", f"{first.relative:.2g}"
    if verdict.place:
        yield "in the original", f"{verdict.place}: {verdict.place.source}"
    if place := verdict.candidate_place:
        yield f"in {verdict.candidate}", f"{place}: {place.source}"
    if verdict.rows:
        yield "likely cause", verdict.cause or "no known change of Chainer fits"


def notes(verdict: Verdict) -> list[str]:
    """The original's era, and then the notes on the runs."""
    era = [f"The original was written for {verdict.era.explanation}."] if verdict.era else []
    return [*era, *verdict.era_warnings, *_notes_on_runs(verdict)]


def _notes_on_runs(verdict: Verdict) -> list[str]:
    """After a difference, only warnings matter."""
    agreed = verdict.result is Result.SAME
    return sorted(note for note in verdict.tally.notes if agreed or note.startswith("Warning"))


def text_lines(verdict: Verdict) -> Iterator[list[tuple[str, str]]]:
    """Rows of (text, style) pieces."""
    colour = {0: "green", 1: "red", 2: "yellow"}[verdict.exit_status]
    yield [(f"{headline(verdict)}: ", f"bold {colour}"), (verdict.summary, "")]
    labelled = list(facts(verdict))
    width = max((len(label) for label, _ in labelled), default=0) + 2
    for label, text in labelled:
        yield [(f"  {label + ':':<{width}}", "dim"), (text, "")]
    if verdict.failure:
        yield from ([(f"  {line}", "")] for line in verdict.failure.traceback.splitlines())


def as_json(verdict: Verdict) -> str:
    tally = verdict.tally
    differences = [asdict(row) for row in verdict.rows]
    first = differences and {
        **differences[0],
        "place": verdict.place and asdict(verdict.place),
        "candidate_place": verdict.candidate_place and asdict(verdict.candidate_place),
        "cause": verdict.cause or None,
    }
    content = {
        "verdict": verdict.result.value,
        "summary": verdict.summary,
        "steps": tally.steps,
        "values_compared": tally.values,
        "files_compared": tally.files,
        "not_compared": [{"what": what, "why": why} for what, why in tally.not_compared.items()],
        "era": verdict.era and {**verdict.era.as_dict(), "warnings": verdict.era_warnings},
        "sides": {role: asdict(stack) for role, stack in verdict.stacks.items()},
        "largest_relative_difference": tally.largest if verdict.result is Result.SAME else None,
        "first_difference": first or None,
        "differences": differences,
        "failure": verdict.failure and asdict(verdict.failure),
        "notes": _notes_on_runs(verdict),
    }
    return json.dumps(content, indent=2, allow_nan=False)
