"""The runs that lead to a verdict.

Both sides run freely, and then again, to show that they repeat themselves. If they parted, the
second run keeps them in step, which leaves only the differences that rounding cannot explain.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from chainercompat.verify import causes, explaining
from chainercompat.verify.clocks import Clocks
from chainercompat.verify.computed import compare_computed
from chainercompat.verify.differences import Tally
from chainercompat.verify.events import Recording
from chainercompat.verify.execution import Executor, Job
from chainercompat.verify.printed import Excuse, compare_printed
from chainercompat.verify.proof import Proof
from chainercompat.verify.reference import Reference
from chainercompat.verify.sides import Side, Sides
from chainercompat.verify.verdict import Failure, Result, Stack, Verdict
from chainercompat.verify.written.comparing import FileComparison


class _Ended(Exception):
    """A side crashed, ran out of time, or could not show what it is."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


class Trial:
    def __init__(
        self,
        sides: Sides,
        reference: Reference,
        jobs: tuple[Job, Job],
        executor: Executor,
        progress: Callable[[str], object],
    ) -> None:
        self._sides = sides
        self._reference = reference
        self._stack_names = {"original": reference.title, "candidate": "today's stack"}
        self._jobs = jobs
        self._executor = executor
        self._progress = progress
        self._clocks = Clocks(sides.original)
        self._title = sides.candidate.title
        self._stacks: dict[str, Stack] = {}

    def decide(self) -> Verdict:
        self._progress(f"Running the original and {self._title}")
        try:
            free = self._run(self._jobs)
            verdict = self._judge(*free)
            verdict.losses = _losses(free[0]), _losses(free[1])
        except _Ended as ended:
            verdict = ended.verdict
        verdict.stacks = self._stacks
        return verdict

    def _judge(self, original: Recording, candidate: Recording) -> Verdict:
        ended = time.time()
        tally = self._compare(original, candidate, until_parted=True)
        parted = bool(tally.differences)
        focus = _focus(tally)
        self._progress("Running both again, in step" if parted else "Running both again")
        # Under another hash seed, a side that parted might agree by chance.
        jobs = self._jobs[0].rehashed(), self._jobs[1] if parted else self._jobs[1].rehashed()
        if self._clocks.are_read:  # A seed of `int(time.time())` has to differ.
            time.sleep(max(0.0, math.ceil(ended) - time.time()))
        again = self._run(jobs, focus, in_step=parted)
        if unsteady := self._check_repeatable(original, again[0]):
            return unsteady
        if self._clocks.slots:
            tally = self._compare(original, candidate)
        if not parted and (second := self._compare(*again)).differences:
            tally, focus = second, _focus(second)
            self._progress("Running both a third time, in step")
            again = self._run(jobs, focus, in_step=True)
        if tally.differences:
            drift = min(tally.differences[0].step, tally.steps or 1)
            tally = self._compare(*again)
            if not tally.differences:
                tally.notes.update(_notes_on_rounding(drift, again[1]))
        if not tally.differences:
            return self._agreement(tally, original.stopped)
        if _focus(tally) not in (focus, None):
            focus = _focus(tally)
            self._progress(f"Running both up to step {focus}, to find the line")
            again = self._run(jobs, focus, in_step=True, steps=focus)
            exact = self._compare(*again)
            if _focus(exact) == focus:
                tally.differences[0] = exact.differences[0]  # With the clock of this run.
        verdict = self._parting(Result.DIFFERENT, tally, again[0])
        explaining.add_cause(verdict, self._sides, self._reference.era, *again)
        if not parted:
            verdict.cause = causes.agreed_once(self._reference.era)
        return verdict

    def _run(
        self,
        jobs: Sequence[Job],
        focus: int | None = None,
        in_step: bool = False,
        steps: int | None = None,
    ) -> list[Recording]:
        executor = replace(self._executor, steps=steps or self._executor.steps)
        recordings = executor.run(*jobs, focus=focus, in_step=in_step)
        proofs = [Proof(recording, job, self._sides) for recording, job in zip(recordings, jobs)]
        for role, proof in zip(self._stack_names, proofs):
            if stack := proof.stack():
                self._stacks[role] = stack
        self._require_none(jobs, [proof.escape() for proof in proofs])
        for (role, stack_name), job, recording in sorted(
            zip(self._stack_names.items(), jobs, recordings), key=lambda each: not each[2].crashed
        ):
            if recording.crashed or recording.status is None:
                result, what = Result.CRASHED, f"ended with status {recording.status}"
                if recording.hidden_crash:
                    what = "ran a Python that failed, though the command's status was 0"
                if recording.hung_after_error:
                    what = "failed, and then did not exit"
                if not recording.crashed:
                    result = Result.TIMED_OUT
                    what = f"was still running after {executor.timeout:g} s; try --steps"
                summary = f"{job.side.title}, on {stack_name}, {what}"
                traceback = explaining.traceback_of(recording, job.side)
                failure = Failure(role, recording.status, traceback)
                raise _Ended(Verdict(result, summary, self._title, failure=failure))
        self._require_none(jobs, [proof.gap() for proof in proofs])
        return recordings

    def _require_none(self, jobs: Sequence[Job], doubts: Sequence[str | None]) -> None:
        for job, doubt in zip(jobs, doubts):
            if doubt:
                summary = f"the command, run for {job.side.title}, {doubt}"
                raise _Ended(Verdict(Result.UNPROVEN, summary, self._title))

    def _compare(self, ours: Recording, theirs: Recording, *, until_parted: bool = False) -> Tally:
        tally, excused = Tally(), self._clocks.excuses
        compare_computed(ours, theirs, tally)
        if until_parted and tally.differences:  # Files come last, and are slow to read.
            compare_printed(ours, theirs, tally, excused)
        else:
            self._compare_results((ours, theirs), self._sides.candidate, tally, excused)
        return tally

    def _compare_results(
        self, recordings: tuple[Recording, Recording], other: Side, tally: Tally, excused: Excuse
    ) -> None:
        compare_printed(*recordings, tally, excused)
        files = FileComparison(recordings, (self._sides.original, other), tally, excused)
        files.run(self._jobs[1].environment)

    def _check_repeatable(self, first: Recording, second: Recording) -> Verdict | None:
        tally = Tally()
        compare_computed(first, second, tally)
        agrees = bool(tally.values) and not tally.differences
        learn = partial(self._clocks.learn, computed_agrees=agrees)
        self._compare_results((first, second), self._sides.original, tally, learn)
        if not tally.differences:
            return None
        verdict = self._parting(Result.NOT_DETERMINISTIC, tally, first)
        verdict.candidate, verdict.place = "its second run", verdict.rows[0].place
        verdict.cause = (
            "a random generator that is not seeded (`random.seed()` and, on Python 2, "
            "`RandomState()` or `split_dataset_random`), the clock, the order of a set, workers, "
            "or an array from `numpy.empty` that is not filled"
        )
        if 2 <= self._reference.era.chainer.version <= 4:
            verdict.cause += f"; {self._reference.title} keeps a link's children in a set"
        return verdict

    def _parting(self, result: Result, tally: Tally, recording: Recording) -> Verdict:
        rows = explaining.rows(tally.differences, recording, self._sides.original)
        who = f"the original and {self._title}"
        if result is Result.NOT_DETERMINISTIC:
            who = f"two runs of the original on {self._reference.title}"
        when = f" at step {rows[0].step},"
        if rows[0].kind == "written":
            when = ""
        elif 0 < tally.steps < rows[0].step:
            when = f" after step {tally.steps}, the last,"
        summary = f"{who} part{when} in {explaining.describe(rows[0])}"
        return Verdict(result, summary, self._title, tally, rows)

    def _agreement(self, tally: Tally, stopped: bool) -> Verdict:
        if not tally.values:
            summary = "the command called no link, ran no backward pass, and gave no number"
            return Verdict(Result.NOTHING_RECORDED, summary, self._title, tally)
        tally.not_compared.update(self._clocks.left_out())
        summary = explaining.agreement(tally, stopped, self._stacks.values())
        summary += self._reference.caveat
        return Verdict(Result.SAME, summary, self._title, tally)


def _focus(tally: Tally) -> int | None:
    """The step whose calls can show where the first difference arises."""
    first = next(iter(tally.differences), None)
    return first.step if first and first.kind != "written" else None


def _notes_on_rounding(drift: int, follower: Recording) -> Iterator[str]:
    yield (
        f"Left to themselves the runs drift apart from step {drift}, as rounding grows. "
        "Each step was therefore checked from the original's gradients."
    )
    if steps := len({event.step for event in follower.events("kink")}):
        yield (
            f"At {steps} step{'s' * (steps > 1)}, rounding moved a value across a kink, such as "
            "ReLU's. The original's branch was taken there, and the gradients then agreed."
        )


def _losses(recording: Recording) -> list[float]:
    digests = (event.arrays["0"] for event in recording.events("loss"))
    return [math.nan if each.broken else each.sketch[0] for each in digests if each.size == 1]
