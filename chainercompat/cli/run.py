"""`chainercompat run`"""

from __future__ import annotations

import argparse
import os
from typing import NoReturn

from chainercompat.errors import ToolError
from chainercompat.runner.starting import become_python


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--cpu] (script.py | -m module) [arguments ...]"
    parser.add_argument("--cpu", action="store_true", help="run GPU code on NumPy")
    parser.add_argument("-m", dest="module", action="store_true", help="run a module")
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)


def run(options: argparse.Namespace) -> NoReturn:
    command = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not command:
        raise ToolError("name a script to run, or a module after -m")
    if not options.module and not os.path.exists(command[0]):
        raise ToolError(f"cannot run {command[0]}: no such file")
    if not options.module and command[0].endswith(".ipynb"):
        raise ToolError(f"cannot run {command[0]}: `chainercompat migrate` converts notebooks")
    become_python(command, module=options.module, cpu=options.cpu)
