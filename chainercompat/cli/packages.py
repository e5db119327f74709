"""The options of the commands that build environments."""

import argparse
from pathlib import Path


def add_package_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--with",
        dest="packages",
        action="append",
        default=[],
        metavar="PACKAGE",
        help="also install this in every environment",
    )
    parser.add_argument(
        "-r",
        "--requirements",
        action="append",
        type=Path,
        default=[],
        metavar="FILE",
        help="also install the requirements in this file, except for Chainer itself",
    )
