"""pandas."""

import ast

from chainercompat.migration.api.libraries import PANDAS
from chainercompat.migration.inference.containers import Mapping
from chainercompat.migration.queries.definitions import origins
from chainercompat.migration.queries.surroundings import is_call_of, member_taken
from chainercompat.migration.queries.syntax import last_name, literal
from chainercompat.migration.rules import Call

from .._conditions import absent, all_of, equals, given, is_statement, unless
from .._rows import (
    DEFAULTS,
    ArgumentChanged,
    Default,
    Function,
    KeywordRenamed,
    Method,
    MethodRenamed,
    Removed,
    Rewritten,
    Risk,
    Row,
    moved,
)

_FRAME = "pandas.DataFrame"
_AS_MATRIX = Method(_FRAME, "as_matrix", "columns")
_FILL = Method(_FRAME, "fillna", "value, method")
_READERS = Function("pandas", "read_csv read_table", "filepath_or_buffer, sep")


def _receiver(call: Call) -> ast.expr:
    assert isinstance(call.node.func, ast.Attribute)
    return call.node.func.value


def _keeps_its_result(call: Call) -> bool:
    """A list's `append` gives None, which no program keeps."""
    is_assigned = isinstance(call.file.parent(call.node), ast.Assign)
    return is_assigned or bool(call.node.keywords or member_taken(call.node, call.file))


def _has_unsorted_columns(call: Call) -> bool:
    """A dict's keys were sorted, unless it was an OrderedDict."""
    file = call.file
    if "data" not in call or "columns" in call or member_taken(call.node, file) == "sort_index":
        return False
    values = file.values(call["data"])
    if not all(isinstance(value, Mapping) for value in values):
        return False
    makers = [node for node in file.holding_any(values) if isinstance(node, ast.Call)]
    if any(is_call_of(node, file, "collections.OrderedDict") for node in makers):
        return False
    keys = [literal(key) or "" for key in getattr(call["data"], "keys", [None])]
    return not all(keys) or keys != sorted(keys)


def _replaces_a_pattern(call: Call) -> bool:
    """One character was always taken literally."""
    pattern = literal(call.get("pat"))
    is_plain = pattern is not None and (len(pattern) == 1 or pattern.isalnum())
    return last_name(_receiver(call)) == "str" and not is_plain


def _edits_a_column(call: Call) -> bool:
    sources = origins(_receiver(call), call.file)
    is_column = all(literal(getattr(node, "slice", None)) for node, _ in sources)
    return is_column and isinstance(_receiver(call), ast.Subscript)


ROWS: list[Row] = [
    Rewritten(
        PANDAS["0.23"],
        Function("pandas", "DataFrame", "data, index, columns"),
        "{call}.sort_index(axis=1)",
        "the columns of a dict are not sorted",
        _has_unsorted_columns,
        DEFAULTS,
        is_silent=True,
    ),
    *(
        Rewritten(
            PANDAS["0.23"],
            Function("pandas", f"rolling_{name}", "arg, window, min_periods"),
            f"{{@chainercompat.old_pandas.rolling}}({{arg}}, {{'{name}'}}, {{window}}, {{...}})",
        )
        for name in ("mean", "std", "sum")
    ),
    Removed(PANDAS["0.23"], "pandas.ewma", "`frame.ewm(..).mean()`"),
    *moved(PANDAS["0.25"], "pandas", "scatter_matrix", "pandas.plotting"),
    *moved(PANDAS["0.25"], "pandas.tools.plotting", "scatter_matrix", "pandas.plotting"),
    Removed(PANDAS["0.25"], "pandas.tools", "`pandas.plotting`"),
    Removed(PANDAS["0.25"], "pandas.Panel", "a `DataFrame` with a `MultiIndex`"),
    # Since pandas 3, an array that is not a copy is read-only.
    Rewritten(PANDAS["1.0"], _AS_MATRIX, "{self}.to_numpy(copy=True)", when=absent("columns")),
    Rewritten(
        PANDAS["1.0"], _AS_MATRIX, "{self}[{columns}].to_numpy(copy=True)", when=given("columns")
    ),
    Rewritten(
        PANDAS["1.0"],
        Method(_FRAME, "get_value", "index, col", is_common=True),
        "{self}.at[{index}, {col}]",
    ),
    Rewritten(
        PANDAS["1.0"],
        Function(_FRAME, "from_csv", "path, header, sep, index_col, parse_dates"),
        "{@pandas.read_csv}"
        "({path}, index_col={index_col:0}, parse_dates={parse_dates:True}, {...})",
    ),
    Rewritten(
        PANDAS["2.0"],
        Method(_FRAME, "append", "other, ignore_index, verify_integrity"),
        "{@chainercompat.old_pandas.append}({self}, {other}, {...})",
        when=all_of(unless(is_statement), _keeps_its_result),
    ),
    MethodRenamed(
        PANDAS["2.0"],
        Method(_FRAME, "iteritems", is_common=True),
        "items",
        lambda call: not call.file.is_python2,  # There, a rule for dicts renames it.
    ),
    KeywordRenamed(
        PANDAS["2.0"], Method(_FRAME, "drop", "labels, axis", is_common=True), "axis", "axis"
    ),
    KeywordRenamed(PANDAS["2.0"], Function("pandas", "concat", "objs, axis"), "axis", "axis"),
    KeywordRenamed(PANDAS["2.0"], _READERS, "sep", "sep"),
    ArgumentChanged(
        PANDAS["2.0"],
        _READERS,
        "error_bad_lines",
        "on_bad_lines",
        "{'warn'}",
        equals("error_bad_lines", False),
    ),
    Default(
        PANDAS["2.0"],
        Function("pandas", "get_dummies"),
        "dtype",
        "{'uint8'}",
        "the columns are booleans",
    ),
    Default(
        PANDAS["2.0"],
        Method("pandas.core.strings.StringMethods", "replace", "pat, repl"),
        "regex",
        "True",
        "the pattern is not a regular expression",
        _replaces_a_pattern,
    ),
    ArgumentChanged(
        PANDAS["3.0"],
        _READERS,
        "delim_whitespace",
        "sep",
        r"r'\s+'",
        equals("delim_whitespace", True),
    ),
    MethodRenamed(PANDAS["3.0"], Method(_FRAME, "applymap"), "map"),
    *(
        Rewritten(
            PANDAS["3.0"],
            _FILL,
            f"{{self}}.{name}({{...}})",
            "`fillna` takes no method",
            equals("method", name, alias),
            replaces="method",
        )
        for name, alias in (("ffill", "pad"), ("bfill", "backfill"))
    ),
    Risk(
        PANDAS["3.0"],
        Method(_FRAME, "fillna replace clip interpolate"),
        "`inplace=True` on a column leaves the table as it was; assign the result to the column",
        all_of(equals("inplace", True), _edits_a_column),
    ),
]
