"""A step as the search sees it: its sides and hypotheses with their symbols resolved, and one normaliser for them all."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from ..normalising.normal_forms import Normaliser
from ..normalising.operators_on_terms import unknowns_in
from ..normalising.word_polynomials import Poly, TooLong, minus
from ..notation.latex_out import relation_latex
from ..notation.nodes import BIG, TWO, Node, bound_by, sym
from ..notation.vocabulary import ORDERS
from ..steps import Step
from ..surroundings.hypotheses import Hypothesis, is_loewner
from ..surroundings.resolving import Resolver, is_array

MIRRORED = {"<=": ">=", ">=": "<=", "<": ">", ">": "<", "==": "=="}
_HIDING = ("mean", "sup", "inf")
#: These laws often hold with equality, for reasons that stand in prose.
FEWER_CONDITIONS = "an event grows when a condition is dropped"
AT_A_POINT = "a supremum or an infimum bounds the value at a point, which is taken to be in its range"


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
    def cost(self) -> int:
        """How unlikely it is that the author had it in mind."""
        source = self.source
        loses_all = 4 * (not self.link.right.symbols and self.link.op != "==")
        if source is None:
            return 1 + loses_all
        is_in_view = source.is_latest or source.bearing in ("beside", "cited")
        return loses_all + (-2 if is_in_view and not loses_all else 1 if source.bearing == "near" else 3)

    @property
    def is_close(self) -> bool:
        """Whether the paper ties it to the step, so that to contradict it is evidence of a slip."""
        if self.source is None:
            return self.law not in (AT_A_POINT, FEWER_CONDITIONS)
        # Of a chain only the conclusion lasts: the next argument will use its letters again.
        is_stale = self.source.is_link and self.source.bearing == "near" and not self.source.is_latest
        return (not is_stale and self.source.bearing != "far") or self.source.defines or self.source.is_general


class Setting:
    def __init__(self, step: Step, symmetric: bool = False, bits: bool | None = None) -> None:
        parts = [part for side in step.sides for part in side.walk()]
        has_e = any(part.text == "exp" or (part.op == "script" and part.args[0] is sym("e")) for part in parts)
        has_two = any(part.op == "script" and part.args[0] is TWO and part.args[1].symbols for part in parts)
        self.has_log = any(part.op == "fn" and part.text == "log" for part in parts)
        self.bits = self.has_log and has_two and not has_e if bits is None else bits
        is_index = any(part.op in ("sub", "over") and "e" in part.args[part.op == "sub"].symbols for part in parts)
        has_e = not is_index and (has_e or any(part.text in ("ln", "log") for part in parts))
        self.step, self.resolve = step, Resolver(step.table, self.bits, has_e, _ranges(step))
        self.link = Link(self.resolve(step.left), ORDERS[step.sign], self.resolve(step.right))
        bound = frozenset().union(*[bound_by(part.args[0]) for part in parts if part.op in BIG])
        kept = [h for h in step.hypotheses if not _is_of_one_index(h, bound)]
        links = [(Link(self.resolve(h.left), ORDERS[h.sign], self.resolve(h.right)), h) for h in kept]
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


def _ranges(step: Step) -> dict[tuple[str, Node], Node]:
    """For an operator with a bare variable, as in \\sum_i, the one range that it has in the nearest formulas that give any."""
    nearby = [(h.left, h.right) for h in step.hypotheses if h.is_latest or h.bearing in ("beside", "cited")]
    found: dict[tuple[str, Node], set[Node]] = {}
    for sides in (step.sides, [side for pair in nearby for side in pair]):
        own: dict[tuple[str, Node], set[Node]] = {}
        for part in (part for side in sides for part in side.walk() if part.op in ("sum", "prod", "sup", "inf")):
            binder, first = part.args[0], part.args[0].args[0]
            if binder.op == "range" or first.op == "relation":
                own.setdefault((part.op, first if binder.op == "range" else first.args[0]), set()).add(binder)
        found = own | found
    # Beside a bare sum, one over "j != i" or from 2 is most likely a part of it.
    return {
        key: binder
        for key, [binder, *others] in found.items()
        if not others and (binder.args[1].text in ("0", "1") if binder.op == "range" else binder.args[0].text == r"\in")
    }


def _is_of_one_index(hypothesis: Hypothesis, bound: frozenset[str]) -> bool:
    """Whether it seems to speak of one value of a variable that the step binds, as i = 1 and a_i = 0 do in running text."""
    sides = (hypothesis.left, hypothesis.right)
    if hypothesis.bearing == "beside" or bound.isdisjoint(hypothesis.symbols):
        return False
    is_value = hypothesis.sign == "=" and not hypothesis.is_displayed and not all(side.symbols & bound for side in sides)
    return is_value or any(side.op == "sym" and side.text in bound for side in sides)


def _constants(sides: list[Node], others: Iterable[Node]) -> frozenset[Node]:
    """What stands outside every mean and supremum does not vary in them, unless one is of nothing else."""
    found = {unknown for side in sides for unknown in _outside_means(side)}
    for mean in (part for side in (*sides, *others) for part in side.walk() if part.op in _HIDING) if found else ():
        if unknowns_in(mean) <= found:
            found -= unknowns_in(mean)
    return frozenset(found)


def _outside_means(tree: Node) -> Iterator[Node]:
    if unknowns_in(tree) == {tree}:
        yield tree
    elif tree.op not in _HIDING:
        for argument in tree.args[1:] if tree.op in BIG else tree.args:
            yield from _outside_means(argument)
