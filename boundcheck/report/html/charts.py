"""Tightness as inline SVG, so that the page needs no plotting library."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from html import escape

from ...entries.runs.outcome import FAILURES, Result
from ..wording import Digest, ratio_text

WIDTH, LABELS, MARGIN, ROW = 900, 310, 24, 22
#: The axis ends this many decades from 1, and what lies further out is drawn on its edge.
DECADES_BELOW, DECADES_ABOVE = 4, 3


def measured_ratios(result: Result) -> list[float]:
    """Quantity over bound, for the instances that the verdict kept."""
    instances = result.verdict.details.get("instances", ())
    ratios = [each["quantity"] / each["bound"] for each in instances if each["bound"] > 0]
    return [ratio for ratio in ratios if not math.isnan(ratio)]


def tightness_chart(entries: Mapping[str, Sequence[Result]]) -> str:
    """A row for each bound and a dot for each instance, on a logarithmic axis. Where the bound fails is shaded."""
    rows = {
        name: ratios
        for name, results in entries.items()
        if (ratios := [r for result in results for r in measured_ratios(result)])
    }
    if not rows:
        return ""
    decades = [math.log10(ratio) for ratios in rows.values() for ratio in ratios if 0 < ratio < math.inf] or [0.0]
    low = max(-DECADES_BELOW, min(math.floor(min(decades)), -1))
    high = min(DECADES_ABOVE, max(math.ceil(max(decades)), 1))

    def place(ratio: float) -> float:
        decade = min(max(math.log10(ratio), low), high) if ratio > 0 else low
        return round(LABELS + (WIDTH - LABELS - MARGIN) * (decade - low) / (high - low), 1)

    bottom = ROW * len(rows)
    parts = []
    for decade in range(low, high + 1):
        x, edge = place(10.0**decade), "≤ " * (decade == low) + "≥ " * (decade == high)
        parts.append(f'<line class="{"one" if decade == 0 else "grid"}" x1="{x}" x2="{x}" y1="0" y2="{bottom}"/>')
        parts.append(f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{edge}{10.0**decade:g}</text>')
    for number, (name, ratios) in enumerate(rows.items()):
        results, y = entries[name], ROW * number + ROW // 2
        bound = results[0].declared.bound
        upper = bound is None or bound.side == "upper"
        start, end = (place(1), place(math.inf)) if upper else (place(0), place(1))
        parts.append(f'<rect class="beyond" x="{start}" y="{y - 8}" width="{end - start:.1f}" height="16"/>')
        label = name if len(name) <= 44 else f"…{name[-43:]}"
        parts.append(f'<text class="name" x="{LABELS - 14}" y="{y + 4}" text-anchor="end">{escape(label)}</text>')
        digest = Digest.of(results)
        for x, fails in sorted(
            {(place(ratio), digest.status in FAILURES and (ratio > 1 if upper else ratio < 1)) for ratio in ratios}
        ):
            parts.append(f'<circle class="{"failing" if fails else "instance"}" cx="{x}" cy="{y}" r="3.2"/>')
        if digest.tightness is not None:
            title = f"<title>tightness {ratio_text(digest.tightness)}</title>"
            parts.append(
                f'<rect class="tightest" x="{place(digest.tightness) - 1}" y="{y - 8}" width="2" height="16">{title}</rect>'
            )
    description = "Measured quantity over bound, for each bound's instances"
    return f'<svg class="chart" viewBox="0 -4 {WIDTH} {bottom + 28}" role="img" aria-label="{description}">{"".join(parts)}</svg>'
