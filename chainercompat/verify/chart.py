"""Draws the two loss curves as SVG."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

WIDTH, HEIGHT = 880, 320
LEFT, RIGHT, TOP, BOTTOM = 72, 24, 12, 44
MOST_POINTS = 1000
MOST_MARKED = 40
TICKS = 5


def loss_chart(original: Sequence[float], candidate: Sequence[float]) -> str:
    """Holds only numbers and our own words, so it needs no escaping. Empty without a loss."""
    finite = [loss for loss in (*original, *candidate) if math.isfinite(loss)]
    if not finite:
        return ""
    count = max(len(original), len(candidate))
    low, high = min(finite), max(finite)
    margin = (high - low) * 0.05 or abs(high) * 0.05 or 1
    low, high = low - margin, high + margin

    def x(number: int) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * ((number - 1) / (count - 1) if count > 1 else 0.5)

    def y(loss: float) -> float:
        return TOP + (HEIGHT - TOP - BOTTOM) * (high - loss) / (high - low)

    parts = []
    for loss in _ticks(low, high):
        parts.append(f'<path class="grid" d="M{LEFT} {y(loss):.1f}H{WIDTH - RIGHT}"/>')
        parts.append(_label(LEFT - 8, y(loss) + 4, f"{loss:.6g}", "end"))
    for number in {1, *(int(tick) for tick in _ticks(1, max(count, 2)) if tick <= count)}:
        parts.append(_label(x(number), HEIGHT - BOTTOM + 18, f"{number:,}", "middle"))
    parts.append(_label((LEFT + WIDTH) / 2, HEIGHT - 6, "backward pass", "middle"))
    for name, losses in (("original", original), ("candidate", candidate)):
        shown = list(enumerate(losses, 1))[:: math.ceil(count / MOST_POINTS)]
        points = [(x(number), y(loss)) for number, loss in shown if math.isfinite(loss)]
        line = " ".join(f"{left:.1f},{top:.1f}" for left, top in points)
        parts.append(f'<polyline class="{name}" points="{line}"/>')
        if count <= MOST_MARKED:
            parts += [
                f'<circle class="{name}" cx="{a:.1f}" cy="{b:.1f}" r="2"/>' for a, b in points
            ]
    opening = f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="The two loss curves">'
    return opening + "".join(parts) + "</svg>"


def _ticks(low: float, high: float) -> Iterator[float]:
    rough = (high - low) / TICKS
    power = 10.0 ** math.floor(math.log10(rough))
    gap = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    return (index * gap for index in range(math.ceil(low / gap), math.floor(high / gap) + 1))


def _label(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{text}</text>'
