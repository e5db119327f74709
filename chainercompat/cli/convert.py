"""`chainercompat convert`: a file that v1 saved becomes one that stock Chainer loads."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from chainercompat.errors import ToolError, explain

_OTHER_FORMATS = {
    ".caffemodel": "a Caffe model",
    ".json": "JSON",
    ".npy": "one array",
    ".onnx": "an ONNX model",
    ".pb": "a TensorFlow graph",
    ".safetensors": "a safetensors file",
    **dict.fromkeys((".pickle", ".pkl"), "a pickle"),
    **dict.fromkeys((".pt", ".pth"), "a PyTorch model"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", type=Path, help="a pickle, npz, HDF5 or snapshot")
    parser.add_argument(
        "new",
        metavar="NEW",
        type=Path,
        help="the file to write; the suffix .npz or .h5 chooses its format",
    )
    parser.add_argument(
        "--model",
        metavar="FILE",
        type=Path,
        help="the saved model, when OLD is an optimizer without state such as SGD",
    )


def run(options: argparse.Namespace) -> int:
    old, new, model = options.old, options.new, options.model
    try:
        from chainercompat.saved.conversion import convert

        _check_destination(new, old, model)
        kind, count, warnings = convert(old, new, model)
    except ModuleNotFoundError as error:
        raise ToolError(f"converting {old} needs {error.name}: pip install {error.name}") from error
    except OSError as error:
        raise ToolError(f"cannot convert: {explain(error)}") from error
    except (TypeError, ValueError) as error:
        raise ToolError(f"cannot convert: {error}") from error
    print(f"Wrote {count} arrays to {new}. Load it with chainer.serializers.load_{kind}.")
    for warning in warnings:
        advice = f"chainercompat.load_{kind} resumes exactly"
        print(f"chainercompat: warning: {warning}; {advice}", file=sys.stderr)
    return 0


def _check_destination(new: Path, *inputs: Path | None) -> None:
    if new.is_dir():
        raise ToolError(f"{new} is a folder: name the file to write")
    if new.suffix.lower() in _OTHER_FORMATS:
        raise ToolError(
            f"{new} would not be {_OTHER_FORMATS[new.suffix.lower()]}: "
            "convert writes only npz and HDF5, so name it .npz or .h5"
        )
    if new.exists() and any(new.samefile(given) for given in inputs if given):
        raise ToolError(f"{new} is an input, and is never overwritten: choose another name")
    if not new.parent.is_dir():
        raise ToolError(f"there is no folder {new.parent}")
    if not os.access(new.parent, os.W_OK):
        raise ToolError(f"the folder {new.parent} is read-only")
