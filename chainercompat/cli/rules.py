"""`chainercompat rules`."""

from __future__ import annotations

import argparse
import itertools
import sys
import textwrap
from collections.abc import Iterator, Sequence

from chainercompat.cli.terminal import print_styled
from chainercompat.migration.engine.registry import Rule, rules
from chainercompat.migration.output.text_report import Line
from chainercompat.migration.project.settings import rules_named


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a rule to explain, or a topic")


def run(options: argparse.Namespace) -> int:
    known = rules()
    if options.name in known:
        print_styled(_explanation(known[options.name]), sys.stdout)
    else:
        names = rules_named([options.name]) if options.name else known
        print_styled(_listing([known[name] for name in names]), sys.stdout)
    return 0


def _listing(chosen: Sequence[Rule]) -> Iterator[Line]:
    width = max(len(rule.name) for rule in chosen)
    ordered = sorted(chosen, key=lambda rule: (rule.topic, rule.name))
    for topic, group in itertools.groupby(ordered, key=lambda rule: rule.topic):
        yield [(topic, "bold")]
        for rule in group:
            yield [(f"  {rule.name:{width}}  ", "cyan"), (rule.summary, "")]
        yield []
    yield [("`chainercompat rules NAME` explains a rule, with a before and after.", "")]


def _explanation(rule: Rule) -> Iterator[Line]:
    yield [(f"{rule.name}: ", "bold cyan"), (rule.summary, "bold")]
    for line in f"\n{rule.explanation}".splitlines():
        yield [(line, "")]
    for heading, code, colour in (("Before:", rule.before, "red"), ("After:", rule.after, "green")):
        if code:
            yield from ([], [(heading, "bold")])
        for line in textwrap.indent(code, "    ").splitlines():
            yield [(line, colour)]
