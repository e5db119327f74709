"""Tells code written for Chainer v1 from later code, where the same line means something else."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from chainercompat.migration import api
from chainercompat.migration.model import Detected
from chainercompat.migration.project.pins import Pin
from chainercompat.migration.rules import Call, File, Files

LATER = 2  # Later versions are not told apart.

_V1_KEYWORDS = frozenset({"volatile", "wscale", "bias", "train", "test", "use_cudnn"})
_V1_METHODS = ("zero_grads", "clip_grads", "weight_decay", "compute_grads_norm")


def detect(files: Files, root: Path, recorded: Mapping[Path, Detected]) -> dict[Path, Detected]:
    """The record decides; else the file's evidence; else the project's pins; else most files."""
    own = {f.module.path: recorded.get(f.module.path) or _evidence(f, root) for f in files}
    fallback = _of_project([found for found in own.values() if found], files.pins, root)
    return {path: found or fallback for path, found in own.items()}


def _of_project(evidence: list[Detected], pins: list[Pin], root: Path) -> Detected:
    votes = Counter(found.version == 1 for found in evidence)
    is_v1 = votes[True] >= votes[False]
    # A pin may have been raised after the code was migrated in part, or never been true.
    for pin in pins:
        if pin.major and (not evidence or votes[pin.major == 1]):
            return Detected(pin.major, f"{pin.text} in {pin.path.relative_to(root)}")
    examples = (found for found in evidence if (found.version == 1) == is_v1)
    return next(examples, Detected(1, "nothing shows a later version"))


def _evidence(file: File, root: Path) -> Detected | None:
    for version, find in ((1, _v1_trait), (LATER, _later_trait)):
        if trait := find(file):
            path = file.module.path
            shown = path.relative_to(root) if path.is_relative_to(root) else path.name
            return Detected(version, f"{trait} in {shown}")
    return None


def _v1_trait(file: File) -> str | None:
    # Code that asks which Chainer it runs on keeps its v1 calls for v1 alone.
    if file.references("chainer.__version__") and _later_trait(file):
        return None
    for call in file.calls("chainer.*"):
        if call.is_certain and (keyword := _removed_keyword(call)):
            return f"`{keyword}=`"
        if call.is_certain and call.name.endswith(_V1_METHODS):
            return f"`{call.name.rpartition('.')[2]}()`"
    if any(file.is_variable(node.value) for node in file.attributes("volatile")):
        return "`.volatile`"
    for node in file.references("chainer.*", f"{api.SHIM_PACKAGE}.*"):
        name = file.name_of(node) or ""
        is_gone = api.release(1).member(name) and not api.release(2).resolve(name)
        is_link_in_f = isinstance(node, ast.Attribute) and (
            name.startswith("chainer.links.") and file.name_of(node.value) == "chainer.functions"
        )
        if is_gone or is_link_in_f or name.startswith(api.SHIM_PACKAGE):
            return f"`{ast.unparse(node)}`"
    return None


def _removed_keyword(call: Call) -> str | None:
    """A positional argument shows nothing: its slot has another meaning in later code."""
    for name in (keyword.arg for keyword in call.node.keywords):
        if name in _V1_KEYWORDS and call.signature and name in call.signature.keywords:
            later = api.release(2).signature(api.release(2).resolve(call.name) or call.name)
            if later is None or name not in later.keywords:
                return name
    return None


def _later_trait(file: File) -> str | None:
    if any(file.may_be_a(node.value, "chainer.Link") for node in file.attributes("init_scope")):
        return "`init_scope`"
    if any(file.is_variable(node.value) for node in file.attributes("array")):
        return "`.array`"
    for node in file.references("chainer.*"):
        name = file.name_of(node) or ""
        if api.release(7).member(name) and not api.release(1).resolve(name):
            return f"`{ast.unparse(node)}`"
    return None
