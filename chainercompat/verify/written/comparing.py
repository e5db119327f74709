"""Judges each pair of written files."""

from __future__ import annotations

import filecmp
import functools
import json
import math
import re
from dataclasses import replace

from chainercompat.environments import Environment, Spec, ensure
from chainercompat.environments.processes import call
from chainercompat.environments.releases import LATEST
from chainercompat.verify.differences import ABSENT, TOO_SMALL, Difference, Tally
from chainercompat.verify.events import Recording
from chainercompat.verify.output_lines import time_word_in
from chainercompat.verify.printed import Excuse, Output, Slot, compare_outputs
from chainercompat.verify.probe import SETTINGS_VARIABLE
from chainercompat.verify.sides import Side
from chainercompat.verify.written.entries import Entry
from chainercompat.verify.written.formats import Format
from chainercompat.verify.written.pairing import Written, pairs, results_of
from chainercompat.verify.written.tables import as_printed

_READER = "chainercompat.verify.written.reader"
_PACKAGES = {Format.NUMPY: "numpy", Format.HDF5: "h5py", Format.PICTURE: "pillow"}
# How Chainer's triggers, extensions and optimizers count differs between releases. What they do
# is compared.
_BOOKKEEPING = re.compile(
    r"(?:^|/)(?:extension_triggers|stop_trigger|extensions)/(?!.*_log$)"
    r"|(?:^|optimizer:[^/]*/)epoch$"
)
# Beyond this many bytes, a text that is the same on both sides is not searched for numbers.
_LARGE_TEXT = 2**20


def _is_only_opened(file: Written) -> bool:
    """Before h5py 3, a file was opened for appending unless a mode was given."""
    was_there = file.path != file.stored and file.path.is_file()
    return file.format is Format.HDF5 and was_there and filecmp.cmp(file.path, file.stored, False)


class FileComparison:
    def __init__(
        self,
        recordings: tuple[Recording, Recording],
        sides: tuple[Side, Side],
        tally: Tally,
        excused: Excuse,
    ) -> None:
        self._recordings = recordings
        self._sides = sides
        self._tally = tally
        self._excused = excused

    def run(self, environment: Environment) -> None:
        """`environment` reads the arrays and the pictures, if it has the packages for that."""
        if not any(recording.written for recording in self._recordings):
            return
        noted = [list(each.events("plot", "serialized")) for each in self._recordings]
        plots = [{event.subject for event in each if event.kind == "plot"} for each in noted]
        self._serialized = {it.subject for each in noted for it in each if it.kind == "serialized"}
        to_read = []
        for ours, theirs in pairs(*map(results_of, self._recordings, self._sides)):
            if ours and theirs and ours.path.name != theirs.path.name and not ours.is_temporary:
                self._tally.not_compared[f"the name of {ours.name}"] = "it differs"
            if ours and ours.digest in plots[0] and (not theirs or theirs.digest in plots[1]):
                self._tally.not_compared[ours.name] = "a plot"
            elif not (ours and theirs):
                self._lone(ours, theirs)
            elif ours.digest == theirs.digest and not self._is_small_text(ours):
                self._tally.files += 1
                self._tally.agree("written", ours.format in (*_PACKAGES, Format.TEXT), 0.0)
            elif ours.format not in (*_PACKAGES, Format.TEXT):
                self._tally.not_compared[ours.name] = ours.format.value
            elif ours.format is not theirs.format:
                self._differ(ours.name, ours.format.value, theirs.format.value)
            elif ours.format is Format.TEXT:
                self._compare_text_files(ours, theirs)
            else:
                to_read.append((ours, theirs))
        for (ours, _), entries in zip(to_read, self._read(to_read, environment)):
            self._judge(ours, entries)

    @functools.cached_property
    def _has_workers(self) -> bool:
        """They append to a file in the order in which they happen to finish."""
        return any(each.facts["is_worker"] for each in self._recordings[0].events("thread"))

    def _is_small_text(self, file: Written) -> bool:
        return file.format is Format.TEXT and file.stored.stat().st_size <= _LARGE_TEXT

    def _lone(self, ours: Written | None, theirs: Written | None) -> None:
        if theirs and not theirs.is_temporary:
            self._tally.not_compared[theirs.name] = "the original does not write it"
        elif ours and _is_only_opened(ours):
            self._tally.not_compared[ours.name] = "it is opened for writing, and stays as it was"
        elif ours and not ours.is_temporary and ours.stored.stat().st_size:
            self._differ(ours.name, "written", "not written")

    def _text(self, file: Written) -> bytes:
        data = file.stored.read_bytes()
        # `--steps` ends a program with some of its lines still in a buffer.
        return data[: data.rfind(b"\n") + 1] if self._is_cut_short(data) else data

    def _is_cut_short(self, data: bytes) -> bool:
        return (
            self._recordings[0].stopped and len(data) >= 4096 and not data.endswith((b"\n", b"]"))
        )

    def _compare_text_files(self, ours: Written, theirs: Written) -> None:
        texts = self._text(ours), self._text(theirs)
        # Programs keep these with their results, and they describe the side, not what it computed.
        if any(text.startswith(b"diff --git ") for text in texts):
            self._tally.not_compared[ours.name] = "a patch"
        elif SETTINGS_VARIABLE.encode() in texts[0]:
            self._tally.not_compared[ours.name] = "it lists the environment variables"
        else:
            self._tally.files += 1
            self._compare_texts(ours.name, ours.pattern, *texts)

    def _compare_texts(self, name: str, pattern: str, *texts: bytes) -> None:
        printed = [as_printed(side.without_source(text)) for side, text in zip(self._sides, texts)]
        if self._recordings[0].stopped:
            count = min(len(text.splitlines()) for text in printed)
            printed = [b"\n".join(text.splitlines()[:count]) for text in printed]
        readers = [
            functools.partial(Output, text, pattern, recording=recording)
            for text, recording in zip(printed, self._recordings)
        ]
        ours, theirs = (read() for read in readers)
        if self._has_workers and not _are_alike(ours, theirs):
            in_any_order = [read(in_any_order=True) for read in readers]
            if _are_alike(*in_any_order):
                ours, theirs = in_any_order
                self._tally.not_compared[f"the order of the lines in {name}"] = "there are workers"
        for difference in compare_outputs(ours, theirs, self._tally, self._excused, "written"):
            subject = f"{name}, after `{difference.subject}`" if difference.subject else name
            self._tally.differ(replace(difference, subject=subject))
        if ours.words != theirs.words:
            self._tally.not_compared[f"the words in {name}"] = "they differ"

    def _read(
        self, files: list[tuple[Written, Written]], environment: Environment
    ) -> list[list[Entry] | None]:
        if not files:
            return []
        if not {_PACKAGES[ours.format] for ours, _ in files} <= environment.versions().keys():
            environment = ensure(Spec(LATEST, packages=("h5py", "pillow")))
        request = self._recordings[0].folder / "pairs.json"
        rows = [(ours.format, str(ours.stored), str(theirs.stored)) for ours, theirs in files]
        request.write_text(json.dumps(rows))
        answers = call("read the written files", environment.python, "-I", "-m", _READER, request)
        return [each and [Entry(*row) for row in each] for each in json.loads(answers)]

    def _judge(self, file: Written, entries: list[Entry] | None) -> None:
        if entries is None:
            self._tally.not_compared[file.name] = "it cannot be read"
            return
        self._tally.files += any(entry.is_readable for entry in entries)
        for entry in entries:
            name = f"{file.name}, in `{entry.key}`" if entry.key else file.name
            is_chainers = entry.key.rpartition("/")[2] in self._serialized
            if entry.agrees:
                self._tally.agree("written", entry.values, entry.relative)
                if entry.is_too_small and not is_chainers:
                    self._tally.not_compared[name] = TOO_SMALL
            elif is_chainers and _BOOKKEEPING.search(entry.key):
                continue
            elif entry.is_text:
                texts = entry.original.encode(), entry.candidate.encode()
                self._compare_texts(name, f"{file.pattern} {entry.key}", *texts)
            elif not entry.is_readable:
                self._tally.not_compared[name] = "it holds Python objects"
            elif entry.original == ABSENT or (entry.candidate == ABSENT and is_chainers):
                self._tally.not_compared[f"some keys of {file.name}"] = "only one side saves them"
            elif not self._may_be_a_time(file, entry):
                self._differ(name, entry.original, entry.candidate, entry.relative)

    def _may_be_a_time(self, file: Written, entry: Entry) -> bool:
        is_value = file.format is not Format.PICTURE and math.isfinite(entry.relative)
        slot = Slot(file.pattern, entry.key, 0, time_word_in(entry.key))
        return (is_value or bool(slot.time_word)) and self._excused(slot, None)

    def _differ(self, name: str, original: str, candidate: str, relative: float = math.inf) -> None:
        # After all that was computed, since a file is only ever the consequence.
        step = self._tally.steps + 1
        self._tally.differ(
            Difference("written", step, math.inf, name, original, candidate, relative)
        )


def _are_alike(ours: Output, theirs: Output) -> bool:
    found = compare_outputs(ours, theirs, Tally(), lambda slot, _: bool(slot.time_word), "written")
    return not any(found)
