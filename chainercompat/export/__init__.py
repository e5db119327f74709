"""Exports a link to ONNX through Chainer's own `onnx_chainer`, and checks the file's numbers."""

from __future__ import annotations

import importlib.util

from chainercompat.errors import ToolError


class ExportError(ToolError):
    """The model cannot be exported with the right numbers. No file has been written."""


def require_packages() -> None:
    missing = [name for name in ("onnx", "onnxruntime") if not importlib.util.find_spec(name)]
    if missing:
        raise ExportError(
            f"exporting needs {' and '.join(missing)}: pip install 'chainercompat[export]'"
        )
    if not importlib.util.find_spec("onnx_chainer"):
        raise ExportError("exporting needs Chainer 7 here; `chainercompat install` brings 7.8.1")
