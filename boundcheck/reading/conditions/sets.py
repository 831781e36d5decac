"""Sets and kinds of number, as the conditions that put a term in them."""

from __future__ import annotations

from functools import reduce

from ..drafts import ONE, OO, ZERO, Draft, draft, num, together
from ..formulas.function_names import INTERVAL_CALLS
from ..formulas.names import Context
from ..formulas.written import Piece, arguments_of, not_a_number, number_of
from ..scanning.tokens import Source, Token
from .property_words import in_space

NATURALS = "the natural numbers start at 1"
#: Each named set, in the words that describe its members.
_NAMED = {
    name: words
    for words, names in {
        "real": "R",
        "positive real": "R>0 R++",
        "nonnegative real": "R>=0 R0+ R+0",
        "negative real": "R<0",
        "real>=1": "R>=1",
        "real>1": "R>1",
        "integer": "Z",
        "natural": "N",
        "positive integer": "Z>0 Z++ Z>=1 N+ N* N>0 N>=1 N1",
        "nonnegative integer": "Z>=0 N0 N>=0 Z0+ Z+0",
    }.items()
    for name in names.split()
}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_LARGEST_LIST = 50


def of_kind(member: Draft, words: str, context: Context, *, by_word: bool = False) -> list[Draft]:
    """`n` as "a positive integer", say. A name that is `real` or `integer` by that very word is never taken to be random."""
    conditions = []
    singular = [word.removesuffix("s") for word in words.split()]
    for word in singular:
        if word == "positive" and "integer" in singular:
            conditions.append(draft(">=", member, ONE))
        elif word in _SIGNS:
            conditions.append(draft(_SIGNS[word], member, ZERO))
        elif word.startswith("real"):
            if member.key:
                context.declare(member)
                conditions.append(draft("real", member, name="word" * by_word))
            conditions += [draft(word[4:-1], member, ONE)] if word != "real" else []
        elif word in ("integer", "whole", "natural", "even", "odd"):
            conditions.append(_integer(member, context, "word" * by_word))
        if word == "natural":
            context.notes.append(NATURALS)
            conditions.append(draft(">=", member, ONE))
        elif word in ("even", "odd"):
            halves = num(2) * draft("floor", member / 2)
            conditions.append(draft("==", member, halves if word == "even" else halves + 1))
    return conditions


def _integer(member: Draft, context: Context, remark: str = "") -> Draft:
    if not member.key:
        return draft("==", draft("floor", member), member)
    context.declare(member)
    return draft("integer", member, name=remark)


def _between(low: Draft, member: Draft, high: Draft, brackets: str = "[]") -> list[Draft]:
    below, above = ("<=" if bracket in "[]" else "<" for bracket in brackets)
    if high is OO:
        return [] if low is -OO else [draft(below.replace("<", ">"), member, low)]
    return [draft(above, member, high) if low is -OO else draft("chain", draft(below, low, member), draft(above, member, high))]


def _shifted(term: Draft, step: int) -> Draft:
    if term.op == "num":
        return num(term.value + step)
    return (
        term.args[0] if term.op == ("add" if step < 0 else "sub") and term.args[1] is ONE else term + 1 if step > 0 else term - 1
    )


def counted(pieces: list[Piece], source: Source) -> tuple[Draft, Draft] | None:
    """The ends of `1, ..., n`, `1, 2, ..., n` or `0, 1, ...`."""
    dots = [index for index, piece in enumerate(pieces) if piece.form == "dots"]
    if not dots:
        return None
    before, after = ([number_of(piece, source) for piece in part] for part in (pieces[: dots[0]], pieces[dots[0] + 1 :]))
    in_order = all(
        _shifted(one, 1) is other or _shifted(other, -1) is one
        for run in (before, after)
        for one, other in zip(run, run[1:], strict=False)
    )
    if not before or not in_order or (before[0].op == "num" and before[0].value.denominator != 1):
        raise source.unreadable(
            pieces[0], "these do not count up by 1 from an integer", "State the rule as conditions.", pieces[-1]
        )
    return before[0], after[-1] if after else OO


def integer_range(collection: Piece, source: Source, context: Context) -> tuple[Draft, Draft] | None:
    """The ends of a set of consecutive integers: [n], {1, ..., n}, range(a, b), the natural numbers."""
    if collection.form == "group" and collection.brackets == "[]":
        context.notes.append(f"{source.quote(collection)} is the integers from 1 to {source.quote(collection)[1:-1]}")
        return ONE, number_of(collection, source)
    if collection.form == "set" and collection.first.value in ("N", "N0", "N_0"):
        context.notes += [NATURALS] * (collection.first.value == "N")
        return ONE if collection.first.value == "N" else ZERO, OO
    if collection.form == "structure" and collection.first.value == "range":
        ends = [number_of(piece, source) for piece in arguments_of(collection, source)]
        if len(ends) > 2:
            raise source.unreadable(collection, "a range with a step is not read", "State the rule as conditions.")
        return ends[0] if len(ends) == 2 else ZERO, _shifted(ends[-1], -1)
    return counted(arguments_of(collection, source), source) if collection.form == "list" else None


def in_range(member: Draft, ends: tuple[Draft, Draft], context: Context) -> list[Draft]:
    return [_integer(member, context), *_between(ends[0], member, ends[1])]


def in_set(member: Draft, collection: Piece, source: Source, context: Context) -> list[Draft]:
    if collection.form == "set" and (space := in_space(member, collection.first, source)):
        context.declare(member, shaped=True)
        return space
    if collection.form == "set":
        return of_kind(member, _words_for(collection.first, source), context)
    if ends := integer_range(collection, source, context):
        return in_range(member, ends, context)
    brackets = INTERVAL_CALLS.get(collection.first.value, "") if collection.form == "structure" else collection.brackets
    pieces = arguments_of(collection, source) if brackets else []
    if brackets == "{}":
        return _one_of(member, collection, source, context)
    if len(pieces) != 2 or brackets not in ("()", "[]", "(]", "[)"):
        raise source.unreadable(
            collection, "this is not a known set", "Write an interval such as (0, 1], a list such as {1, ..., n}, R, Z or N."
        )
    low, high = (end if piece.term is end else number_of(piece, source) for piece, end in zip(pieces, (-OO, OO), strict=True))
    if high is OO and brackets[1] == "]" and collection.form == "list":
        context.notes.append(f"{context.quote(member)} is real: infinity itself is not checked")
    return _between(low, member, high, brackets)


def listed(collection: Piece, source: Source) -> list[Draft]:
    if collection.brackets != "{}" or len(collection.items) > _LARGEST_LIST:
        raise source.unreadable(
            collection, f"a list of at most {_LARGEST_LIST} numbers is needed here", "Write inequalities instead."
        )
    pieces = arguments_of(collection, source)
    if dots := next((piece for piece in pieces if piece.form == "dots"), None):
        raise not_a_number(dots, source)
    return [number_of(piece, source) for piece in pieces]


def _one_of(member: Draft, collection: Piece, source: Source, context: Context) -> list[Draft]:
    """The draft "either" holds the condition for a real variable, and the one for anything else."""
    options = listed(collection, source)
    if len(options) == 1:
        return [draft("==", member, options[0])]
    values = sorted({option.value for option in options})
    if all(option.op == "num" and option.value.denominator == 1 for option in options) and values[-1] - values[0] < _LARGEST_LIST:
        gaps = [draft("!=", member, value) for value in range(int(values[0]), int(values[-1])) if value not in values]
        as_relations = together([*in_range(member, (num(values[0]), num(values[-1])), context), *gaps])
    else:
        as_relations = draft("==", reduce(Draft.__mul__, (member - option for option in options)), ZERO)
    return [draft("either", as_relations, draft("or", *(draft("==", member, option) for option in options)))]


def _words_for(token: Token, source: Source) -> str:
    name = token.value.replace("_", "").replace("^", "")
    if token.value == "Z^+":
        return "positive integer"
    if name in ("R+", "Z+"):
        kind = "" if name == "R+" else " with `x integer`"
        raise source.ambiguous(token, "authors differ on whether this holds 0", ("x > 0", f"x >= 0{kind}"))
    if name not in _NAMED or "^1" in token.value:
        raise source.unreadable(token, "this set is not known", "Use R, Z, N, an interval, R^d or R^(d x d).")
    return _NAMED[name]
