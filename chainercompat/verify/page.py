"""The verdict as one self-contained HTML page."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources
from string import Template

from chainercompat.verify import report
from chainercompat.verify.chart import loss_chart
from chainercompat.verify.explaining import describe
from chainercompat.verify.verdict import Result, Row, Verdict


def render(verdict: Verdict, command: Sequence[str]) -> str:
    facts = "".join(_element("dt", a) + _element("dd", b) for a, b in report.facts(verdict))
    notes = "".join(_element("li", note) for note in report.notes(verdict))
    template = resources.files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    return Template(template).substitute(
        status=verdict.exit_status,
        headline=escape(report.headline(verdict).capitalize()),
        summary=escape(verdict.summary[:1].upper() + verdict.summary[1:]),
        command=escape(shlex.join(command)),
        facts=f"<dl>{facts}</dl><ul>{notes}</ul>",
        body=_element("pre", verdict.failure.traceback) if verdict.failure else _body(verdict),
    )


def _body(verdict: Verdict) -> str:
    chart = loss_chart(*verdict.losses)
    original = escape(str(verdict.stacks.get("original", "the original")))
    legend = (
        f'<p class="legend"><span class="original">{original}</span>'
        '<span class="candidate">today\'s stack</span></p>'
    )
    curves = legend + chart if chart else "<p>The program computed no finite scalar loss.</p>"
    table = "<p>None.</p>" if verdict.result is Result.SAME else "<p>Nothing was compared.</p>"
    if verdict.rows:
        candidate = verdict.candidate.removeprefix("the ").capitalize()
        heads = ("Step", "What", "Original", candidate, "Relative", "Where")
        rows = "".join(_row("td", _cells(row)) for row in verdict.rows)
        table = f'<div class="wide"><table>{_row("th", heads)}{rows}</table></div>'
    return f"<h2>Loss</h2>{curves}<h2>First differences</h2>{table}"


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
