"""NumPy. What depends on an array's dtype or rank has a rule of its own."""

from chainercompat.migration.api.libraries import NUMPY
from chainercompat.migration.queries.definitions import origins
from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.rules import Call

from .._conditions import equals, unless
from .._rows import (
    DEFAULTS,
    ArgumentChanged,
    Default,
    Function,
    KeywordRenamed,
    Method,
    Moved,
    Removed,
    Rewritten,
    Risk,
    Row,
    moved,
)

_NAMES, _CALLS = "numpy-names", "numpy-calls"
_RENAMED = """
    product:prod cumproduct:cumprod alltrue:all sometrue:any round_:round row_stack:vstack
    Inf:inf Infinity:inf infty:inf PINF:inf NaN:nan NAN:nan
    float_:float64 longfloat:longdouble complex_:complex128 cfloat:complex128 bool8:bool_
    singlecomplex:complex64 string_:bytes_ unicode_:str_ int0:intp uint0:uintp mat:asmatrix
    issubsctype:issubdtype object0:object_ str0:str_ bytes0:bytes_
"""
_BUILTINS = "float int bool object complex str unicode:str"
_PRINT_OPTIONS = Function("numpy", "set_printoptions", "precision, threshold")
_HISTOGRAM = Function("numpy", "histogram", "a, bins, range, normed, weights, density")

_HISTOGRAMS = (
    Function("numpy", "histogram2d", "x, y, bins, range, normed"),
    Function("numpy", "histogramdd", "sample, bins, range, normed"),
)
_QUANTILES = Function("numpy", "percentile nanpercentile quantile nanquantile")
_CORRELATION = Function("numpy", "corrcoef", "x, y, rowvar, bias, ddof")
_SAVE = Function("numpy", "save", "file, arr, allow_pickle, fix_imports")


def _has_no_threshold(call: Call) -> bool:
    sources = origins(call["threshold"], call.file) if "threshold" in call else []
    return any(
        literal(node) == "nan" or getattr(node, "attr", "").lower() == "nan" for node, _ in sources
    )


def _has_uneven_bins(call: Call) -> bool:
    """For those, `normed` did not give a density."""
    return "bins" in call and call.file.is_a(call["bins"], "builtins.list", "builtins.tuple")


def _gets_a_new_numpy(call: Call) -> bool:
    """Chainer 2 cannot run on one that has the new spelling."""
    return call.file.target > 2


ROWS: list[Row] = [
    ArgumentChanged(
        NUMPY["1.16"],
        _PRINT_OPTIONS,
        "threshold",
        "threshold",
        "{@sys.maxsize}",
        _has_no_threshold,
        _CALLS,
    ),
    *moved(NUMPY["1.18"], "numpy", "rank:ndim", "numpy", _NAMES),
    *moved(NUMPY["1.23"], "numpy", "alen:len", "builtins", _NAMES),
    *moved(NUMPY["1.23"], "numpy", "loads", "pickle", _NAMES),
    *moved(NUMPY["1.24"], "numpy", _BUILTINS, "builtins", _NAMES),
    Moved(NUMPY["1.24"], "numpy.warnings", "warnings", _NAMES),
    KeywordRenamed(
        NUMPY["1.24"], _HISTOGRAM, "normed", "density", unless(_has_uneven_bins), _CALLS
    ),
    Risk(
        NUMPY["1.24"],
        _HISTOGRAM,
        "`normed` is gone; `density` is the same only if the bins are equally wide",
        lambda call: _has_uneven_bins(call) and equals("normed", True)(call),
        _CALLS,
        is_silent=False,
    ),
    *(KeywordRenamed(NUMPY["1.24"], it, "normed", "density", rule=_CALLS) for it in _HISTOGRAMS),
    Moved(NUMPY["1.24"], "numpy.typeDict", "numpy.sctypeDict", _NAMES),
    *moved(NUMPY["2.0"], "numpy", _RENAMED, "numpy", _NAMES),
    *moved(NUMPY["2.0"], "numpy.lib", "pad", "numpy", _NAMES),
    Moved(NUMPY["2.0"], "numpy.math", "math", _NAMES),
    Default(
        NUMPY["2.0"],
        Function("numpy.linalg", "lstsq", "a, b, rcond"),
        "rcond",
        "-1",
        "more of the small singular values count as zero",
    ),
    Removed(NUMPY["2.0"], "numpy.find_common_type", "`np.result_type`"),
    Removed(NUMPY["2.0"], "numpy.sctypes", "`np.issubdtype`"),
    Removed(NUMPY["2.0"], "numpy.cast", "`np.asarray(x, dtype)`"),
    Removed(NUMPY["2.0"], "numpy.msort", "`np.sort(x, axis=0)`"),
    Risk(
        NUMPY["2.0"],
        Method("numpy.ndarray", "itemset"),
        "`itemset` is gone: write `array[index] = value`, or `array.flat[index] = value`",
        rule=_CALLS,
        is_silent=False,
    ),
    KeywordRenamed(NUMPY["2.4"], _QUANTILES, "interpolation", "method", _gets_a_new_numpy, _CALLS),
    KeywordRenamed(NUMPY["2.4"], _CORRELATION, "bias", None, rule=_CALLS),
    KeywordRenamed(NUMPY["2.4"], _CORRELATION, "ddof", None, rule=_CALLS),
    KeywordRenamed(NUMPY["2.4"], _SAVE, "fix_imports", None, rule=_CALLS),
    *(
        Rewritten(
            NUMPY["2.5"],
            Function("numpy.linalg", name, "a"),
            f"{{@chainercompat.old_numpy.{name}}}({{a}})",
            "the result is complex even where all eigenvalues are real",
            _gets_a_new_numpy,
            DEFAULTS,
            is_silent=True,
        )
        for name in ("eig", "eigvals")
    ),
]
