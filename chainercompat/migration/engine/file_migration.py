"""Runs the rules over one file, and applies what they ask for."""

from __future__ import annotations

import difflib
import functools
from collections.abc import Iterable, Sequence

from chainercompat.migration.editing.edits import Edit
from chainercompat.migration.editing.layout import OutputLine
from chainercompat.migration.editing.spelling import Speller
from chainercompat.migration.engine.collector import Collector
from chainercompat.migration.engine.dispatch import Dispatch
from chainercompat.migration.engine.registry import rules
from chainercompat.migration.model import Finding, Options, Outcome
from chainercompat.migration.rules import Fallback, File, Fix, Note
from chainercompat.migration.sources import Document, SourceError, syntax
from chainercompat.migration.sources.errors import Refusal


def migrate_file(file: File, document: Document) -> Outcome:
    options = file.project.options
    _check_ignore_comments(file, document)
    work, lines = _collect_and_edit(file, document)
    conversions = [finding for finding in document.conversions if options.enables(finding.rule)]
    text, data = document.text, document.data
    origins: Sequence[int] = range(1, text.count("\n") + 1)
    if work.edits:
        text, origins = _checked_text(lines, document), [line.origin for line in lines]
    if work.edits or conversions:
        conversions = list(document.conversions)
        data = document.render(text, origins)
    findings = {*work.findings, *conversions, *document.skipped}
    file.release()
    return Outcome(
        data,
        text,
        document.saved_lines(origins),
        tuple(sorted(findings, key=_place)),
        frozenset(work.notes),
        document.renamed if options.enables("reserved-names") else None,
    )


def findings_of(file: File, document: Document) -> list[Finding]:
    """What the rules say of the file, without the cost of making their edits."""
    work = _collect(file, document, _enabled_rules(file.project.options).run(file), {})
    file.release()
    return work.findings


def _collect(
    file: File,
    document: Document,
    results: Iterable[tuple[str, Fix | Note | Fallback]],
    refused: dict[int, str],
) -> Collector:
    work = Collector(file, document, refused)
    for rule, result in results:
        work.take(rule, result)
    work.take_fallbacks()
    return work


@functools.cache
def _enabled_rules(options: Options) -> Dispatch:
    return Dispatch(rule for name, rule in rules().items() if options.enables(name))


def _place(finding: Finding) -> tuple[object, ...]:
    where = finding.location
    return where.cell or 0, where.line, where.column, finding.rule, finding.message


def _check_ignore_comments(file: File, document: Document) -> None:
    for name, line in file.directives.named_rules.items():
        if name not in rules():
            close = difflib.get_close_matches(name, rules(), n=1)
            hint = f"did you mean {close[0]!r}?" if close else "`chainercompat rules` lists them"
            cause = f"unknown rule {name!r} in an ignore comment; {hint}"
            raise SourceError(document.path, cause, document.locate(line, 0).line)


def _collect_and_edit(file: File, document: Document) -> tuple[Collector, list[OutputLine]]:
    """When the editor refuses a statement, it tries again without the fixes that can be spared."""
    results = list(_enabled_rules(file.project.options).run(file))
    refused: dict[int, str] = {}
    while True:
        work = _collect(file, document, results, refused)
        try:
            return work, _edit(file, work.edits) if work.edits else []
        except Refusal as refusal:
            line = refusal.line or 1
            if line in refused:
                advice = "split the statement or write it plainly"
                cause = f"{refusal.cause}, so the file is left as it was; {advice}"
                raise SourceError(document.path, cause, document.locate(line, 0).line) from None
            refused[line] = refusal.cause


def _edit(file: File, edits: Sequence[Edit]) -> list[OutputLine]:
    # Importing libcst takes as long as all else in a small project, so it waits for an edit.
    from chainercompat.migration.editing.editor import Editor

    speller = Speller(file.module, file.text, file.facts, file.target)
    return Editor(file.source, speller, file.exports).apply(edits)


def _checked_text(lines: list[OutputLine], document: Document) -> str:
    text = "\n".join([*[line.text for line in lines], ""])
    try:
        if not syntax.is_valid(text):
            syntax.parse(text)
    except SyntaxError as error:
        origin = lines[min(error.lineno or 1, len(lines)) - 1].origin
        cause = f"the edits would break the file ({error.msg}), so it is left as it was"
        line = document.locate(origin, 0).line
        raise SourceError(document.path, cause, line) from error
    return text
