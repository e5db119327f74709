"""`chainercompat doctor`"""

from __future__ import annotations

import argparse

from chainercompat.environments.health import Check, examine


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def run(options: argparse.Namespace) -> int:
    return report(examine())


def report(checks: list[Check]) -> int:
    for check in checks:
        print(f"{'FAULT' if check.cure else 'ok':7}{check.subject:10}{check.detail}")
    cures = dict.fromkeys(check.cure for check in checks if check.cure)
    print("\nChainer does not work here. Run:" if cures else "\nChainer works here.")
    for cure in cures:
        print(f"    {cure}")
    return 1 if cures else 0
