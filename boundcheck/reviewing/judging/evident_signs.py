"""The sign of a tree, with its grounds: the hypotheses that show it, and the unknowns that are merely taken to be positive."""

from __future__ import annotations

from typing import NamedTuple

from ..normalising.word_polynomials import UNIT, Monomial, Poly, Rational, minus, rank, ratio, scaled, value_of
from ..notation.nodes import ONE, Node, head_of, negated, sym
from ..surroundings.usage import letter
from .premises import Premise, Setting

Grounds = frozenset[Premise | Node]
NONE: Grounds = frozenset()
_NEVER_NEGATIVE = {"norm": "a norm", "prob": "a probability", "indicator": "an indicator", "abs": "an absolute value or a count"}
_NEVER_NEGATIVE |= {"exp": "an exponential", "factorial": "a factorial", "binomial": "a binomial coefficient", "cosh": "cosh"}
_INDICES = frozenset("ijkmnrst")
_NEVER_NEGATIVE_NAMES = {rf"\mathrm{{{name}}}" for name in ("KL", "kl", "TV", "Var", "var")}


class Sign(NamedTuple):
    #: 1 if it is never negative, -1 if never positive, 0 if not known.
    value: int
    grounds: Grounds = NONE


UNKNOWN = Sign(0)


def assumed(grounds: Grounds) -> list[Node]:
    return sorted((ground for ground in grounds if isinstance(ground, Node)), key=lambda ground: ground.order)


class Signs:
    def __init__(self, setting: Setting) -> None:
        self.normaliser = normaliser = setting.normaliser
        premises, sides = setting.premises, [setting.link.left, setting.link.right]
        #: The hypotheses that compare one atom with a number, and the other inequalities with their gaps.
        self.bounds: dict[Node, list[tuple[Premise, Poly]]] = {}
        self.gaps: list[tuple[Premise, Poly]] = []
        for premise in premises:
            gap = premise.link.gap(normaliser)
            variable = [monomial for monomial in gap if monomial != UNIT]
            if len(variable) == 1 and len(parts := [*variable[0][0], *variable[0][1]]) == 1 and parts[0][1] == 1:
                self.bounds.setdefault(parts[0][0], []).append((premise, gap))
            if premise.link.op != "==":
                self.gaps.append((premise, gap))
        ranges = [part for side in sides for part in side.walk() if part.op == "sum" and part.args[0].op == "range"]
        #: The upper ends of sums, and indices that start from a number.
        self.counts = {part.args[0].args[2] for part in ranges} | {
            part.args[0].args[0] for part in ranges if part.args[0].args[1].op == "num"
        }
        self.ends = {sym(key[0]) for key, symbol in setting.step.table.items() if symbol.range == "count" and not any(key[1:])}
        slots = [part.args[1] for side in sides for part in side.walk() if part.op == "sub"]
        slots += [part for slot in slots if slot.op == "join" for part in slot.args]
        self.indices = {slot for slot in slots if slot.op == "sym" and letter(slot.text) in _INDICES and "math" not in slot.text}
        self.counts |= self.ends | self.indices
        self.measures = {
            key[0] for key, symbol in setting.step.table.items() if symbol.range == "measure"
        } | _NEVER_NEGATIVE_NAMES
        #: What stands under a root or a logarithm, alone or divided by a count.
        self.rooted = {
            part.args[0]
            for side in sides
            for part in side.walk()
            if needs_positive(part) and part.args[0].op in ("sym", "sub", "apply")
        }
        near = (side for premise in premises if premise.is_close for side in (premise.link.left, premise.link.right))
        for part in (part for side in (*sides, *near) for part in side.walk() if needs_positive(part)):
            if part.args[0].op == "div" and part.args[0].args[0].op == "sym" and part.args[0].args[1] in self.ends:
                self.rooted.add(part.args[0].args[0])
        self._atoms: dict[Node, Sign] = {}

    def of_tree(self, tree: Node) -> Sign:
        """By its shape first, since a normal form hides squares."""
        op, args = tree.op, tree.args
        if op == "norm" or (op == "pow" and args[1].op == "num" and args[1].text in ("2", "4") and self._is_number(args[0])):
            return Sign(1)
        found = UNKNOWN
        if op == "neg":
            value, grounds = self.of_tree(args[0])
            return Sign(-value, grounds)
        if op in ("mul", "div") and all(map(self._is_number, args)):
            found = _product([self.of_tree(argument) for argument in args])
        elif op == "add":
            found = _agreed([self.of_tree(argument) for argument in args])
        elif op in ("sum", "mean", "int", "sup", "inf"):
            found = self.of_tree(args[1])
        if found.value and not assumed(found.grounds):
            return found
        other = self.of_poly(self.normaliser.poly(tree))
        return other if other.value and (not found.value or not assumed(other.grounds)) else self._or_assumed(tree, found)

    def _or_assumed(self, tree: Node, sign: Sign) -> Sign:
        """That 1 - x is positive is as plain a condition as that x is."""
        is_complement = (
            tree.op == "add" and tree.args[0] is ONE and len(tree.args) == 2 and negated(tree.args[1]).op in ("sym", "sub")
        )
        return Sign(1, frozenset([tree])) if is_complement and not sign.value else sign

    def _is_measure(self, head: Node) -> bool:
        """Whether it is a measure or a divergence, or the density of one measure against another."""
        if head.op == "derivative":
            return all(not self.measures.isdisjoint(side.symbols) for side in head.args)
        return head.op == "sym" and head.text in self.measures

    def _is_number(self, tree: Node) -> bool:
        return not any(word for _, word in self.normaliser.poly(tree))

    def of_poly(self, poly: Poly) -> Sign:
        found = _agreed([self.of_term(monomial, weight) for monomial, weight in poly.items()]) if poly else Sign(1)
        if found.value and not assumed(found.grounds):
            return found
        for premise, gap in self.gaps:
            lead = max(gap, key=rank)
            if lead in poly and len(gap) <= len(poly) + 1:
                factor = ratio(poly[lead], gap[lead])
                rest = value_of(minus(poly, scaled(gap, factor)))
                if rest is not None and rest * factor >= 0:
                    return Sign(1 if factor > 0 else -1, frozenset([premise]))
        return found

    def of_term(self, monomial: Monomial, weight: Rational) -> Sign:
        powers, word = monomial
        if len(word) > 1 or (word and word[0][1] != 1):
            return UNKNOWN
        odd = [base for base, exponent in (*powers, *word) if exponent.denominator == 1 and exponent % 2]
        return _product([Sign(1 if weight > 0 else -1), *map(self.of_atom, odd)])

    def positive(self, atom: Node) -> Grounds:
        """The grounds on which one may divide by an atom."""
        for premise, gap in self.bounds.get(atom, ()):
            is_lower = premise.link.op != "==" and all(weight > 0 for monomial, weight in gap.items() if monomial != UNIT)
            if is_lower and (gap.get(UNIT, 0) < 0 or (UNIT not in gap and premise.link.op in "<>")):
                return frozenset([premise])
        return NONE if atom in self.ends else frozenset([atom])

    def of_atom(self, atom: Node) -> Sign:
        if atom not in self._atoms:
            self._atoms[atom] = UNKNOWN
            self._atoms[atom] = self._of_atom(atom)
        return self._atoms[atom]

    def _is_multiple_of(self, atom: Node, term: Poly) -> bool:
        """Whether it is the atom times counts and a positive number."""
        [((powers, word), weight)] = term.items()
        return weight > 0 and not word and (atom, 1) in powers and all(base is atom or base in self.ends for base, _ in powers)

    def _of_atom(self, atom: Node) -> Sign:
        if why_never_negative(atom) or atom.op == "num" or atom in self.counts | self.rooted or atom.text.startswith("#"):
            return Sign(1)
        if atom.op == "apply" and self._is_measure(head_of(atom)):
            return Sign(1)
        for premise, gap in self.bounds.get(atom, ()):
            slope = next(weight for monomial, weight in gap.items() if monomial != UNIT)
            if gap.get(UNIT, 0) <= 0 or premise.link.op == "==":
                return Sign(1 if (slope if gap.get(UNIT, 0) <= 0 else -slope) > 0 else -1, frozenset([premise]))
        for premise, gap in self.gaps:
            own = [monomial for monomial in gap if monomial == (frozenset([(atom, 1)]), ())]
            if own and gap[own[0]] > 0 and len(gap) > 1:
                value, grounds = _agreed(
                    [self.of_term(monomial, -weight) for monomial, weight in gap.items() if monomial != own[0]]
                )
                if value > 0 and not assumed(grounds):
                    return Sign(1, grounds | {premise})
        for premise, gap in self.gaps:
            if len(gap) == 1 and self._is_multiple_of(atom, gap):
                return Sign(1, frozenset([premise]))
        if atom.op == "add":
            return self._or_assumed(atom, self.of_poly(self.normaliser.poly(atom)))
        if atom.op in ("sum", "mean", "int", "sup", "inf", "prod"):
            inner = self.of_tree(atom.args[1])
            return inner if inner.value > 0 or atom.op != "prod" else UNKNOWN
        if atom.op == "fn" and atom.text in ("max", "min", "floor", "ceil"):
            signs = [self.of_tree(argument) for argument in atom.args]
            sure = next(
                (sign for sign in signs if sign.value == {"max": 1, "min": -1}.get(atom.text) and not assumed(sign.grounds)), None
            )
            return sure or _agreed(signs)
        if atom.op == "fn" and atom.text == "ln":
            above_one = self.of_poly(minus(self.normaliser.poly(atom.args[0]), {UNIT: 1}))
            return above_one if above_one.value else UNKNOWN
        is_plain = atom.op in ("sym", "sub", "label", "apply") and atom is not sym(r"\dots")
        return Sign(1, frozenset([atom])) if is_plain else UNKNOWN


def needs_positive(part: Node) -> bool:
    """Whether it has a value only where its first argument is not negative."""
    is_root = part.op == "pow" and part.args[1].op == "div" and not part.args[1].symbols
    return part.text == "ln" or is_root or (part.op == "pow" and bool(part.args[1].symbols) and part.args[0].op == "sym")


def why_never_negative(atom: Node) -> str:
    return _NEVER_NEGATIVE.get(atom.text if atom.op == "fn" else atom.op, "")


def _product(signs: list[Sign]) -> Sign:
    value = 1
    for sign in signs:
        value *= sign.value
    return Sign(value, NONE.union(*[sign.grounds for sign in signs])) if value else UNKNOWN


def _agreed(signs: list[Sign]) -> Sign:
    values = {sign.value for sign in signs}
    return Sign(values.pop(), NONE.union(*[sign.grounds for sign in signs])) if len(values) == 1 else UNKNOWN
