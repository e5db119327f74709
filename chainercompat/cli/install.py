"""`chainercompat install`"""

from __future__ import annotations

import argparse
import sys

from chainercompat.cli.doctor import report
from chainercompat.cli.terminal import show_progress
from chainercompat.environments import releases
from chainercompat.environments.health import examine
from chainercompat.environments.installing import Change, install, left_unmet


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--chainer",
        default=releases.LATEST,
        metavar="VERSION",
        help="a release, or a major version for its last release (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> int:
    release = releases.resolve(options.chainer)
    show_progress(f"Installing Chainer {release} into {sys.prefix}")
    changes = install(release)
    for change in changes:
        print(_describe(change, release))
        for need in left_unmet(change):
            print(f"    warning: {need}")
    if not changes:
        print(f"Chainer {release} is already installed")
    checks = examine()
    if any(check.cure and check.cure.startswith("chainercompat install") for check in checks):
        print("It does not work, so Chainer and NumPy are reinstalled")
        install(release, afresh=True)
        checks = examine()
    print()
    return report(checks)


def _describe(change: Change, release: str) -> str:
    if change.old is None:
        return f"Installed {change.package} {change.new}"
    versions = f"{change.package} {change.old} -> {change.new}"
    if not change.is_downgrade:
        return f"Upgraded {versions}"
    reason = "as asked" if change.package == "chainer" else f"as Chainer {release} needs"
    return f"Downgraded {versions}, {reason}"
