"""What pandas has removed, where the replacement depends on the values at run time."""

from __future__ import annotations

from typing import Any

import numpy
import pandas

__all__ = ["append", "ix", "rolling"]


def append(table: Any, other: Any, ignore_index: bool = False, **options: Any) -> Any:
    """`table.append(other)`, of a table, a row as a Series or a dict, or a list of these."""
    if not isinstance(table, (pandas.DataFrame, pandas.Series)):
        return table.append(other, **options)  # An Index still has the method.
    parts = list(other) if isinstance(other, (list, tuple)) else [other]
    if isinstance(table, pandas.Series):
        return pandas.concat([table, *parts], ignore_index=ignore_index, **options)
    if parts and not isinstance(parts[0], pandas.DataFrame):
        rows = pandas.DataFrame(parts)
        new_columns = rows.columns.difference(table.columns)  # Sorted.
        parts = [rows.reindex(columns=table.columns.append(new_columns))]
        options.setdefault("sort", False)
    is_aligned = all(part.columns.equals(table.columns) for part in parts)
    options.setdefault("sort", not is_aligned and not table.columns.empty)
    columns = pandas.concat([part[:0] for part in (table, *parts)], sort=options["sort"]).columns
    # A table without rows had no say in the dtypes.
    filled = [part for part in (table, *parts) if len(part)] or [table]
    return pandas.concat(filled, ignore_index=ignore_index, **options).reindex(columns=columns)


def rolling(values: Any, statistic: str, window: int, **options: Any) -> Any:
    """`pandas.rolling_mean` and its kin, which also took an array and gave one back."""
    if isinstance(values, (pandas.DataFrame, pandas.Series)):
        return getattr(values.rolling(window, **options), statistic)()
    table = rolling(pandas.DataFrame(values), statistic, window, **options)
    return table.to_numpy(copy=True).reshape(numpy.shape(values))


class ix:
    """`table.ix`: integers are labels on an axis of numbers, and positions on any other."""

    def __init__(self, table: Any) -> None:
        self._table = table

    def __getitem__(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key,)
        if all(map(_is_positional, keys, self._table.axes)):
            return self._table.iloc[key]
        return self._table.loc[self._labels(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._table.loc[self._labels(key)] = value

    def _labels(self, key: Any) -> Any:
        axes = self._table.axes
        if isinstance(key, tuple) and len(key) <= len(axes):
            return tuple(map(_as_labels, key, axes))
        return _as_labels(key, axes[0])


def _as_labels(key: Any, axis: Any) -> Any:
    return axis[key] if _is_positional(key, axis) else key


def _is_positional(key: Any, axis: Any) -> bool:
    labels = axis.get_level_values(0)
    if labels.inferred_type in ("integer", "mixed-integer", "floating", "empty"):
        return False
    if isinstance(key, slice):
        key = [bound for bound in (key.start, key.stop) if bound is not None]
    return numpy.asarray(key).dtype.kind in "iu"
