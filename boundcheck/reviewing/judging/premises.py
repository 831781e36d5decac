"""A step as the search sees it: its sides and hypotheses with their symbols resolved, and one normaliser for them all."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from ..normalising.normal_forms import Normaliser
from ..normalising.operators_on_terms import unknowns_in
from ..normalising.word_polynomials import Poly, TooLong, minus
from ..notation.latex_out import relation_latex
from ..notation.nodes import BIG, TWO, Node, sym
from ..notation.vocabulary import ORDERS
from ..steps import Step
from ..surroundings.hypotheses import Hypothesis, is_loewner
from ..surroundings.resolving import Resolver, is_array

MIRRORED = {"<=": ">=", ">=": "<=", "<": ">", ">": "<", "==": "=="}


@dataclass(frozen=True)
class Link:
    """`left op right`, with op one of ==, <=, <, >= and >."""

    left: Node
    op: str
    right: Node

    @property
    def rising(self) -> Link:
        return Link(self.right, MIRRORED[self.op], self.left) if self.op[0] == ">" else self

    @property
    def latex(self) -> str:
        return relation_latex(self.left, self.op, self.right)

    def gap(self, normaliser: Normaliser) -> Poly:
        """The larger side less the smaller."""
        rising = self.rising
        return minus(normaliser.poly(rising.right), normaliser.poly(rising.left))


@dataclass(frozen=True)
class Premise:
    """A hypothesis or an instance of one, or else an instance of the law that `law` names."""

    link: Link
    source: Hypothesis | None = None
    law: str = ""
    is_instance: bool = False

    @property
    def is_close(self) -> bool:
        """Whether the paper ties it to the step, so that to contradict it is evidence of a slip."""
        return self.source is None or self.source.bearing != "far" or self.source.defines


class Setting:
    def __init__(self, step: Step, symmetric: bool = False, bits: bool | None = None) -> None:
        parts = [part for side in step.sides for part in side.walk()]
        has_e = any(part.text == "exp" or (part.op == "script" and part.args[0] is sym("e")) for part in parts)
        has_two = any(part.op == "script" and part.args[0] is TWO and part.args[1].symbols for part in parts)
        self.has_log = any(part.op == "fn" and part.text == "log" for part in parts)
        self.bits = self.has_log and has_two and not has_e if bits is None else bits
        self.step, self.resolve = (
            step,
            Resolver(step.table, self.bits, has_e or any(part.text in ("ln", "log") for part in parts)),
        )
        self.link = Link(self.resolve(step.left), ORDERS[step.sign], self.resolve(step.right))
        links = [(Link(self.resolve(h.left), ORDERS[h.sign], self.resolve(h.right)), h) for h in step.hypotheses]
        means = [side for link, _ in links for side in (link.left, link.right)]
        self.normaliser = Normaliser(_constants([self.resolve(side) for side in step.sides], means), symmetric)
        self.premises: list[Premise] = []
        for link, source in links:
            # An order between entries is not the Loewner order.
            is_other_order = (
                link.op != "=="
                and is_loewner(source.sign) != is_loewner(step.sign)
                and (is_loewner(source.sign) or is_array(link.left) or is_array(link.right))
            )
            with suppress(TooLong):
                if not is_other_order and link.gap(self.normaliser):
                    self.premises.append(Premise(link, source))

    def afresh(self) -> Normaliser:
        """A normaliser that has not yet noted any law."""
        return Normaliser(self.normaliser.constants, self.normaliser.symmetric)


def _constants(sides: list[Node], others: Iterable[Node]) -> frozenset[Node]:
    """What stands outside every mean is no random variable, unless some mean is of nothing else."""
    found = {unknown for side in sides for unknown in _outside_means(side)}
    for mean in (part for side in (*sides, *others) for part in side.walk() if part.op == "mean") if found else ():
        if unknowns_in(mean) <= found:
            found -= unknowns_in(mean)
    return frozenset(found)


def _outside_means(tree: Node) -> Iterator[Node]:
    if unknowns_in(tree) == {tree}:
        yield tree
    elif tree.op != "mean":
        for argument in tree.args[1:] if tree.op in BIG else tree.args:
            yield from _outside_means(argument)
