"""Report a requirement that holds the project to Chainer 1.

Migrated code no longer runs there. Packaging, CI and Docker files are read but never edited:
replace a pin such as `chainer==1.24.0` yourself, and install with `chainercompat install`.
"""

from collections.abc import Iterator

from chainercompat.migration.rules import Applies, Files, ManualAt, Rule

rule = Rule(before="", after="", applies=Applies.ALWAYS)


@rule.project
def check(project: Files) -> Iterator[ManualAt]:
    advice = f"ask for Chainer {project.options.target} instead"
    for pin in project.pins:
        if pin.major == 1:
            risk = f"`{pin.text}` allows only Chainer 1, where migrated code does not run"
            yield ManualAt(pin.path, pin.line, pin.column, f"{risk}: {advice}")
