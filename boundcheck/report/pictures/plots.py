"""Pictures of bounds, and of a claim around its witness. They need the `plot` extra, and no screen."""

from __future__ import annotations

import io
import math
import os
import textwrap
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

from ...entries.bound import Bound
from ...results import Verdict
from ...results.rendering import point_text
from ...terms import InputError, Term
from ...workers.capped import Stopped, call
from ..extras import import_extra
from ..safe_text import printable
from ..whole_files import check_writable, write_file
from .curves import LARGEST, Axis, Curve, Slice, as_float, axis_and_choices, bound_curves, escape_slice, slices

FORMATS = ("png", "svg", "pdf", "eps")
# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
SECONDS_TO_SAMPLE = 30
Out = str | os.PathLike[str] | None


def plot_bounds(bounds: Sequence[Bound], out: Out = None, instances: bool = True, /, **parameters: Any) -> Any:
    """A matplotlib Figure of the bounds along the one parameter that has a range, saved to `out` if there is one.

    The trivial bound is dashed, and a false bound has its repair beside it. Instances that were measured at these very
    parameters are dots. All of them, at whatever parameters, are in a lower panel as a share of their bound.
    """
    figure = _figure(out)
    axis, choices = axis_and_choices(parameters)
    curves = bound_curves(bounds, axis, choices)
    for bound in bounds:
        if bound.repaired is not None and bound.repaired not in bounds:
            try:
                curves += bound_curves(
                    [bound.repaired], axis, {name: choices[name] for name in choices if name in bound.repaired.parameters}
                )
            except InputError:  # a repair may have other parameters, or a smaller domain
                continue
    measured = {bound: _instances(bound, axis) if instances else [] for bound in bounds}
    if any(measured.values()):
        figure.set_size_inches(7.5, 6.5)
        main, lower = figure.subplots(2, 1, sharex=True, height_ratios=(5, 2))
        _draw_ratios(lower, axis, curves, measured)
    else:
        main = lower = figure.subplots()
    _draw_curves(main, axis, curves, measured, several={name for name, values in choices.items() if len(values) > 1})
    main.set_title(_plain(point_text({name: values[0] for name, values in choices.items() if len(values) == 1})), fontsize=11)
    lower.set_xlabel(_plain(axis.name))
    lower.set_xscale("log" if axis.is_logarithmic else "linear")
    return _finished(figure, out)


def _instances(bound: Bound, axis: Axis) -> list[dict[str, Any]]:
    return [each for each in bound.instances() if axis.low <= each["parameters"].get(axis.name, math.nan) <= axis.high]


def _draw_curves(
    panel: Any, axis: Axis, curves: list[Curve], measured: dict[Bound, list[dict[str, Any]]], several: set[str]
) -> None:
    scale = _Scale([value for curve in curves for value in (*curve.values, *curve.trivial) if value != 0])
    trivial_drawn: list[list[float]] = []
    for number, (curve, colour) in enumerate(zip(curves, cycle(COLOURS))):
        bound = curve.bound
        label = ", ".join([bound.name, *(f"{name} = {value}" for name, value in curve.fixed.items() if name in several)])
        label += " (false as printed)" * (bound.standing == "false")
        style = ("-", "-.", ":", "--")[(number // len(COLOURS) + bound.name.endswith("/repaired")) % 4]
        panel.plot(curve.xs, scale(curve.values), style, color=colour, label=_plain(label), marker="." * (len(curve.xs) < 40))
        if any(value.is_finite() and value != 0 for value in curve.trivial) and str(trivial := scale(curve.trivial)) not in map(
            str, trivial_drawn
        ):
            panel.plot(curve.xs, trivial, "--", color="0.45", linewidth=1, label=None if trivial_drawn else "trivial bound")
            trivial_drawn.append(trivial)
        fixed = {name: as_float(name, value) for name, value in curve.fixed.items()}
        here = [
            each
            for each in measured.get(bound, ())
            if all(math.isclose(each["parameters"].get(name, value), value) for name, value in fixed.items())
        ]
        if here:
            xs, ys = [each["parameters"][axis.name] for each in here], scale([Decimal(each["quantity"]) for each in here])
            panel.plot(xs, ys, "o", color=colour, markersize=4, markerfacecolor="none")
    if any(line.get_marker() == "o" for line in panel.lines):
        panel.plot([], [], "o", color="0.3", markersize=4, markerfacecolor="none", label="measured at these parameters")
    quantities = {curve.bound.quantity for curve in curves}
    scale.apply(panel, textwrap.fill(quantities.pop(), 48) or "bound" if len(quantities) == 1 else "bound")
    panel.legend(fontsize=9, frameon=False)


def _draw_ratios(panel: Any, axis: Axis, curves: list[Curve], measured: dict[Bound, list[dict[str, Any]]]) -> None:
    colours = dict(reversed([(curve.bound, colour) for curve, colour in zip(curves, cycle(COLOURS))]))
    ratios = []
    for bound, instances in measured.items():
        points = [(each["parameters"][axis.name], each["quantity"] / each["bound"]) for each in instances if each["bound"]]
        ratios += [ratio for _, ratio in points]
        panel.plot([x for x, _ in points], [ratio for _, ratio in points], ".", color=colours[bound], markersize=4, alpha=0.6)
    panel.axhline(1, color="0.2", linewidth=0.8)
    if max(ratios, default=1) > 20:
        panel.set_yscale("symlog", linthresh=1)
    panel.set_ylabel("measured / bound,\nat any parameters")


def plot_verdict(verdict: Verdict, out: Out = None) -> Any:
    """A matplotlib Figure of both sides of a failing claim, and of the room between them, as each variable passes the witness.

    For a rate it follows the path along which the ratio is unbounded.
    """
    figure, claim, point = _figure(out), verdict.claim, verdict.point
    if claim is not None and not claim.is_scalar:
        raise InputError("only a claim about real variables can be drawn. Print the verdict for its witness.")
    if claim is None or not (verdict.rate_escape or (point and all(isinstance(value, Term) for value in point.values()))):
        raise InputError(
            f"this verdict ({verdict.status}) has no witness to draw around. Plot a claim with variables that fails."
        )
    try:
        arguments = (escape_slice, claim, verdict.rate_escape) if verdict.rate_escape else (slices, claim, point, 3)
        sides, found = call(*arguments, budget=SECONDS_TO_SAMPLE)
    except Stopped as stop:
        raise InputError(f"the sides cannot be evaluated near this witness: {stop}.") from None
    figure.set_size_inches(3.5 + 3.5 * len(found), 6)
    panels = figure.subplots(2, len(found), sharex="col", squeeze=False, height_ratios=(3, 2))
    op = claim.ops[0] if len(set(claim.ops)) == 1 else ""
    slack = (
        "left / right"
        if claim.is_rate
        else "left - right"
        if op in (">", ">=", "==", "!=")
        else "right - left"
        if op
        else "slack"
    )
    for (upper, lower), each in zip(panels.T, found, strict=True):
        _draw_slice(upper, lower, each, sides, slack, escapes=bool(verdict.rate_escape))
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2, fontsize=9, frameon=False)
    place = f"along {point_text(verdict.rate_escape)}" if verdict.rate_escape else f"at {point_text(point or {})}"
    figure.suptitle(_plain(f"{textwrap.fill(str(claim), 80)}\n{textwrap.shorten(f'{verdict.status} {place}', 80)}"), fontsize=11)
    return _finished(figure, out)


def _draw_slice(upper: Any, lower: Any, cut: Slice, sides: tuple[str, str], slack: str, escapes: bool) -> None:
    scale, marker = _Scale(cut.left + cut.right), "." * (len(cut.xs) < 40 or sum(value.is_finite() for value in cut.left) < 3)
    for values, text, side, colour in zip((cut.left, cut.right), sides, ("left", "right"), COLOURS, strict=False):
        upper.plot(cut.xs, scale(values), color=colour, marker=marker, label=_plain(textwrap.shorten(f"{side}: {text}", 50)))
    scale.apply(upper, "value")
    scale = _Scale(cut.slack)
    lower.plot(cut.xs, scale(cut.slack), color="0.2", marker=marker)
    scale.apply(lower, slack)
    lower.set_xlabel(_plain(cut.label if len(cut.label) < 40 else cut.label.partition(" ")[0] + " / its value at the witness"))
    if escapes:
        lower.set_xscale("log")
        return
    if lower.get_yscale() == "linear" and not scale.beyond_floats:
        lower.axhline(0, color="0.6", linewidth=0.8)
    half = (cut.xs[1] - cut.xs[0]) / 2
    edges, fails = [x + side * half for x in cut.xs for side in (-1, 1)], [fail for fail in cut.fails for _ in range(2)]
    for panel in (upper, lower):
        panel.fill_between(
            edges,
            0,
            1,
            where=fails,
            transform=panel.get_xaxis_transform(),
            color="#d62728",
            alpha=0.1,
            linewidth=0,
            label="fails",
        )
        panel.axvline(cut.at, color="#d62728", linewidth=1, linestyle=":", label="witness")


class _Scale:
    """A vertical axis that suits the values: linear, logarithmic, or for values beyond floats their log10."""

    def __init__(self, values: list[Decimal]) -> None:
        finite = [value for value in values if value.is_finite()]
        decades = [value.adjusted() for value in finite if value]
        positive = bool(finite) and min(finite) > 0
        self.beyond_floats = positive and max(map(abs, decades)) > math.log10(LARGEST)
        self.logarithmic = positive and not self.beyond_floats and max(decades) - min(decades) >= 2

    def __call__(self, values: list[Decimal]) -> list[float]:
        if self.beyond_floats:
            return [float(value.log10()) if value.is_finite() and value > 0 else math.nan for value in values]
        return [number if abs(number := float(value)) <= LARGEST else math.nan for value in values]

    def apply(self, panel: Any, label: str) -> None:
        if self.logarithmic:
            panel.set_yscale("log", nonpositive="mask")
        panel.set_ylabel(_plain(f"log10 of {label}" if self.beyond_floats else label))


def _plain(text: str) -> str:
    """Dollar signs would make matplotlib read a user's text as TeX."""
    return printable(text).replace("$", r"\$")


def _figure(out: Out) -> Any:
    if out is not None:
        check_writable(out)
        if Path(out).suffix[1:].lower() not in FORMATS:
            raise InputError(f"cannot tell what kind of picture {out} is. End its name with .{', .'.join(FORMATS)}.")
    return import_extra("matplotlib.figure", extra="plot", purpose="Plotting").Figure(
        figsize=(7.5, 4.8), dpi=130, layout="constrained"
    )


def _finished(figure: Any, out: Out) -> Any:
    for panel in figure.axes:
        panel.grid(color="0.92")
        panel.set_axisbelow(True)
        panel.spines[["top", "right"]].set_visible(False)
    if out is not None:
        write_file(out, _rendered(figure, Path(out).suffix[1:].lower()))
    # A notebook shows only the figures that pyplot made, and pyplot would keep each one alive and ask for a screen.
    figure._repr_png_ = partial(_rendered, figure, "png")
    return figure


def _rendered(figure: Any, kind: str) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format=kind)
    return picture.getvalue()
