"""`chainercompat export`"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from chainercompat.cli.terminal import print_styled
from chainercompat.export import ExportError, handover, require_packages
from chainercompat.export.writing import require_writable, write
from chainercompat.runner import EXPORT_VARIABLE


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s MODEL.onnx [--link NAME] [--cpu] (script.py | -m module) [arguments ...]"
    )
    _add_options(parser)
    parser.add_argument("file", type=Path, metavar="MODEL.onnx", help="the file to write")
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--link", metavar="NAME", help="the link to export, if the script calls several"
    )
    parser.add_argument("--cpu", action="store_true", help="run GPU code on NumPy")
    parser.add_argument("-m", dest="module", action="store_true", help="run a module")


def run(options: argparse.Namespace) -> int:
    # argparse leaves the options that follow the file's name in the remainder.
    parser = argparse.ArgumentParser(prog="chainercompat export MODEL.onnx")
    _add_options(parser)
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="script.py ...")
    parser.parse_args(options.command, options)
    if options.file.suffix.lower() != ".onnx":  # It may be the script, which must not be replaced.
        raise ExportError(f"name the file to write first, ending in .onnx; got {options.file}")
    require_writable(options.file)
    require_packages()

    exported = _run_script(options)
    write(options.file, exported.content)
    lines = [f"Wrote {options.file}: {exported.source}.", *exported.report.lines(str(options.file))]
    print_styled(([(line, "")] for line in lines), sys.stdout)
    return 0


def _run_script(options: argparse.Namespace) -> handover.Exported:
    flags = [flag for flag, is_set in (("--cpu", options.cpu), ("-m", options.module)) if is_set]
    command = [sys.executable, "-m", "chainercompat", "run", *flags, *options.command]
    with tempfile.TemporaryDirectory(prefix="chainercompat-export-") as folder:
        handover.save(Path(folder, handover.LINK_FILE), options.link)
        status = subprocess.run(command, env={**os.environ, EXPORT_VARIABLE: folder}).returncode
        path = Path(folder, handover.OUTCOME_FILE)
        if status:
            raise ExportError(f"the script ended with status {status}, so nothing was written")
        if not path.exists():
            raise ExportError("the script left Python abruptly, so nothing was written")
        outcome = handover.load(path)
    if isinstance(outcome, ExportError):
        raise outcome
    return outcome
