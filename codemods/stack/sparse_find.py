"""Report `scipy.sparse.find`, which lists the entries in another order.

Up to SciPy 1.10 they came column by column, and now come row by row. Code that walks, cuts or
shuffles them gets other examples, and a graph's edges are visited in another order.
"""

from chainercompat.migration.rules import Applies, Rule

from ._driver import follow_tables

_EXAMPLE = """import scipy.sparse
rows, columns, values = scipy.sparse.find(matrix)"""

rule = Rule(before=_EXAMPLE, after=_EXAMPLE, applies=Applies.ALWAYS)
follow_tables(rule, "sparse-find")
