"""The report for people: manual work first, the summary and the next command last."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from chainercompat.migration.model import Detected, Finding, Tier
from chainercompat.migration.output.results import FileResult, Mode, RunResult
from chainercompat.migration.project.era import explained

# A line is a row of (text, style) pieces. Only a terminal shows the styles.
Line = Sequence[tuple[str, str]]
EXAMPLES = 3
MOST_FILES, MOST_LINES = 10, 8  # Of one cause. The JSON has them all.


def report_lines(results: RunResult, next_step: str | None) -> Iterator[Line]:
    changed = {Mode.WRITE: "Changed", Mode.PREVIEW: "Would change", Mode.UNDO: "Restored"}
    sections = {
        "To do by hand": list(_manual(results)),
        changed[results.mode]: [_changed(file) for file in results.changed],
        "Detected": _indented(_detected(results)),
        "Skipped": _indented(_skipped(results)),
        "Notes": _indented(sorted(results.notes)),
    }
    for heading, lines in sections.items():
        if lines:
            yield [(f"{heading}:", "bold")]
            yield from lines
            yield []
    manual = results.findings(Tier.MANUAL)
    colour = "red" if results.failed else "yellow" if manual else "green"
    yield [(_summary(results), f"bold {colour}")]
    if next_step:
        yield [("Next: ", "bold"), (next_step, "cyan")]


def describe_error(file: FileResult) -> str:
    place = f"{file.name}:{file.error_line}" if file.error_line else file.name
    return f"{place}: {file.error}"


def _manual(results: RunResult) -> Iterator[Line]:
    """One entry for each cause, at its first place, with the other places under it."""
    causes = defaultdict(list)
    for file, finding in results.findings(Tier.MANUAL):
        causes[finding.rule, finding.message].append((file, finding))
    for (file, finding), *others in causes.values():
        yield [
            (f"{_place(file, finding)}:{finding.location.column}: ", "bold"),
            (f"{finding.rule}: ", "yellow"),
            (finding.message, ""),
            (_moved(results, file, finding), "dim"),
        ]
        by_file = defaultdict(list)
        for file, finding in others:
            by_file[file.name].append(_place(file, finding) + _moved(results, file, finding))
        for name, places in list(by_file.items())[:MOST_FILES]:
            first, *rest = dict.fromkeys(places)
            lines = [first, *(place.removeprefix(f"{name}:") for place in rest)]
            yield [(f"    also at {_some(lines, ', ', MOST_LINES)}", "")]
        if len(by_file) > MOST_FILES:
            more = _count(len(by_file) - MOST_FILES, "more file")
            yield [(f"    and in {more}; --format json lists every place", "dim")]


def _place(file: FileResult, finding: Finding) -> str:
    at = finding.location
    return f"{file.name}:{at.line}" if at.cell is None else f"{file.name}:cell {at.cell}:{at.line}"


def _moved(results: RunResult, file: FileResult, finding: Finding) -> str:
    has_moved = results.mode is Mode.WRITE and file.new_line(finding) != finding.location.line
    return f" (now line {file.new_line(finding)})" if has_moved else ""


def _changed(file: FileResult) -> Line:
    rules = Counter(each.rule for each in file.findings if each.tier is not Tier.MANUAL)
    edits = ", ".join(rule if n == 1 else f"{rule} ({n})" for rule, n in rules.most_common())
    moved = f" -> {file.edit.new_name}" if file.edit and file.edit.destination != file.path else ""
    return [(f"  {file.name}{moved}", ""), (f"  {edits}" if edits else "", "dim")]


def _detected(results: RunResult) -> Iterator[str]:
    """A sentence for each version in each project, with the reason that most of its files have."""
    groups: defaultdict[tuple[str, str, int, bool], Counter[Detected]] = defaultdict(Counter)
    for file in results.files:
        if file.era:
            for subject, found in file.era.by_subject.items():
                groups[_folder_of(file), subject, found.version, found.is_guess][found] += 1
    for (folder, subject, *_), counts in sorted(groups.items()):
        number = sum(counts.values())
        files = f"{_count(number, 'file')}{folder and f' in {folder}'}"
        verb = "was" if number == 1 else "were"
        yield f"{files} {verb} written for {explained(subject, counts.most_common(1)[0][0])}."


def _folder_of(file: FileResult) -> str:
    """That of the file's project, spelled as the file is, if the tree holds several."""
    if not (file.era and file.era.folder):
        return ""
    depth = len(file.path.relative_to(file.era.folder).parts)
    return os.path.normpath(os.path.join(file.name, *[os.pardir] * depth)) + os.sep


def _skipped(results: RunResult) -> Iterator[str]:
    paths = defaultdict(list)
    for path, reason in results.skipped.items():
        paths[reason].append(path)
    for reason, names in sorted(paths.items()):
        yield f"{reason}: {_some(names, ', ')}"


def _summary(results: RunResult) -> str:
    changed, failed = len(results.changed), len(results.failed)
    manual = len(results.findings(Tier.MANUAL))
    if results.mode is Mode.UNDO:
        parts = [f"Restored {_count(changed, 'file')}" if results.files else "Nothing to undo"]
    elif changed:
        verb = "Migrated" if results.mode is Mode.WRITE else "Would migrate"
        plain, shims = len(results.findings(Tier.PLAIN)), len(results.findings(Tier.SHIM))
        edits = f" ({_count(plain, 'plain edit')}, {shims} with a shim)" if plain or shims else ""
        parts = [f"{verb} {changed} of {_count(len(results.files), 'file')}{edits}"]
    elif results.files:
        parts = [f"Changed none of {_count(len(results.files), 'file')}"]
    else:
        parts = ["Found no Python files to migrate"]
    if manual:
        parts.append(f"{_count(manual, 'place')} to mend by hand")
    if failed:
        parts.append(_count(failed, "error"))
    return "; ".join(parts) + "."


def _indented(texts: Iterable[str]) -> list[Line]:
    return [[(f"  {text}", "")] for text in texts]


def _some(items: Sequence[str], separator: str, most: int = EXAMPLES) -> str:
    more = [f"and {len(items) - most} more"] if len(items) > most else []
    return separator.join([*items[:most], *more])


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
