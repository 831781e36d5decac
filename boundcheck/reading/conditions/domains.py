"""Conditions: a list of items as a domain."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import reduce

from ...terms import OO, RELATIONS, Domain, Relation, Term
from ..formulas.function_names import MEMBERSHIP_CALLS, RELATION_CALLS
from ..formulas.names import Context
from ..formulas.written import Item, Piece, arguments_of, number_of
from ..scanning.tokens import Source, Token
from .name_lists import RISING, is_closed, is_name, not_a_condition, unshared
from .sets import in_set, listed, of_kind

_MAY_BE_UNDEFINED = {"div", "pow", "sqrt", "log", "log2", "log10", "tan", "asin", "acos", "acosh", "atanh", "gamma", "factorial"}


def flattened(items: list[Item], source: Source) -> list[Item]:
    """With brackets around conditions opened, and Eq(a, b) or Element[n, Integers] written with signs."""
    result, pending = [], items[::-1]
    while pending:
        item = pending.pop()
        piece = item.alone
        name = piece.first.value if piece and piece.form == "structure" else ""
        if piece and (name == "And" or (piece.form == "list" and _holds_conditions(piece))):
            first, *rest = piece.items
            pending += [*reversed(rest), replace(first, separator=first.separator or item.separator)]
        elif piece and (name in RELATION_CALLS or name in MEMBERSHIP_CALLS):
            sides = arguments_of(piece, source)
            if len(sides) != 2:
                raise source.unreadable(piece, f"{name} takes 2 arguments", "Check the commas.")
            result.append(replace(item, sides=sides, relations=[replace(piece.first, value=RELATION_CALLS.get(name, "in"))]))
        else:
            result.append(item)
    return result


def _holds_conditions(piece: Piece) -> bool:
    return any(item.alone is None or item.alone.form in ("list", "structure") for item in piece.items)


def domain_of(items: list[Item], source: Source, context: Context) -> Domain:
    reader = _Conditions(source, context)
    domains = [reader.item(item) for item in unshared(flattened(items, source), source, context)]
    conditions = tuple(condition for domain in domains for condition in domain.conditions)
    return Domain(conditions, frozenset().union(*(domain.integers for domain in domains)))


def define(name: Piece, formula: Piece, source: Source, context: Context) -> Domain:
    variable, term = number_of(name, source), number_of(formula, source)
    if variable.op != "var":
        raise source.unreadable(name, "only a name can be defined", "Write = for an equality.")
    defined = {definition.left.name: definition.right for definition in context.definitions}
    reached = term.variables
    for _ in defined:
        reached = reached.union(*(defined[other].variables for other in reached & defined.keys()))
    if variable.name in reached or defined.get(variable.name, term) is not term:
        cause = f"{variable} is defined {'in terms of itself' if variable.name in reached else 'twice'}"
        raise source.unreadable(name, cause, "Give the new quantity a new name.", formula if formula.end > name.end else None)
    context.declared.add(variable.name)
    if variable.name not in defined:
        context.definitions.append(variable.eq(term))
    if not source.derivation and any(part.op in _MAY_BE_UNDEFINED for part in term.subterms(bound=True)):
        context.notes.append(f"the definition of {variable} is a condition, so points where it has no value are left out")
    return Domain((variable.eq(term),))


@dataclass
class _Conditions:
    source: Source
    context: Context

    def is_closed(self, piece: Piece) -> bool:
        return is_closed(piece, self.context)

    def item(self, item: Item) -> Domain:
        if item.alone or item.continues:
            raise not_a_condition(item, self.source)
        if item.after == "then":
            raise self.source.unreadable(item, "an implication cannot be a condition", "List conditions that all hold.")
        ops = [relation.value for relation in item.relations]
        if ops in ([":="], ["=:"]):
            name, formula = item.sides if ops == [":="] else item.sides[::-1]
            return define(name, formula, self.source, self.context)
        self.check_middle(item)
        domain = Domain()
        for kind in item.kinds:
            for member in self.subjects(item):
                domain &= of_kind(member, kind.value, self.context)
        member_at = None
        for index, relation in enumerate(item.relations):
            left, right = item.sides[index], item.sides[index + 1]
            member_at = index if member_at is None and relation.value in ("in", "not in") else member_at
            if member_at is None:
                domain &= self.link(left, relation, right)
                continue
            members = item.sides[member_at]
            if member_at and self.is_closed(members):
                raise self.source.unreadable(
                    members, "this puts a number in the set", "Say it apart, as in `n in N, n >= 2`.", right
                )
            if members.form == "list" and members.brackets == "()":
                domain &= self.tuple_in_power(members, relation, right)
                continue
            for piece in arguments_of(members, self.source) if members.brackets == "{}" else [members]:
                domain &= self.membership(number_of(piece, self.source), relation, right, is_first=index == member_at)
        return domain

    def subjects(self, item: Item) -> list[Term]:
        """What a word such as `integer` describes."""
        if not item.relations:
            return [number_of(item.sides[0], self.source)]
        names = [side for side in item.sides if is_name(side) and not self.is_closed(side)]
        if len(names) != 1:
            raise self.source.unreadable(
                item, "it is not clear which name this describes", "Say it apart, as in `n integer, n >= 1`."
            )
        return [number_of(names[0], self.source)]

    def check_middle(self, item: Item) -> None:
        """`n >= 1 m >= 2` is two conditions that lack a comma, not a chain through 1*m."""
        for side in item.sides[1:-1]:
            is_spaced = re.fullmatch(r"[-0-9./]+(?:\s|~|\\[ ,;:])+\\?[A-Za-z].*", self.source.quote(side))
            if (
                is_spaced
                and side.form == "product"
                and (side.first.value in ("0", "1") or (is_name(item.sides[0]) and self.is_closed(item.sides[-1])))
            ):
                raise self.source.ambiguous(side, "this may be a product, or two conditions with no comma", ("a comma", "a *"))

    def link(self, left: Piece, relation: Token, right: Piece) -> Domain:
        if relation.value not in RELATIONS:
            raise self.source.unreadable(relation, "this relation cannot be a condition here", "Use <, <=, >, >=, == or !=.")
        small, large = (left, right) if relation.value in (*RISING, "!=") else (right, left)
        if relation.value != "==" and (large.term is OO or small.term is -OO):
            finite = number_of(small if large.term is OO else large, self.source)
            if relation.value in ("<=", ">="):
                self.context.notes.append(f"{finite} is real: infinity itself is not checked")
            return Domain((finite.eq(finite),) if finite.args else ())
        if self.is_closed(left) and self.is_closed(right) and "e" in (left.first.value, right.first.value):
            self.context.notes.append("e is Euler's number; to make it a variable, add `e real`")
        return Domain((Relation(number_of(left, self.source), relation.value, number_of(right, self.source)),))

    def membership(self, member: Term, relation: Token, collection: Piece, *, is_first: bool) -> Domain:
        if relation.value in (("in",) if is_first else ("within",)):
            return in_set(member, collection, self.source, self.context)
        if relation.value in (("not in",) if is_first else ("without",)):
            return Domain(tuple(member.ne(option) for option in listed(collection, self.source)))
        raise self.source.unreadable(relation, "this cannot follow a set", "Separate conditions by commas.")

    def tuple_in_power(self, members: Piece, relation: Token, collection: Piece) -> Domain:
        """`(x, y) in R^2`."""
        pieces, exponent = arguments_of(members, self.source), f"^{len(members.items)}"
        if relation.value != "in" or not collection.first.value.endswith(exponent) or collection.form != "set":
            raise self.source.unreadable(members, "each variable needs its own set", "Write x, y in [0, 1].", collection)
        one = replace(collection, first=replace(collection.first, value=collection.first.value.removesuffix(exponent)))
        return reduce(Domain.__and__, (in_set(number_of(piece, self.source), one, self.source, self.context) for piece in pieces))
