"""Writes docs/rules.md from the rules themselves: `python tools/write_rules_page.py`."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from pathlib import Path

from chainercompat.migration.engine.registry import rules

PAGE = Path(__file__).parents[1] / "docs" / "rules.md"
OPENING = """\
# Rules

<!-- Written by tools/write_rules_page.py. Edit the rule, then run that. -->

`--select` and `--ignore` take these names, or a topic for all its rules.
`chainercompat rules NAME` prints one entry."""


def paragraphs() -> Iterator[str]:
    ordered = sorted(rules().values(), key=lambda rule: (rule.topic, rule.name))
    yield OPENING
    rows = [
        f"| {rule.topic} | [`{rule.name}`](#{rule.name}) | {_cell(rule.summary)} |"
        for rule in ordered
    ]
    yield "\n".join(["| Topic | Rule | Summary |", "|---|---|---|", *rows])
    for topic, group in itertools.groupby(ordered, key=lambda rule: rule.topic):
        yield f"## Topic: {topic}"
        for rule in group:
            yield from (f"### {rule.name}", rule.summary, rule.explanation)
            for heading, code in (("Before", rule.before), ("After", rule.after)):
                if code:
                    yield f"{heading}:\n\n```python\n{code.rstrip()}\n```"


def page() -> str:
    return "\n\n".join(each.strip() for each in paragraphs() if each) + "\n"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
