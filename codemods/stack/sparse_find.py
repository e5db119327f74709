"""Report `scipy.sparse.find`, which lists the entries in another order.

Up to SciPy 1.10 they came column by column, and now come row by row. Code that walks, cuts or
shuffles them gets other examples, and a graph's edges are visited in another order.
"""

from chainercompat.migration.rules import Call, File, Manual, Results, Rule

_EXAMPLE = """import scipy.sparse
rows, columns, values = scipy.sparse.find(matrix)"""

rule = Rule(before=_EXAMPLE, after=_EXAMPLE)


@rule.calls("scipy.sparse.find")
def check(call: Call, file: File) -> Results:
    # An author who sorts the entries by both indices has put them in one order.
    if all(file.scope(it) is not file.scope(call.node) for it in file.attributes("lexsort")):
        yield Manual(
            call.node,
            "`find` now lists entries row by row, not column by column; "
            "if their order matters, index each array with `np.lexsort((rows, columns))`",
        )
