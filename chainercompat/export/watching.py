"""Runs inside the user's script: follows its calls of links, and exports the one to be chosen.

Which that is becomes known only when the script ends, and by then the weights may have changed.
So a call is exported at once if it is the best so far. That is done in a forked process, where the
extra calls of the model cannot disturb the script.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import threading
import traceback
import warnings
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from types import MethodType
from typing import Any

import chainer

from chainercompat.export import ExportError, handover
from chainercompat.export.calls import Call
from chainercompat.export.choosing import Candidate, Mode, Names, keep_better, listing, only_choice
from chainercompat.export.handover import Exported
from chainercompat.export.intercepting import FORWARD_METHODS, intercept_links
from chainercompat.export.tracing import is_training, unwrapped, users_line
from chainercompat.export.trees import arrays_in, tensors_in


@dataclass
class _Frame:
    """A running call of a link's method."""

    link: Any
    name: str
    #: False for a method such as `predict` or `fit`, until it is seen to return Variables.
    is_forward: bool
    is_training: bool = False
    has_applied_function: bool = False
    inner: dict[str, Candidate] = field(default_factory=dict)


class _Stack(threading.local):
    def __init__(self) -> None:
        self.frames: list[_Frame] = []


class _ModeHook(chainer.FunctionHook):
    name = "chainercompat.export"

    def __init__(self, frames: list[_Frame]) -> None:
        self._frames = frames

    def forward_preprocess(self, function: Any, inputs: Any) -> None:
        self._frames[-1].has_applied_function = True
        self._frames[-1].is_training |= is_training(unwrapped(function))

    def backward_preprocess(self, function: Any, inputs: Any, gradients: Any) -> None:
        self._frames[-1].is_training = True


class Watcher:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._wanted: str | None = handover.load(folder / handover.LINK_FILE)
        self._process: int | None = os.getpid()
        self._stack = _Stack()
        self._names = Names()
        self._forward_methods: set[str] = set()
        self._outermost: dict[str, Candidate] = {}
        self._named: Candidate | None = None
        self._last_training_call: Call | None = None
        self._exported: Candidate | None = None
        self._last_call_like_exported: Call | None = None

    def start(self) -> None:
        intercept_links(self._intercept)
        atexit.register(self._finish)

    def _intercept(
        self, attribute: str, method: MethodType, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        if os.getpid() != self._process:
            return method(*args, **kwargs)
        frames, link = self._stack.frames, method.__self__
        is_forward = attribute in FORWARD_METHODS
        name = self._names.of(link) + ("" if is_forward else f".{attribute}")
        if frames and frames[-1].name == name:  # As when `__call__` calls `forward`.
            return method(*args, **kwargs)

        call = Call(method, args, kwargs) if self._may_export(name) else None
        frame = _Frame(link, name, is_forward or name in self._forward_methods)
        with contextlib.nullcontext() if frames else _ModeHook(frames):
            frames.append(frame)
            try:
                result = method(*args, **kwargs)
            finally:
                frames.pop()
        self._returned(frame, call, result)
        return result

    def _may_export(self, name: str) -> bool:
        if self._wanted:
            known = self._named
            is_eligible = name == self._wanted
        else:
            known = self._outermost.get(name)
            is_eligible = not any(frame.is_forward for frame in self._stack.frames)
        return is_eligible and not (known and known.mode is Mode.WITHOUT_BACKPROP)

    def _returned(self, frame: _Frame, call: Call | None, result: Any) -> None:
        frames = self._stack.frames
        if frames:
            frames[-1].is_training |= frame.is_training
            frames[-1].has_applied_function |= frame.has_applied_function
        siblings = frames[-1].inner if frames else self._outermost
        variables = [y for _, y in tensors_in(result, "") if isinstance(y, chainer.Variable)]
        if frame.has_applied_function and variables:
            self._forward_methods.add(frame.name)
        elif not frame.is_forward and frame.name != self._wanted:
            for candidate in frame.inner.values():
                keep_better(siblings, candidate)
            return

        if frame.is_training:
            mode = Mode.TRAINING
        elif any(y.creator_node for y in variables):
            mode = Mode.WITH_BACKPROP
        else:
            mode = Mode.WITHOUT_BACKPROP
        # Layers such as Linear are too many to list.
        chains = [name for name, inner in frame.inner.items() if inner.has_inner_links]
        candidate = Candidate(frame.name, mode, users_line(), bool(frame.inner), chains)
        if call and self._wanted:
            self._consider_named(candidate, call, result)
        elif call and mode is not Mode.TRAINING and self._is_best_so_far(candidate):
            self._export(candidate, frame.link, call, result)
        if call and self._exported and candidate.is_like(self._exported):
            self._last_call_like_exported = call
        keep_better(siblings, candidate)

    def _is_best_so_far(self, candidate: Candidate) -> bool:
        groups = (self._outermost, *(frame.inner for frame in self._stack.frames))
        return all(candidate.mode > each.mode for group in groups for each in group.values())

    def _consider_named(self, candidate: Candidate, call: Call, result: Any) -> None:
        if candidate.mode is Mode.TRAINING:
            self._last_training_call = call
        if self._named is None or candidate.mode > self._named.mode:
            self._named = candidate
            if candidate.mode is not Mode.TRAINING:
                self._export(candidate, call.links["/"], call, result)

    def _export(self, candidate: Candidate, link: Any, call: Call, result: Any) -> None:
        self._exported = candidate
        candidate.link, candidate.checksum = link, _checksum(link)
        source = f"{candidate.name}, as called at {candidate.place}"
        path = self._folder / f"export-{threading.get_ident()}"
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # About the threads of BLAS.
            child = os.fork()
        if child == 0:
            try:
                chainer.get_function_hooks().pop(_ModeHook.name, None)
                handover.save(path, _outcome_of(call, result, source))
            finally:
                os._exit(0)
        with contextlib.suppress(ChildProcessError):  # The script may reap its children itself.
            os.waitpid(child, 0)
        if path.exists():
            candidate.outcome = handover.load(path)
            path.unlink()
        else:
            candidate.outcome = ExportError(f"the process died that was exporting {source}")

    def _finish(self) -> None:
        if os.getpid() != self._process:
            return
        self._process = None
        outcome: Exported | ExportError
        try:
            outcome = self._chosen_outcome()
        except ExportError as error:
            outcome = error
        handover.save(self._folder / handover.OUTCOME_FILE, outcome)

    def _chosen_outcome(self) -> Exported | ExportError:
        outermost = list(self._outermost.values())
        if self._wanted and outermost and not self._named:
            raise ExportError(
                f"the script called no link named {self._wanted}. It called:{listing(outermost)}"
            )
        chosen = self._named or only_choice(outermost)
        if chosen.outcome is None:
            if self._last_training_call is None:
                raise ExportError(f"name the link with --link:{listing(outermost)}")
            return _final_outcome(chosen, self._last_training_call)
        others = [each.name for each in outermost if each.name != chosen.name]
        choices = [] if self._wanted else [*dict.fromkeys([*chosen.inner_chains, *others])]
        hint = f"--link can also choose {', '.join(choices)}."
        if isinstance(chosen.outcome, ExportError):
            return ExportError(f"{chosen.outcome}\n{hint}") if choices else chosen.outcome
        exported = chosen.outcome
        if _checksum(chosen.link) != chosen.checksum:
            exported.report.notes.append(
                "Warning: the script changed the weights after that call. For the final ones, "
                "export from a script that loads them."
            )
            exported = self._after_training(chosen) or exported
        if choices:
            exported.report.notes.append(hint)
        return exported

    def _after_training(self, chosen: Candidate) -> Exported | None:
        """Without dropout or batch statistics, a training step passes for a prediction."""
        if chosen.mode is not Mode.WITH_BACKPROP or self._last_call_like_exported is None:
            return None
        outcome = _final_outcome(chosen, self._last_call_like_exported)
        return outcome if isinstance(outcome, Exported) else None


def _final_outcome(chosen: Candidate, last_call: Call) -> Exported | ExportError:
    source = f"{chosen.name}, in test mode and with its final weights"
    with chainer.using_config("train", False):
        return _outcome_of(last_call.with_current_links(), None, source)


def _outcome_of(call: Call, result: Any, source: str) -> Exported | ExportError:
    try:
        from chainercompat.export.exporting import export_call

        # The script's own output should not show the extra calls.
        with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
            return Exported(*export_call(call, arrays_in(result, "output")), source)
    except ExportError as error:
        return ExportError(f"cannot export {source}: {error}")
    except Exception:
        return ExportError(f"cannot export {source}:\n{traceback.format_exc()}")


def _checksum(link: Any) -> int:
    checksum = 0
    for parameter in link.params(include_uninit=False):
        checksum = zlib.crc32(chainer.cuda.to_cpu(parameter.array).tobytes(), checksum)
    return checksum
