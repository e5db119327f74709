"""`chainercompat verify`"""

from __future__ import annotations

import argparse
import gc
import signal
import sys
from dataclasses import fields
from pathlib import Path

from chainercompat.cli.packages import add_package_options
from chainercompat.cli.terminal import print_styled, show_progress
from chainercompat.errors import ToolError, explain
from chainercompat.migration.project.settings import CHOICES
from chainercompat.verify import page, report
from chainercompat.verify.isolation import METHODS
from chainercompat.verify.verification import Request, verify


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s SRC [options] -- python train.py ..."
    parser.add_argument("source", type=Path, metavar="SRC", help="the folder of the project")
    parser.add_argument(
        "--against",
        type=Path,
        metavar="DIR",
        help="check your own port in DIR, instead of the migration",
    )
    parser.add_argument(
        "--from",
        dest="from_chainer",
        type=int,
        choices=CHOICES["from"],
        metavar="N",
        help="the Chainer, 1 to 7, that the original was written for (default: detect it)",
    )
    parser.add_argument(
        "--from-python",
        type=int,
        choices=CHOICES["from-python"],
        help="the Python that the original was written for (default: detect it)",
    )
    parser.add_argument(
        "--cpu", action="store_true", help="run GPU code on NumPy, in both programs"
    )
    parser.add_argument("--steps", type=int, metavar="N", help="stop after N optimizer updates")
    parser.add_argument(
        "--timeout", type=float, metavar="SECONDS", help="give up on a run that takes longer"
    )
    add_package_options(parser)
    parser.add_argument(
        "--share",
        dest="shared",
        action="append",
        type=Path,
        default=[],
        metavar="PATH",
        help="let both programs read and change your real files under PATH",
    )
    parser.add_argument(
        "--isolation",
        choices=METHODS,
        help="how your files are kept safe (default: an overlay if the system has one)",
    )
    parser.add_argument(
        "--report", type=Path, metavar="FILE.html", help="also write the result as a web page"
    )
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="the report's format"
    )
    parser.add_argument(
        "command",
        nargs="+",
        metavar="COMMAND",
        help="the command that starts the program; it runs in SRC",
    )


def run(options: argparse.Namespace) -> int:
    if sys.platform == "win32":
        raise ToolError("verify needs Linux or macOS; on Windows, use WSL")
    for name in ("steps", "timeout"):
        if (limit := getattr(options, name)) is not None and not limit > 0:
            raise ToolError(f"--{name} must be greater than 0")
    if options.report and (options.report.is_dir() or not options.report.parent.is_dir()):
        raise ToolError(f"cannot write the report to {options.report}: name a file in a folder")
    # Being terminated must end both sides too.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    options.stdin = 0 if sys.stdin and not sys.stdin.isatty() else None
    request = Request(**{field.name: getattr(options, field.name) for field in fields(Request)})
    # As in `migrate`, the syntax trees live to the end, so frequent collections only cost time.
    gc.set_threshold(100_000)
    try:
        verdict = verify(request, show_progress)
        gc.freeze()
        if options.format == "json":
            print(report.as_json(verdict))
        else:
            print_styled(report.text_lines(verdict), sys.stdout)
            print_styled(([(note, "dim")] for note in report.notes(verdict)), sys.stderr)
        if options.report:
            html = page.render(verdict, options.command)
            options.report.write_text(html, encoding="utf-8", errors="replace")
    except OSError as error:
        raise ToolError(explain(error)) from error
    return verdict.exit_status
