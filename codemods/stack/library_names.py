"""Respell what moved in the standard library, SciPy, scikit-learn, Pillow and the others.

Among them are the abstract classes in `collections` (gone in Python 3.10), `time.clock` (3.8),
`unittest`'s old aliases (3.12), `Image.ANTIALIAS` (Pillow 10) and `compare_psnr` (scikit-image
0.18). Where a string says `ANTIALIAS`, the file gives that name back to Pillow.
"""

import ast

from chainercompat.migration.rules import Applies, Rule

from ._driver import follow_tables
from ._filter_names import restore_antialias

rule = Rule(
    before="import time\nstart = time.clock()",
    after="import time\nstart = time.process_time()",
    applies=Applies.ALWAYS,
)
follow_tables(rule, "library-names")
rule.nodes(ast.Module)(restore_antialias)
