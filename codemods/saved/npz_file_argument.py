"""Keep `save_npz` and `load_npz` on the same file.

Chainer 3.1 renamed their `filename` to `file`. Since then `save_npz` also hands a `pathlib.Path` to
NumPy, which adds `.npz` to the name.
"""

from __future__ import annotations

import ast

from chainercompat.migration.rules import (
    Applies,
    Call,
    File,
    Files,
    Fix,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="serializers.save_npz(filename='mlp.model', obj=model)",
    after="serializers.save_npz(file='mlp.model', obj=model)",
    applies=Applies.ALWAYS,
)

_SAVE = "chainer.serializers.save_npz"


@rule.calls(_SAVE, "chainer.serializers.load_npz")
def check(call: Call, file: File) -> Results:
    if file.target == 2:
        return
    if "filename" in call and not call.is_positional("filename"):
        yield Fix(call.node, "`filename` is now `file`", call.rename("filename", "file"))
    name = call.get("filename") or call.get("file")
    if name and call.name == _SAVE and file.crosses(3) and _may_be_path(name, file):
        message = "a Path would get `.npz` added to its name"
        yield Fix(call.node, message, Replace(name, call_of(Ref("os.fspath"), name)))


def _may_be_path(node: ast.expr, file: File) -> bool:
    return file.project.ask(_uses_pathlib) and not file.is_a(node, "builtins.str")


def _uses_pathlib(project: Files) -> bool:
    return any(file.references("pathlib.*") for file in project)
