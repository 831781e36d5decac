"""Sines and cosines: reduce them to the fewest angles, and leave the rest to polynomial arithmetic on the circle."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.evident.normal import summands
from ....kernel.goal import Goal
from ....terms import Term
from ...proving.gaps import core_of, is_inequality
from ...proving.plan import Move, Node, tactic
from .polynomial import by_algebra
from .replacing import replace


@tactic(0.1, looks_for=["sin", "cos", "tan"])
def angles(goal: Goal) -> Iterator[Move]:
    context = goal.context
    waves = [
        part for part in core_of(context, goal.conclusion.gap).term.subterms() if part.op in ("sin", "cos") and part.variables
    ]
    present = list(dict.fromkeys(wave.args[0] for wave in waves))
    if len(present) < len(waves) or (waves and not is_inequality(goal.conclusion)):
        yield Move(0.1, partial(_on_the_circle, present))
    for wave in waves:
        angle = wave.args[0]
        for other in present:
            ratio = context.form(angle / other)
            multiple = not ratio.powers and ratio.coefficient in range(2, 6)
            if multiple or (len(summands(angle)) > 1 and any(part is other for _, part in summands(angle))):
                yield Move(
                    0.25 if is_inequality(goal.conclusion) else 0.11, partial(_add, wave, other, context.form(angle - other).term)
                )
                return


def _on_the_circle(present: list[Term], node: Node) -> None:
    for angle in present:
        node = node.using("sin.circle", angle).rest
    by_algebra(60_000, node)


def _add(wave: Term, first: Term, second: Term, node: Node) -> None:
    rest, identity = node.using(f"{wave.op}.addition", first, second)
    value = identity.right
    replace(rest.saying(f"Use {wave} == {value}."), wave, "==", value).back_to(node.goal)
