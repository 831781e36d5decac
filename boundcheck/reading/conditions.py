"""Conditions: a list of items as a domain, with bounds and kinds shared along lists of names."""

from __future__ import annotations

import re
from dataclasses import replace

from ..terms import OO, RELATIONS, Domain, Relation, Term
from .context import Context
from .functions import MEMBERSHIP_CALLS, RELATION_CALLS
from .pieces import Item, Piece, arguments_of, number_of
from .sets import counted, in_range, in_set, listed, of_kind
from .tokens import Source, Token

_RISING, _FALLING = ("<", "<="), (">", ">=")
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
    return _Conditions(source, context).read(flattened(items, source))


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


def _is_name(piece: Piece | None) -> bool:
    return piece is not None and piece.form == "name" and piece.first.type == "NAME"


class _Conditions:
    def __init__(self, source: Source, context: Context) -> None:
        self.source = source
        self.context = context

    def read(self, items: list[Item]) -> Domain:
        conditions: list[Relation] = []
        integers: set[str] = set()
        self.check_commas(items)
        index = 0
        while index < len(items):
            domains, index = self.next_group(items, index)
            conditions += [condition for domain in domains for condition in domain.conditions]
            integers.update(*(domain.integers for domain in domains))
        return Domain(tuple(conditions), frozenset(integers))

    def check_commas(self, items: list[Item]) -> None:
        for item in items:
            if item.after == "then":
                raise self.source.unreadable(
                    item.separator or item, "an implication cannot be a condition", "List conditions that all hold."
                )
            if (
                item.after == ","
                and item.separator
                and item.separator.start
                and not any(other.sides[0].form == "dots" for other in items[:50])
            ):
                at = item.separator.start
                before = re.search(r"[0-9]+$", self.source.text[max(0, at - 20) : at])
                after = re.compile(r"[0-9]+").match(self.source.text, at + 1)
                if before and after and (len(after[0]) == 3 or item.alone):
                    place = Token("", "", at - len(before[0]), after.end())
                    readings = (before[0] + after[0], f"{before[0]}.{after[0]}")
                    raise self.source.ambiguous(
                        place, "this comma may separate thousands, mark decimals or end a condition", readings
                    )

    def names_from(self, items: list[Item], index: int, *, leading: bool = False) -> int:
        """Where the run of bare names that starts here ends."""
        end = index
        while (
            end < len(items) and _is_name(items[end].alone) and (items[end].after in (",", "and") or (leading and end == index))
        ):
            end += 1
        return end

    def next_group(self, items: list[Item], index: int) -> tuple[list[Domain], int]:
        """The conditions from one item, with the bare names around it that share it."""
        start = self.names_from(items, index, leading=True)
        if start == len(items) or (
            start > index and not (items[start].after in (",", "and") and _is_name(items[start].sides[0]))
        ):
            raise self.not_a_condition(items[start - 1])
        item, following = items[start], start + 1
        if ranged := self.counting(items, start):
            return [
                in_range(number_of(name.sides[0], self.source), ranged[0], self.context) for name in items[index:following]
            ], ranged[1]
        shared = [replace(item, sides=[name.sides[0], *item.sides[1:]]) for name in items[index:start]] + [item]
        if start == index and _is_name(item.sides[-1]) and not item.continues:
            end = self.names_from(items, following)
            closing = (
                items[end] if end < len(items) and items[end].after in (",", "and") and _is_name(items[end].sides[0]) else None
            )
            names = [item.sides[-1], *(other.sides[0] for other in items[following:end])]
            if closing and self.encloses(item, closing, names):
                names.append(closing.sides[0])
                self.context.notes.append(f"{self.source.quote(item, closing)} bounds each of its names on both sides")
                ops = [*item.relations, *closing.relations]
                return [
                    self.item(replace(item, sides=[item.sides[0], name, *closing.sides[1:]], relations=ops, kinds=closing.kinds))
                    for name in names
                ], end + 1
            if closing and not item.relations and item.kinds:  # "integers m, n >= 1"
                names.append(closing.sides[0])
                return [
                    self.item(replace(closing, sides=[name, *closing.sides[1:]], kinds=item.kinds + closing.kinds))
                    for name in names
                ], end + 1
            if closing and end > following and self.is_closed(item.sides[0]):
                raise self.source.ambiguous(
                    items[following],
                    "this name may share the condition before it or the one after",
                    ("each condition in full", "a semicolon"),
                )
            if not closing:
                shared, following = [replace(item, sides=[*item.sides[:-1], name]) for name in names], end
        return [self.item(each) for each in shared], following

    def counting(self, items: list[Item], start: int) -> tuple[tuple[Term, Term], int] | None:
        """`k = 1, ..., n`: its ends, and the next item's place."""
        if [relation.value for relation in items[start].relations] != ["=="] or items[start].continues:
            return None
        pieces = [items[start].sides[1]]
        for item in items[start + 1 : start + 8]:
            if (
                item.after != ","
                or item.alone is None
                or (len(pieces) > 1 and pieces[-2].form == "dots" and item.alone.form == "name" and pieces[-1].form == "name")
            ):
                break
            pieces.append(item.alone)
        ends = counted(pieces, self.source)
        return ends and (ends, start + len(pieces))

    def is_closed(self, piece: Piece) -> bool:
        return piece.term is not None and self.context.is_closed(piece.term)

    def encloses(self, opening: Item, closing: Item, names: list[Piece]) -> bool:
        """Whether they are the two ends of `0 < x, y < 1`."""
        ops = {relation.value for relation in (*opening.relations, *closing.relations)}
        if len(opening.relations) != 1 or not closing.relations or not (ops <= set(_RISING) or ops <= set(_FALLING)):
            return False
        enclosed = {piece.first.value for piece in names}
        outer = [side.term for side in closing.sides]
        is_apart = all(term is not None and not term.variables & enclosed for term in outer)
        return is_apart and (self.is_closed(opening.sides[0]) or len(names) > 1)

    def not_a_condition(self, item: Item) -> Exception:
        remedy = "Write a relation such as x > 0, or `n integer`."
        if item.after == "&":
            remedy += " For a minimum, write min(a, b)."
        return self.source.unreadable(item, "this is not a condition", remedy)

    def item(self, item: Item) -> Domain:
        if item.alone or item.continues:
            raise self.not_a_condition(item)
        ops = [relation.value for relation in item.relations]
        if ops in ([":="], ["=:"]):
            return define(*(item.sides if ops == [":="] else item.sides[::-1]), self.source, self.context)  # type: ignore[call-arg]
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
            for piece in arguments_of(members, self.source) if members.brackets == "{}" else [members]:
                domain &= self.membership(number_of(piece, self.source), relation, right, is_first=index == member_at)
        return domain

    def subjects(self, item: Item) -> list[Term]:
        """What a word such as `integer` describes."""
        if not item.relations:
            return [number_of(item.sides[0], self.source)]
        names = [side for side in item.sides if _is_name(side) and not self.is_closed(side)]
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
                and (side.first.value in ("0", "1") or (_is_name(item.sides[0]) and self.is_closed(item.sides[-1])))
            ):
                raise self.source.ambiguous(side, "this may be a product, or two conditions with no comma", ("a comma", "a *"))

    def link(self, left: Piece, relation: Token, right: Piece) -> Domain:
        if relation.value not in RELATIONS:
            raise self.source.unreadable(relation, "this relation cannot be a condition here", "Use <, <=, >, >=, == or !=.")
        small, large = (left, right) if relation.value in (*_RISING, "!=") else (right, left)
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
