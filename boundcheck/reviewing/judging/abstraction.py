"""From trees to a claim about reals: arithmetic stays as it was written, and all else is a polynomial in named unknowns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from ...kernel.evident.forms import magnitude
from ...terms import FUNCTIONS, ZERO, Relation, Term, apply, fresh_name, num, var
from ..normalising.normal_forms import Normaliser
from ..normalising.word_polynomials import NO_POWERS, Poly, has_words, in_order, monomial_tree, rank, value_of
from ..notation.latex_out import latex
from ..notation.nodes import Node
from .premises import Link

_INTERPRETED = {"ln": "log"} | {name: name for name in "exp abs floor ceil max min sin cos tan sinh cosh tanh".split()}
_RESERVED = {*FUNCTIONS, *"e pi oo E P Var Id dim all or and in real integer vector matrix random function ln inf lambda".split()}
_FONTS = r"\\(math[a-z]+|text|operatorname|frac|top|cdot|mid|langle|rangle|le|ge|in|begin|end)\b"
_LONGEST_NAME = 22


class Abstraction:
    def __init__(self, normaliser: Normaliser) -> None:
        self.normaliser = normaliser
        self.unknowns: dict[Node, Term] = {}

    def names(self, variables: frozenset[str]) -> dict[str, str]:
        return {term.name: latex(tree) for tree, term in self.unknowns.items() if term.name in variables}

    def is_arithmetic(self, tree: Node) -> bool:
        """Whether the kernel sees this node itself, rather than its normal form."""
        if tree.op in ("add", "neg", "num"):
            return True
        if tree.op not in ("mul", "div", "pow") and not (tree.op == "fn" and tree.text in _INTERPRETED):
            return False
        if tree.op == "pow" and tree.args[0].op == "norm" and tree.args[1].text == "2":
            return False
        polys = [self.normaliser.poly(argument) for argument in tree.args]
        if tree.text == "abs" and value_of(polys[0]) is None:
            return any(base in self.normaliser.contents for powers, _ in self.normaliser.poly(tree) for base, _ in powers)
        if tree.op == "pow" and value_of(polys[1]) is None and (value_of(polys[0]) or 0) < 0:
            return False
        return not any(map(has_words, polys))

    def relation(self, link: Link) -> Relation:
        return Relation(self.term(link.left), link.op, self.term(link.right))

    def term(self, tree: Node) -> Term:
        if not self.is_arithmetic(tree):
            return self.of_poly(self.normaliser.poly(tree))
        if tree.op == "num":
            return num(Fraction(tree.text))
        if tree.op == "add":
            return _sum([(-1, self.term(part.args[0])) if part.op == "neg" else (1, self.term(part)) for part in tree.args])
        parts = [self.term(argument) for argument in tree.args]
        if tree.op == "mul":
            return reduce(Term.__mul__, parts)
        if tree.op == "pow" and parts[1] is num(Fraction(1, 2)):
            return apply("sqrt", parts[0])
        return apply(_INTERPRETED[tree.text] if tree.op == "fn" else tree.op, *parts)

    def of_poly(self, poly: Poly) -> Term:
        terms = []
        for monomial in sorted(poly, key=lambda monomial: (poly[monomial] < 0, rank(monomial))):
            (powers, word), weight = monomial, poly[monomial]
            above = [num(magnitude(weight))] if magnitude(weight) != 1 else []
            above += [self._power(base, exponent) for base, exponent in in_order(powers) if exponent > 0]
            above += [self.unknown(monomial_tree((NO_POWERS, word)))] if word else []
            below = [self._power(base, -exponent) for base, exponent in in_order(powers) if exponent < 0]
            product = reduce(Term.__mul__, above) if above else num(1)
            terms.append((1 if weight > 0 else -1, product / reduce(Term.__mul__, below) if below else product))
        return _sum(terms) if terms else ZERO

    def _power(self, base: Node, exponent: int | Fraction) -> Term:
        if (
            base.op == "number"
            and not has_words(inside := self.normaliser.poly(base.args[0]))
            and base not in self.normaliser.words
        ):
            term = self.of_poly(inside)
        else:
            term = self.term(base) if self.is_arithmetic(base) else self.unknown(base)
        return term if exponent == 1 else apply("sqrt", term) if 2 * exponent == 1 else term**exponent

    def unknown(self, tree: Node) -> Term:
        if tree not in self.unknowns:
            self.unknowns[tree] = var(fresh_name(_stem(tree), {*_RESERVED, *(term.name for term in self.unknowns.values())}))
        return self.unknowns[tree]


def _sum(terms: list[tuple[int, Term]]) -> Term:
    whole = terms[0][1] if terms[0][0] > 0 else -terms[0][1]
    for sign, term in terms[1:]:
        whole = whole + term if sign > 0 else whole - term
    return whole


def _stem(tree: Node) -> str:
    """A name that a reader can guess: eta_t, norm_x, sum_a_i."""
    body = tree.args[1] if tree.op in ("sum", "int", "sup", "inf", "prod") else tree
    text = re.sub(_FONTS, " ", latex(body)).replace("^*", " star ").replace("'", " prime ").replace("^+", " plus ")
    prefix = {"norm": "norm", "number": "dot", "fn": "size" if tree.text == "abs" else ""}.get(
        tree.op, tree.op * (body is not tree)
    )
    words = re.findall(r"[A-Za-z0-9]+", f"{prefix} {re.sub('#.', 'i', text)}")
    while len("_".join(words)) > _LONGEST_NAME and len(words) > 1:
        words.pop()
    name = "_".join(words)
    return name + "_" * (name in _RESERVED) if name[:1].isalpha() else f"u{name}"


def where_defined(term: Term) -> Iterator[Relation]:
    """The conditions under which a term has a value."""
    for part in term.subterms():
        if part.op == "div" or (part.op == "pow" and part.args[1].op == "num" and part.args[1].value < 0):
            yield from _not_zero(part.args[1 if part.op == "div" else 0])
        if part.op == "log" or (part.op == "pow" and part.args[1].op != "num"):
            yield part.args[0] > 0
        if part.op == "sqrt" or (part.op == "pow" and part.args[1].op == "num" and part.args[1].value.denominator > 1):
            yield part.args[0] >= 0


def _not_zero(term: Term) -> Iterator[Relation]:
    if term.op in ("mul", "div", "neg", "sqrt", "pow"):
        for factor in term.args[:1] if term.op == "pow" else term.args:
            yield from _not_zero(factor)
    elif term.op != "exp":
        yield term.ne(0)
