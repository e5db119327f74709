"""`chainercompat.export_onnx`"""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from chainercompat.export import ExportError, require_packages
from chainercompat.export.report import Report
from chainercompat.export.writing import require_writable, write


def export_onnx(link: Callable[..., Any], inputs: Any, file: str | os.PathLike[str]) -> Report:
    """Writes `link` in test mode to `file`, once onnxruntime has reproduced its numbers.

    `inputs` is an array or a Variable, a tuple or list of arguments, or a dict of keyword
    arguments. `link` may also be a method of a link, or a function that calls links.
    """
    require_packages()
    import chainer

    from chainercompat.export.calls import Call
    from chainercompat.export.exporting import export_call

    if not callable(link):
        raise ExportError(f"a {type(link).__name__} cannot be called: pass a link")
    require_writable(Path(file))
    if isinstance(inputs, dict):
        call = Call(link, (), inputs)
    else:
        call = Call(link, tuple(inputs) if isinstance(inputs, (tuple, list)) else (inputs,), {})
    with chainer.using_config("train", False):
        content, report = export_call(call)
    write(Path(file), content)
    return report
