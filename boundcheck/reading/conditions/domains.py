"""Conditions: a list of items as drafts."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ...terms import RELATIONS
from ..drafts import OO, ZERO, Draft, draft, free_in, together
from ..formulas.ellipses import neighbours, run_between
from ..formulas.names import Context
from ..formulas.written import Item, Piece, arguments_of, number_of
from ..scanning.tokens import Source, Token
from .connectives import flattened, with_alternatives
from .for_all import with_quantifiers
from .name_lists import RISING, is_closed, is_name, not_a_condition, unshared
from .property_words import described
from .sets import in_set, listed, of_kind

#: The relations of the Loewner order. Each starts with what the difference is.
LOEWNER = ("psd <=", "psd >=", "pd <=", "pd >=")


def conditions_of(
    items: list[Item], source: Source, context: Context, *, inner: bool = False, leading: bool = False
) -> list[Draft]:
    """If they are `inner`, they stand in an event. If they are `leading`, the claim follows, and every quantifier is its own."""

    def read(segment: list[Item]) -> list[Draft]:
        reader = _Conditions(source, context, inner)
        conditions = [each for item in unshared(segment, source, context) for each in reader.item(item)]
        return conditions + [draft("independent", *subjects) for subjects in reader.independent.values()]

    items = flattened(items, source)
    return read(items) if leading else with_quantifiers(items, read, source, context)


def define(name: Piece, formula: Piece, source: Source, context: Context) -> Draft:
    subject, term = number_of(name, source), number_of(formula, source)
    if not subject.key and subject.op != "value":
        raise source.unreadable(name, "only a name, an entry or a function can be defined", "Write = for an equality.")
    definition = draft(":=", subject, term)
    context.spans.setdefault(definition, (source, name))
    if subject.op != "var":
        context.declared |= subject.variables - context.constants.keys()
        return definition
    defined, reached = context.definitions, term.variables
    for _ in defined:
        reached |= free_in(defined[other] for other in reached & defined.keys())
    if subject.name in reached or defined.setdefault(subject.name, term) is not term:
        cause = f"{subject.name} is defined {'in terms of itself' if subject.name in reached else 'twice'}"
        raise source.unreadable(name, cause, "Give the new quantity a new name.", formula if formula.end > name.end else None)
    context.declare(subject)
    return definition


def gap(op: str, left: Draft, right: Draft) -> Draft:
    """The matrix that a relation of the Loewner order says is positive: the second argument of "gap" less the first."""
    small, large = (left, right) if op.endswith("<=") else (right, left)
    return large if small is ZERO else draft("gap", small, large)


@dataclass
class _Conditions:
    source: Source
    context: Context
    inner: bool
    #: For the place of each word `independent`, what it is said of.
    independent: dict[int, list[Draft]] = field(default_factory=dict)

    def is_closed(self, piece: Piece) -> bool:
        return is_closed(piece, self.context)

    def item(self, item: Item) -> list[Draft]:
        if item.after == "then":
            raise self.source.unreadable(
                item, "an implication cannot be a condition", "Write x <= 0 or y > 1 to say that x > 0 implies y > 1."
            )
        place = next((place for place, side in enumerate(item.sides) if side.term and side.term.op == "run"), None)
        if place is None:
            conditions = self.stated(item)
        else:
            body, index, ends = number_of(item.sides[place], self.source).args[0].bound_parts
            sides = [replace(side, term=body) if side is item.sides[place] else side for side in item.sides]
            conditions = [draft("all", together(self.stated(replace(item, sides=sides))), index, *ends, name="run")]
        for condition in conditions:
            self.context.spans.setdefault(condition, (self.source, item))
            self.check_pi(condition)
        return conditions

    def check_pi(self, condition: Draft) -> None:
        """Nobody states a condition on the number pi."""
        links = condition.args if condition.op == "chain" else ()
        is_bare = any(link.variables == {"pi"} and any(side.op == "var" for side in link.args) for link in links)
        if (
            (condition.variables == {"pi"} or is_bare)
            and not self.inner
            and not any(part.op == "entry" for part in condition.parts())
        ):
            self.context.declared.add("pi")
            self.context.notes += ["pi is a variable here, since a condition speaks of it alone"] * (condition.name != "word")

    def called(self, piece: Piece) -> list[Draft]:
        """all(...), independent(...) or Or(...)."""
        if piece.term is not None:
            return [piece.term]
        if piece.first.value == "independent":
            return [draft("independent", *(number_of(each, self.source) for each in arguments_of(piece, self.source)))]
        alternatives = with_alternatives(piece.items, self.source)
        for each in alternatives:
            if each.alone and each.alone.term and each.alone.form != "condition":
                raise not_a_condition(replace(each, separator=replace(piece.first, value="or")), self.source)
        sides = [conditions_of([replace(each, separator=None)], self.source, self.context, inner=True) for each in alternatives]
        return [draft("or", *map(together, sides))]

    def stated(self, item: Item) -> list[Draft]:
        piece = item.alone
        if piece and (piece.form == "condition" or (piece.form == "structure" and piece.first.value in ("Or", "independent"))):
            return self.called(piece)
        if piece or item.continues:
            raise not_a_condition(item, self.source)
        ops = [relation.value for relation in item.relations]
        if ops in ([":="], ["=:"]):
            name, formula = item.sides if ops == [":="] else item.sides[::-1]
            return [define(name, formula, self.source, self.context)]
        self.check_middle(item)
        member_at = next((index for index, op in enumerate(ops) if op in ("in", "not in")), len(ops))
        return [
            *self.kinds(item),
            *self.chain(item.sides[: member_at + 1], item.relations[:member_at]),
            *self.memberships(item, member_at),
        ]

    def kinds(self, item: Item) -> list[Draft]:
        if not item.kinds:
            return []
        (subject,) = self.subjects(item)
        words = " ".join(kind.value for kind in item.kinds)
        is_word = not item.words and item.kinds[0].start > item.sides[0].start
        if item.words:
            words = re.sub(r"\breals?\b", "", words)  # "a real symmetric matrix"
        conditions = described(subject, item.words, item.kinds[-1], self.source, self.context) if item.words else []
        said = [word for word, _ in item.words]
        if "independent" in said and "rademacher" not in said:
            self.independent.setdefault(item.kinds[-1].start, []).append(subject)
        conditions += of_kind(subject, words, self.context, by_word=is_word)
        is_one_entry = item.sides[0].form == "group" and subject.op == "entry"
        return [draft(each.op, *each.args, name="alone") for each in conditions] if is_one_entry else conditions

    def chain(self, sides: list[Piece], relations: list[Token]) -> list[Draft]:
        for place, dots in enumerate(sides[1:-1], 1):
            if dots.form == "dots" and relations[place - 1].value == relations[place].value in RELATIONS:
                op = relations[place].value
                start = max(
                    (index + 1 for index in range(place) if relations[index].value != op or not is_name(sides[index])), default=0
                )
                before = [number_of(side, self.source) for side in sides[start:place]]
                run = run_between(before, number_of(sides[place + 1], self.source), dots, self.source, self.context)
                first = place - run.written
                return [
                    *self.chain(sides[: first + 1], relations[:first]),
                    neighbours(run, op),
                    *self.chain(sides[place + 1 :], relations[place + 1 :]),
                ]
        links = [link for each in zip(sides, relations, sides[1:], strict=False) for link in self.link(*each)]
        is_chain = len(links) == len(relations) > 1 and all(link.op in RELATIONS for link in links)
        return [draft("chain", *links)] if is_chain and all(a.args[1] is b.args[0] for a, b in pairwise(links)) else links

    def memberships(self, item: Item, member_at: int) -> list[Draft]:
        conditions: list[Draft] = []
        members = item.sides[member_at]
        for index, relation in enumerate(item.relations[member_at:], member_at):
            collection = item.sides[index + 1]
            if member_at and self.is_closed(members):
                cause, remedy = "this puts a number in the set", "Say it apart, as in `n in N, n >= 2`."
                raise self.source.unreadable(members, cause, remedy, collection)
            if members.form == "list" and members.brackets == "()":
                conditions += self.tuple_in_power(members, relation, collection)
            elif relation.value == "union" and members.term and item.relations[member_at].value == "in":
                conditions = [
                    draft("or", together(conditions), together(in_set(members.term, collection, self.source, self.context)))
                ]
            else:
                for piece in arguments_of(members, self.source) if members.brackets == "{}" else [members]:
                    conditions += self.membership(
                        number_of(piece, self.source), relation, collection, is_first=index == member_at
                    )
        return conditions

    def subjects(self, item: Item) -> list[Draft]:
        """What a word such as `integer` describes."""
        if not item.relations or (item.words and item.relations[0].value == "in"):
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

    def link(self, left: Piece, relation: Token, right: Piece) -> list[Draft]:
        if relation.value in LOEWNER:
            return [
                draft(relation.value.split()[0], gap(relation.value, number_of(left, self.source), number_of(right, self.source)))
            ]
        if relation.value not in RELATIONS:
            raise self.source.unreadable(relation, "this relation cannot be a condition here", "Use <, <=, >, >=, == or !=.")
        small, large = (left, right) if relation.value in (*RISING, "!=") else (right, left)
        if relation.value != "==" and (large.term is OO or small.term is -OO):
            finite = number_of(small if large.term is OO else large, self.source)
            if relation.value in ("<=", ">="):
                self.context.notes.append(f"{self.context.quote(finite)} is real: infinity itself is not checked")
            return [draft("==", finite, finite)] if finite.args and not finite.key else []
        if self.is_closed(left) and self.is_closed(right) and "e" in (left.first.value, right.first.value):
            self.context.notes.append("e is Euler's number; to make it a variable, add `e real`")
        return [draft(relation.value, number_of(left, self.source), number_of(right, self.source))]

    def membership(self, member: Draft, relation: Token, collection: Piece, *, is_first: bool) -> list[Draft]:
        if relation.value in (("in",) if is_first else ("within",)):
            return in_set(member, collection, self.source, self.context)
        if relation.value in (("not in",) if is_first else ("without",)):
            return [draft("!=", member, option) for option in listed(collection, self.source)]
        raise self.source.unreadable(relation, "this cannot follow a set", "Separate conditions by commas.")

    def tuple_in_power(self, members: Piece, relation: Token, collection: Piece) -> list[Draft]:
        """`(x, y) in R^2`."""
        pieces, exponent = arguments_of(members, self.source), f"^{len(members.items)}"
        if relation.value != "in" or not collection.first.value.endswith(exponent) or collection.form != "set":
            raise self.source.unreadable(members, "each variable needs its own set", "Write x, y in [0, 1].", collection)
        one = replace(collection, first=replace(collection.first, value=collection.first.value.removesuffix(exponent)))
        return [each for piece in pieces for each in in_set(number_of(piece, self.source), one, self.source, self.context)]
