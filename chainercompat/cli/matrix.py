"""`chainercompat matrix`"""

from __future__ import annotations

import argparse
import os
import signal
import tempfile
from pathlib import Path

from chainercompat.cli.packages import add_package_options
from chainercompat.cli.terminal import show_progress
from chainercompat.environments import Spec, releases
from chainercompat.environments.matrix import Cell, Matrix, Status
from chainercompat.environments.matrix_report import FORMATS
from chainercompat.errors import ToolError, explain


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND ..."
    parser.add_argument(
        "--chainer",
        action="extend",
        type=_comma_separated,
        metavar="V,..",
        help=f"Chainer versions (default: {','.join(releases.RELEASES)})",
    )
    parser.add_argument(
        "--python",
        action="extend",
        type=_comma_separated,
        metavar="V,..",
        help="Python versions or paths (default: the newest installed for 7.8.1, else 3.9)",
    )
    add_package_options(parser)
    parser.add_argument("--format", choices=FORMATS, default="text", help="the report's format")
    parser.add_argument(
        "-j",
        "--jobs",
        type=int,
        default=os.cpu_count() or 1,
        metavar="N",
        help="how many runs at once; they share the working directory (default: %(default)s)",
    )
    parser.add_argument(
        "--logs",
        type=Path,
        metavar="DIR",
        help="where to keep the logs (default: a temporary folder)",
    )
    parser.add_argument("--rebuild", action="store_true", help="make the environments anew")
    parser.add_argument(
        "command", nargs="+", metavar="COMMAND", help="the command; it runs without a shell"
    )


def run(options: argparse.Namespace) -> int:
    if options.jobs < 1:
        raise ToolError("--jobs must be at least 1")
    specs = [
        Spec(release, python, tuple(options.packages), tuple(options.requirements))
        for release in dict.fromkeys(map(releases.resolve, options.chainer or releases.RELEASES))
        for python in dict.fromkeys(options.python or [None])
    ]
    # Being terminated must end the cells too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    show_progress(f"Running {len(specs)} cell(s); the first run builds their environments")
    try:
        logs = options.logs or Path(tempfile.mkdtemp(prefix="chainercompat-"))
        logs.mkdir(parents=True, exist_ok=True)
        matrix = Matrix(options.command, logs, rebuild=options.rebuild)
        cells = matrix.run(specs, options.jobs, _announce)
    except OSError as error:
        advice = "name another folder in --logs"
        raise ToolError(f"cannot keep the logs: {explain(error)}; {advice}") from error
    print(FORMATS[options.format](cells))
    if errors := dict.fromkeys(cell.message for cell in cells if cell.status is Status.ERROR):
        raise ToolError("\n".join(errors))
    return int(any(cell.status is Status.FAILED for cell in cells))


def _comma_separated(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def _announce(cell: Cell) -> None:
    show_progress(f"{cell.name}: {cell.status.value}")
