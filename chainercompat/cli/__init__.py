"""The `chainercompat` command. Each subcommand is a module with `configure` and `run`."""

from __future__ import annotations

import argparse
import importlib
import sys
from collections.abc import Sequence

from chainercompat import __version__
from chainercompat.errors import ToolError

COMMANDS = {
    "migrate": "rewrite old Chainer code so that it runs today and prints the same numbers",
    "rules": "list the migration rules, or explain one",
    "verify": "compare a program on its own Chainer release with its migrated copy",
    "run": "run an old Chainer script without changing its files",
    "convert": "turn a file saved by Chainer 1 into one that Chainer 7 loads",
    "export": "write the model that a script uses to ONNX, with its numbers checked",
    "install": "install Chainer, and a project's libraries, into this environment",
    "doctor": "say whether Chainer works here, and how to cure it",
    "matrix": "run a command under several Chainer versions",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="chainercompat",
        description="Make projects written for Chainer 1 to 7 run today "
        "and print the same numbers.",
        epilog="In a project's folder, run `migrate .`, then `install --project .`, "
        "then `verify . -- python train.py`. Each command has its own --help.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = parser.add_subparsers(dest="subcommand", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        # Only the chosen command is imported, to start quickly.
        if arguments[:1] == [name]:
            command = importlib.import_module(f"{__name__}.{name}")
            command.configure(subparser)
    options = parser.parse_args(arguments)
    try:
        return int(command.run(options))
    except ToolError as error:
        print(f"chainercompat: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("chainercompat: interrupted", file=sys.stderr)
        return 130
