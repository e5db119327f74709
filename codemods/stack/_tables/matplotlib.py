"""matplotlib. Its pictures have changed in many small ways, which are left."""

from __future__ import annotations

from chainercompat.migration.api.libraries import MATPLOTLIB

from .._conditions import all_of, equals, is_statement, unless
from .._rows import (
    CALLS,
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

_PYPLOT, _AXES = "matplotlib.pyplot", "matplotlib.axes.Axes"
_FIGURE = "matplotlib.figure.Figure"
_HOLDS = all_of(equals("b", True, "on"), is_statement)


def _keyword(version: str, names: str, owner: str, old: str, new: str | None) -> list[Row]:
    """For a function of pyplot, and the method of the same name."""
    callees = Function(_PYPLOT, names), Method(owner, names)
    return [KeywordRenamed(MATPLOTLIB[version], callee, old, new) for callee in callees]


def _scale_keywords(axis: str) -> list[Row]:
    callees = (
        Function(_PYPLOT, f"{axis}scale semilog{axis}"),
        Method(_AXES, f"set_{axis}scale semilog{axis}"),
    )
    return [
        KeywordRenamed(MATPLOTLIB["3.5"], callee, f"{old}{axis}", new)
        for callee in callees
        for old, new in (("base", "base"), ("nonpos", "nonpositive"))
    ]


def _hold(callee: Function) -> list[Row]:
    advice = "`hold` is gone, and a plot never erases the last; call `cla()` where it should"
    return [
        Rewritten(MATPLOTLIB["3.0"], callee, None, when=_HOLDS),
        Risk(MATPLOTLIB["3.0"], callee, advice, unless(_HOLDS), CALLS, is_silent=False),
    ]


ROWS: list[Row] = [
    MethodRenamed(MATPLOTLIB["2.2"], Method(_AXES, "set_axis_bgcolor"), "set_facecolor"),
    KeywordRenamed(MATPLOTLIB["2.2"], Function(_PYPLOT, "subplot axes"), "axisbg", "facecolor"),
    KeywordRenamed(
        MATPLOTLIB["2.2"], Method(_FIGURE, "add_subplot add_axes"), "axisbg", "facecolor"
    ),
    Removed(MATPLOTLIB["2.2"], "matplotlib.finance", "the package `mplfinance`"),
    *_hold(Function(_PYPLOT, "hold", "b")),
    *_hold(Method(_AXES, "hold", "b", is_common=True)),
    Rewritten(
        MATPLOTLIB["3.0"],
        Method(_AXES, "set_color_cycle", "clist"),
        "{self}.set_prop_cycle(color={clist})",
    ),
    Removed(MATPLOTLIB["3.1"], "matplotlib.mlab.normpdf", "`scipy.stats.norm.pdf`"),
    *_keyword("3.2", "hist hist2d", _AXES, "normed", "density"),
    KeywordRenamed(
        MATPLOTLIB["3.3"], Function("matplotlib", "use", "arg, warn, force"), "warn", None
    ),
    *_keyword("3.3", "savefig", _FIGURE, "frameon", None),
    *_keyword("3.5", "annotate", _AXES, "s", "text"),
    *_scale_keywords("x"),
    *_scale_keywords("y"),
    Rewritten(
        MATPLOTLIB["3.6"],
        Method(_FIGURE, "gca"),
        "{self}.add_subplot(projection={projection})",
        "`gca` takes no projection",
        lambda call: "projection" in call,
    ),
    Rewritten(
        MATPLOTLIB["3.6"],
        Method("matplotlib.backend_bases.FigureCanvasBase", "set_window_title", "title"),
        "{self}.manager.set_window_title({title})",
        when=lambda call: getattr(getattr(call.node.func, "value", None), "attr", "") == "canvas",
    ),
    *_keyword("3.7", "grid", _AXES, "b", "visible"),
    *moved(MATPLOTLIB["3.9"], "matplotlib.cm", "get_cmap", _PYPLOT),
]
