"""Writes docs/rules.md from the rules themselves: `python tools/write_rules_page.py`."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from pathlib import Path

from chainercompat.migration.engine.registry import Rule, rules
from chainercompat.migration.project.era import listed
from chainercompat.migration.rules import Applies

PAGE = Path(__file__).parents[1] / "docs" / "rules.md"
OPENING = """\
# Rules

<!-- Written by tools/write_rules_page.py. Edit the rule, then run that. -->

Look here to learn what a rule that `migrate` names in its report does to your code. You can also
print one entry, or leave a rule out:

```sh
chainercompat rules lstm-forget-bias
chainercompat migrate . --ignore data-to-array
```

`--select` and `--ignore` take the name of a rule, or of a topic for all its rules.

A rule runs only on code that was [written for](era.md) a release in its "For" column. Most entries
describe the change from Chainer 1, which they call v1. A name such as `v1.BatchNormalization` is a
[shim](shims.md), and a project for Chainer 4 gets its shims from `v4`. A *stock* class is Chainer's
own. What is *reported* is left for you to [mend by hand](migrating.md#edits-shims-and-findings).
[What changed](changes/README.md) lists the same changes by subject, with their releases."""


def paragraphs() -> Iterator[str]:
    ordered = sorted(rules().values(), key=lambda rule: (rule.topic, rule.name))
    yield OPENING
    rows = [
        f"| {rule.topic} | [`{rule.name}`](#{rule.name}) | {_era(rule)} | {_cell(rule.summary)} |"
        for rule in ordered
    ]
    yield "\n".join(["| Topic | Rule | For | Summary |", "|---|---|---|---|", *rows])
    for topic, group in itertools.groupby(ordered, key=lambda rule: rule.topic):
        yield f"## Topic: {topic}"
        for rule in group:
            yield from (f"### {rule.name}", rule.summary, rule.explanation)
            for heading, code in (("Before", rule.before), ("After", rule.after)):
                if code:
                    yield f"{heading}:\n\n```python\n{code.rstrip()}\n```"


def page() -> str:
    return "\n\n".join(each.strip() for each in paragraphs() if each) + "\n"


def _era(rule: Rule) -> str:
    if rule.applies is Applies.V1:
        return f"Chainer {listed(range(1, max(rule.changed_in)))}"
    return "Python 2" if rule.applies is Applies.PYTHON2 else "Any"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
