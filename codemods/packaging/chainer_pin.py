"""Report a requirement that holds the project to a Chainer before the target.

Migrated code no longer runs there. Packaging, CI and Docker files are read but never edited:
remove a pin such as `chainer==1.24.0` yourself. Raising it does not help, since pip can no longer
build any Chainer: `chainercompat install --project .` installs it with the rest.
"""

from collections.abc import Iterator

from chainercompat.migration.rules import Applies, Files, ManualAt, Rule

rule = Rule(before="", after="", applies=Applies.ALWAYS)


@rule.project
def check(project: Files) -> Iterator[ManualAt]:
    target = project.options.target
    install = "chainercompat install --project ." + ("" if target == 7 else f" --chainer {target}")
    advice = f"remove it, and install with `{install}`, since pip cannot build Chainer"
    for pin in project.pins:
        newest = max(pin.majors, default=project.options.target)
        if newest < project.options.target:
            allowed = "only Chainer 1" if newest == 1 else f"no Chainer after {newest}"
            outcome = "does not run" if newest == 1 else "may not run"
            risk = f"`{pin.text}` allows {allowed}, where migrated code {outcome}"
            yield ManualAt(pin.path, pin.line, pin.column, f"{risk}: {advice}")
