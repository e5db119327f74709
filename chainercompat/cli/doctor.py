"""`chainercompat doctor`"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from chainercompat.cli.terminal import print_styled
from chainercompat.environments.health import Check, examine


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--project",
        metavar="DIR",
        help="also check that this project's libraries are installed and have the names it uses",
    )


def run(options: argparse.Namespace) -> int:
    if options.project is None:
        return report(examine())
    from chainercompat.environments.dependencies import find_dependencies
    from chainercompat.environments.project_health import examine_libraries, examine_names

    project = find_dependencies(Path(options.project))
    libraries = examine_libraries(project, options.project)
    return report(examine(), [*libraries, *examine_names(project, options.project)])


def _mark(check: Check) -> str:
    if check.cure:
        return "FAULT"
    return "WARN" if check.is_warning else "ok"


def report(chainer: Sequence[Check], project: Sequence[Check] = ()) -> int:
    checks = [*chainer, *project]
    rows = [f"{_mark(it):7}{it.subject:10}{it.detail}" for it in checks]
    cures = dict.fromkeys(check.cure for check in checks if check.cure)
    if any(check.cure for check in chainer):
        verdict = "Chainer does not work here. Run:"
    elif cures:
        verdict = "Chainer works here, but the project lacks something. Run:"
    else:
        verdict = "Chainer works here."
    lines = [*rows, "", verdict, *(f"    {cure}" for cure in cures)]
    print_styled(([(line, "")] for line in lines), sys.stdout)
    return 1 if cures else 0
