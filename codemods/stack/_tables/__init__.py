"""What has changed in each library since Chainer's time. `_rows.py` explains the rows."""

from .._rows import Row
from . import (
    matplotlib,
    numpy,
    opencv,
    pandas,
    pillow,
    python,
    scikit_image,
    scikit_learn,
    scipy,
    storage,
)

_TABLES = (
    python,
    numpy,
    scipy,
    pillow,
    opencv,
    matplotlib,
    scikit_image,
    scikit_learn,
    pandas,
    storage,
)
ROWS: list[Row] = [row for table in _TABLES for row in table.ROWS]
