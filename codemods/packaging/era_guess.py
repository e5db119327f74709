"""Report that the project's Chainer or Python was guessed, where that changes the numbers.

The same line can compute other things on another release: `L.LSTM(3, 4)` starts with another forget
bias from Chainer 2 on, and `epoch / 2` is rounded down only in Python 2. If neither the code nor a
manifest nor the README settles the version, `migrate` guesses, and runs its rules for the other
candidates too. If they all give the same, there is no finding.

Name the version with `--from` or `--from-python`, or under `[tool.chainercompat]`. If the guess was
wrong and the code is already migrated, run `migrate --undo` first.
"""

from collections.abc import Iterator

from chainercompat.migration.rules import Applies, Files, ManualAt, Rule

rule = Rule(before="", after="", applies=Applies.ALWAYS)


@rule.project
def check(project: Files) -> Iterator[ManualAt]:
    for guess in project.guesses:
        at = guess.location
        # A line of a cell is no line of the notebook's file.
        line, column = (at.line, at.column) if at.cell is None else (1, 1)
        yield ManualAt(guess.path, line, column, guess.message)
