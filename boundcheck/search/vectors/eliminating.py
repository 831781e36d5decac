"""Equalities that define a vector, a matrix or a parameter, and the proof of an identity that needs them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...kernel.arrays.expansion import array_term, expansion_in, is_euclidean, scaled
from ...kernel.evident.forms import power
from ...kernel.goal import Goal
from ...kernel.opening import WEIGHTS, are_equal
from ...terms import ARRAYS, ONE, ZERO, Relation, Term, fresh_name, var
from ..proving.isolating import solve
from ..proving.plan import Node, is_evident
from ..structures.scalar_closing import atoms_of, by_scalars
from .linearising import has_structure


class Definition(NamedTuple):
    old: Term
    new: Term
    #: The premise that says so, with the earlier definitions put in.
    premise: Relation
    #: For arrays, old - new is the premise's array divided by this.
    divisor: Term = ONE


def vanishing_array(relation: Relation) -> Term | None:
    for one_way in (relation, relation.mirrored()):
        if one_way.op in ("==", "<=") and one_way.right is ZERO and is_euclidean(one_way.left):
            return one_way.left.args[0]
    return None


def _occurs(part: Term, term: Term) -> bool:
    return part in term.subterms(bound=True)


def _is_a_mean(array: Term) -> bool:
    """Expanding another mean may bring it back, so it cannot be put in once and for all."""
    return array.op == "total" and WEIGHTS.name in array.variables


class Eliminations:
    """Call it on a term, to have each definition put in. What holds at the index `moving` defines nothing that lacks it."""

    def __init__(self, goal: Goal, moving: str = "", among: Iterable[Relation] | None = None) -> None:
        """Only the premises `among` may be definitions, if that is given."""
        self.moving, self.among = moving, set(goal.premises if among is None else among)
        self.context, self.kernel = goal.context, expansion_in(goal.context)
        self.definitions: list[Definition] = []
        self._done: dict[Term, Term] = {}
        #: The premises that are no definitions.
        self.others = list(goal.premises)
        while found := min(self._options(), key=lambda option: option[0], default=None):
            _, premise, definition = found
            self.others.remove(premise)
            self.definitions.append(definition)
            self._done.clear()

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            changed = term
            for old, new, *_ in self.definitions:
                changed = changed.replace(dict.fromkeys(self._spellings(old, [changed]), old)).replace({old: new})
            self._done[term] = changed
        return self._done[term]

    def in_words(self, *terms: Term) -> str:
        """A sentence for each definition that these terms need."""
        needed = [each for each in self.definitions if any(_occurs(each.old, term) for term in terms)]
        return "".join(f"Put {old} = {ZERO if new is ZERO * old else new}. " for old, new, *_ in needed)

    def relation(self, relation: Relation) -> Relation:
        return Relation(self(relation.left), relation.op, self(relation.right))

    def _spellings(self, old: Term, terms: Iterable[Term]) -> list[Term]:
        """Other ways in which these terms write `old`, as x[t + 1 - 1] writes x[t]."""
        if not old.args:
            return []
        meaning = self.kernel.array if old.sort in ARRAYS else self.kernel.form
        parts = dict.fromkeys(part for term in terms for part in term.subterms(bound=True) if part.op == old.op)
        alike = (part for part in parts if part is not old and part.sort is old.sort and part.variables <= self.context.variables)
        return [part for part in alike if meaning(part) == meaning(old)]

    def _options(self) -> Iterator[tuple[tuple[int, ...], Relation, Definition]]:
        """Parameters go first, and gradients last, since what they are taken at may still change."""
        for premise in self.others:
            if premise.op in ("==", "<=", ">=") and premise in self.among:
                relation = self.relation(premise)
                array = vanishing_array(relation)
                found = self._of_array(relation, array) if array else self._of_real(relation) if premise.op == "==" else ()
                for position, definition in enumerate(found):
                    old = definition.old
                    is_whole = old.op == "var" and old.name in self.context.integers
                    if self.moving in relation.variables - old.variables:
                        continue
                    yield (old.op in ("grad", "total"), old.sort in ARRAYS, is_whole, position), premise, definition

    def _of_real(self, relation: Relation) -> Iterator[Definition]:
        names = [var(name) for name in sorted(relation.variables - {name for name, _ in relation.gap.scope})]
        unknowns = [*relation.sides, *names, *atoms_of(relation)]
        x = var(fresh_name("x", self.context.variables))
        for old in dict.fromkeys(part for part in unknowns if part.op in ("var", "entry") and not has_structure(part)):
            other = relation.right if old is relation.left else relation.left if old is relation.right else None
            if other is None and not has_structure(relation.gap):
                other = solve(self.context, relation.gap.replace({old: x}), x.name)
            if other is not None and not _occurs(old, other) and self.context.obstacle(other) is None:
                yield Definition(old, other, relation)

    def _of_array(self, relation: Relation, difference: Term) -> Iterator[Definition]:
        if difference.op == "minus" and difference.args[0].op in ("symbol", "entry") and not _occurs(*difference.args):
            old, new = difference.args
            if not self._spellings(old, [new]) and not old.kind.fixed:
                yield Definition(old, new, relation)
        array = self.kernel.array(difference)
        for word, coefficient in array.items():
            if (
                len(word) == 1
                and word[0].term is word[0].base
                and not _is_a_mean(word[0].base)
                and self.context.shows(coefficient.term.ne(0))
            ):
                old, rest = word[0].base, {other: c for other, c in array.items() if other != word}
                new = array_term(scaled(rest, power(coefficient, -1).scaled(-1)), old)
                if (not rest or not _occurs(old, new)) and self.context.obstacle(new) is None:
                    yield Definition(old, new, relation, coefficient.term)

    def identity(self, node: Node) -> None:
        """Close a goal that the expansion shows, once the definitions are put in."""
        if not self._is_closed_by_expanding(node):
            self.put_in(node).apply("expand")

    def put_in(self, node: Node) -> Node:
        for old, new, premise, divisor in self.definitions:
            if not premise.variables <= node.goal.variables:
                continue
            rule = "exchange" if old.sort in ARRAYS else "substitute"
            goal = node.goal
            for spelling in self._spellings(old, [side for r in (goal.conclusion, *goal.premises) for side in r.sides]):
                same, node = node.apply(rule, old=spelling, new=old)
                same.apply("expand")
                premise = premise.replace({spelling: old})
            equality, node = node.apply(rule, old=old, new=new)
            _show_equal(equality, premise, divisor, old, new)
        return node

    def _is_closed_by_expanding(self, node: Node) -> bool:
        gap = node.goal.conclusion.gap
        if self(gap) is not gap:
            return False
        node.apply("expand")
        return True


def orthogonal(node: Node, premise: Relation, difference: Term, relation: Relation) -> Node:
    """Go on with a relation that says that the premise's vector, which is 0, is orthogonal to another."""
    showing, rest = node.apply("cut", lemma=relation)
    equality, showing = showing.apply("exchange", old=difference, new=ZERO * difference)
    _show_equal(equality, premise, ONE, difference, ZERO * difference)
    showing.apply("expand")
    return rest


def _show_equal(node: Node, premise: Relation, divisor: Term, old: Term, new: Term) -> None:
    if is_evident(node.goal, node.goal.conclusion):
        node.apply("evident")
    elif old.sort in ARRAYS:
        given = premise.left if premise.right is ZERO else premise.right
        link = (given**2).eq(divisor**2 * are_equal(old, new).left ** 2)
        expanding, node = node.apply("cut", lemma=link)
        expanding.apply("expand")
        by_scalars(node, [premise, link, *([divisor.ne(0)] if divisor.variables else [])])
    else:
        by_scalars(node, [relation for relation in node.goal.premises if not has_structure(relation.gap)])
