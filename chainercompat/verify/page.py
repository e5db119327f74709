"""The verdict as one self-contained HTML page."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib import resources
from string import Template

from chainercompat.verify import report
from chainercompat.verify.chart import loss_chart
from chainercompat.verify.explaining import describe
from chainercompat.verify.verdict import Result, Row, Verdict


def render(verdict: Verdict, command: Sequence[str]) -> str:
    template = resources.files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    sections = [*_findings(verdict), *_notes(verdict)]
    return Template(template).substitute(
        status=verdict.exit_status,
        headline=escape(report.headline(verdict).capitalize()),
        summary=_prose(_capitalized(verdict.summary)),
        command=escape(shlex.join(command)),
        facts="".join(_fact(label, text) for label, text in report.facts(verdict)),
        body="".join(_element("h2", title) + content for title, content in sections),
    )


def _fact(label: str, text: str) -> str:
    is_source_line = label.startswith("in ")
    content = _element("code", text) if is_source_line else _prose(text)
    return f"{_element('dt', label)}<dd>{content}</dd>"


def _findings(verdict: Verdict) -> Iterator[tuple[str, str]]:
    """Sections, as (title, HTML)."""
    if verdict.failure:
        yield "Last output", _element("pre", verdict.failure.traceback)
        return
    if chart := loss_chart(*verdict.losses):
        yield "Loss", _legend(verdict) + chart
    if verdict.rows:
        candidate = verdict.candidate.removeprefix("the ").capitalize()
        heads = ("Step", "What", "Original", candidate, "Relative difference", "Where")
        rows = "".join(_row("td", _cells(row)) for row in verdict.rows)
        table = f"<table>{_row('th', heads)}{rows}</table>"
        yield "First differences", f'<div class="wide">{table}</div>'


def _notes(verdict: Verdict) -> Iterator[tuple[str, str]]:
    if notes := report.notes(verdict):
        yield "Notes", f"<ul>{''.join(f'<li>{_prose(note)}</li>' for note in notes)}</ul>"


def _legend(verdict: Verdict) -> str:
    # Where two runs of the original disagree, the curves are still those of the two sides.
    other = "the other side" if verdict.result is Result.NOT_DETERMINISTIC else verdict.candidate
    entries = []
    for role, title in (("original", "the original"), ("candidate", other)):
        stack = verdict.stacks.get(role)
        text = _capitalized(f"{title}, on {stack}" if stack else title)
        entries.append(f'<span class="{role}">{escape(text)}</span>')
    return f'<p class="legend">{"".join(entries)}</p>'


def _cells(row: Row) -> list[str]:
    relative = "" if row.relative is None else f"{row.relative:.2g}"
    return [
        str(row.step),
        describe(row),
        row.original,
        row.candidate,
        relative,
        str(row.place or ""),
    ]


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(_element(tag, cell) for cell in cells)}</tr>"


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def _prose(text: str) -> str:
    """Our messages quote code between backticks."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
