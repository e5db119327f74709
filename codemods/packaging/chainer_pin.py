"""Report a requirement that holds the project to Chainer 1.

Migrated code no longer runs there. Packaging, CI and Docker files are read but never edited:
replace a pin such as `chainer==1.24.0` yourself, and install with `chainercompat install`.
"""

from chainercompat.migration.rules import Rule

# Pins are not Python, so `migration/planning.py` reports them, under this rule's name.
rule = Rule(before="", after="")
