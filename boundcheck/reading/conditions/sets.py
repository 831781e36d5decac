"""Sets and kinds of number, as the conditions that put a term in them."""

from __future__ import annotations

from functools import reduce

from ...terms import ONE, OO, ZERO, Domain, Relation, Term, apply, num
from ..formulas.function_names import INTERVAL_CALLS
from ..formulas.names import Context
from ..formulas.written import Piece, arguments_of, not_a_number, number_of
from ..scanning.tokens import Source, Token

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


def of_kind(member: Term, words: str, context: Context) -> Domain:
    """`n` as "a positive integer", say."""
    domain = Domain()
    singular = [word.removesuffix("s") for word in words.split()]
    for word in singular:
        if word == "positive" and "integer" in singular:
            domain &= Domain((member >= 1,))
        elif word in _SIGNS:
            domain &= Domain((Relation(member, _SIGNS[word], ZERO),))
        elif word.startswith("real"):
            context.declared.update([member.name] * (member.op == "var"))
            domain &= Domain((Relation(member, word[4:-1], ONE),) if word != "real" else ())
        elif word in ("integer", "whole", "natural", "even", "odd"):
            domain &= _integer(member, context)
        if word == "natural":
            context.notes.append(NATURALS)
            domain &= Domain((member >= 1,))
        elif word in ("even", "odd"):
            halves = 2 * apply("floor", member / 2)
            domain &= Domain((member.eq(halves if word == "even" else halves + 1),))
    return domain


def _integer(member: Term, context: Context) -> Domain:
    if member.op != "var":
        return Domain((apply("floor", member).eq(member),))
    context.declared.add(member.name)
    return Domain((), frozenset([member.name]))


def _between(low: Term, member: Term, high: Term, brackets: str = "[]") -> Domain:
    below, above = ("<=" if bracket in "[]" else "<" for bracket in brackets)
    if high is OO:
        return Domain(() if low is -OO else (Relation(low, below, member).mirrored(),))
    return Domain((*([] if low is -OO else [Relation(low, below, member)]), Relation(member, above, high)))


def _shifted(term: Term, step: int) -> Term:
    if term.op == "num":
        return num(term.value + step)
    return (
        term.args[0] if term.op == ("add" if step < 0 else "sub") and term.args[1] is ONE else term + 1 if step > 0 else term - 1
    )


def counted(pieces: list[Piece], source: Source) -> tuple[Term, Term] | None:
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


def integer_range(collection: Piece, source: Source, context: Context) -> tuple[Term, Term] | None:
    """The ends of a set of consecutive integers: [n], {1, ..., n}, range(a, b), the natural numbers."""
    if collection.form == "group" and collection.brackets == "[]":
        context.notes.append(f"{source.quote(collection)} is the integers from 1 to {collection.term}")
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


def in_range(member: Term, ends: tuple[Term, Term], context: Context) -> Domain:
    return _integer(member, context) & _between(ends[0], member, ends[1])


def in_set(member: Term, collection: Piece, source: Source, context: Context) -> Domain:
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
        context.notes.append(f"{member} is real: infinity itself is not checked")
    return _between(low, member, high, brackets)


def listed(collection: Piece, source: Source) -> list[Term]:
    if collection.brackets != "{}" or len(collection.items) > _LARGEST_LIST:
        raise source.unreadable(
            collection, f"a list of at most {_LARGEST_LIST} numbers is needed here", "Write inequalities instead."
        )
    pieces = arguments_of(collection, source)
    if dots := next((piece for piece in pieces if piece.form == "dots"), None):
        raise not_a_number(dots, source)
    return [number_of(piece, source) for piece in pieces]


def _one_of(member: Term, collection: Piece, source: Source, context: Context) -> Domain:
    options = listed(collection, source)
    if len(options) == 1:
        return Domain((member.eq(options[0]),))
    values = sorted({option.value for option in options})
    if all(option.op == "num" and option.value.denominator == 1 for option in options) and values[-1] - values[0] < _LARGEST_LIST:
        gaps = [member.ne(value) for value in range(int(values[0]), int(values[-1])) if value not in values]
        return in_range(member, (num(values[0]), num(values[-1])), context) & Domain(tuple(gaps))
    return Domain((reduce(Term.__mul__, (member - option for option in options)).eq(0),))


def _words_for(token: Token, source: Source) -> str:
    name = token.value.replace("_", "").replace("^", "")
    if token.value == "Z^+":
        return "positive integer"
    if name in ("R+", "Z+"):
        kind = "" if name == "R+" else " with `x integer`"
        raise source.ambiguous(token, "authors differ on whether this holds 0", ("x > 0", f"x >= 0{kind}"))
    if name not in _NAMED or "^1" in token.value:
        raise source.unreadable(token, "a variable is one real number or one integer", "Use R, Z, N or an interval.")
    return _NAMED[name]
