"""Migrates programs in memory, and compares what they print with Chainer 1.24."""

import textwrap
from dataclasses import dataclass
from pathlib import Path

from chainercompat.migration import sources
from chainercompat.migration.engine.analysed_project import Engine
from chainercompat.migration.model import Options, Tier
from chainercompat.migration.rules import Applies
from support import oracle

ROOT = Path("/no/such/project")
# The other files that a rule's example needs.
BESIDE_EXAMPLE = {"relative-imports": {"__init__.py": "from . import main\n", "layers.py": ""}}


@dataclass
class Migrated:
    files: dict
    findings: list
    notes: set

    @property
    def text(self):
        return self.files["main.py"]

    @property
    def manual(self):
        """The rules that reported manual work."""
        return [finding.rule for finding in self.findings if finding.tier is Tier.MANUAL]


def _outcomes(files, options, recorded):
    documents = {
        name: sources.load(ROOT / name, text.encode())
        for name, text in files.items()
        if name.endswith(".py")
    }
    engine = Engine(list(documents.values()), ROOT, options, recorded)
    due = documents if engine.uses_chainer else {}
    return {name: engine.migrate(document) for name, document in due.items()}, engine.eras


def migrate_once(files, **options):
    """The `Outcome` of each file, from a single run."""
    return _outcomes(files, Options(**options), {})[0]


def _once(files, options, recorded):
    outcomes, eras = _outcomes(files, options, recorded)
    migrated = Migrated(dict(files), [], set())
    for name, outcome in outcomes.items():
        del migrated.files[name]
        path = outcome.renamed or ROOT / name
        migrated.files[path.relative_to(ROOT).as_posix()] = outcome.data.decode()
        migrated.findings += outcome.findings
        migrated.notes |= outcome.notes
    return migrated, eras


def migrate(files, select=None, **options):
    """`files` is the source of main.py or a dict of files. A second run must change nothing."""
    if isinstance(files, str):
        files = {"main.py": textwrap.dedent(files).lstrip("\n")}
    options = Options(select=select and frozenset(select.split()), **options)
    migrated, eras = _once(files, options, {})
    assert _once(migrated.files, options, eras)[0].files == migrated.files
    return migrated


def migrate_rule_by_rule(source, rules):
    """One run for each rule, each with the record that the one before left."""
    migrated, eras = Migrated({"main.py": source}, [], set()), {}
    for rule in rules:
        migrated, eras = _once(migrated.files, Options(select=frozenset([rule])), eras)
    return migrated


def migrate_body(body, beside=None, **options):
    """What `body` becomes after the usual imports; `.text` leaves those, and new ones, out."""
    files = {"main.py": oracle.program(body), **(beside or {})}
    migrated = migrate(files, **{"from_chainer": 1, **options})
    migrated.files["main.py"] = body_of(migrated.text)
    return migrated


def example_project(rule):
    """The files and the options with which a rule's own example is migrated."""
    files = {"main.py": oracle.program(rule.before + "\n"), **BESIDE_EXAMPLE.get(rule.name, {})}
    python = 2 if rule.applies is Applies.PYTHON2 else 3
    return files, {"from_chainer": rule.example_from, "from_python": python}


def body_of(text):
    """What follows the usual imports, and any that were added to them."""
    return text.partition("astype(np.float32)\n\n\n")[2]


def assert_rewrites(before, after, **options):
    assert migrate_body(before, **options).text == textwrap.dedent(after).lstrip("\n")


def assert_untouched(body, **options):
    migrated = migrate_body(body, **options)
    assert (migrated.text, migrated.findings) == (textwrap.dedent(body).lstrip("\n"), [])


def assert_same_numbers(files, reference="1.24", rtol=1e-4, **options):
    """`files` is a body for `oracle.program`, or a dict of whole files. Returns the migration."""
    if isinstance(files, str):
        files = {"main.py": oracle.program(files)}
    migrated = migrate(files, **{"from_chainer": 1, **options})
    stack = "2.1" if options.get("target") == 2 else "today"
    oracle.assert_close(oracle.run(stack, migrated.files), oracle.run(reference, files), rtol)
    return migrated
