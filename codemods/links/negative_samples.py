"""Keep the samples that NegativeSampling, BlackOut and WalkerAlias draw from a seed.

Chainer 6 rounds each draw to float32. Among 10,000 words, about one sample in 10,000 is then
another word, and among 100,000 about one in 1,000. The distribution hardly changes, so `--plain`
reports this only in a project that sets a seed.
"""

import ast

from chainercompat.migration.queries.randomness import seeds_arrays
from chainercompat.migration.rules import File, Results, Rule

from .._shared.link_classes import SAMPLING, swap

rule = Rule(
    before="loss = L.NegativeSampling(100, counts, 5)",
    after="loss = v1.NegativeSampling(100, counts, 5)",
    changed_in=[6],
)
rule.symptom(
    "call", "some seeded samples are other words from 6.0", within="NegativeSampling BlackOut"
)


@rule.references(*SAMPLING, "chainer.utils.WalkerAlias")
def check(node: ast.expr, file: File) -> Results:
    if not file.plain or file.project.ask(seeds_arrays):
        yield from swap(node, file, "the same seed now gives some other samples")
