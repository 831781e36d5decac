"""Dots between the first terms and a general last one: 1 + 1/3 + ... + 1/(2m - 1), or x_1, ..., x_n."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ...terms import InputError, fresh_name
from ..drafts import ONE, OO, Draft, draft, free_in, num, shifted, var
from ..scanning.tokens import Source
from .guessed_values import look_equal
from .names import Context
from .written import Piece

_LONGEST_RUN, _LARGEST_TERM = 8, 80
_ARITHMETIC = ("num", "var", "add", "sub", "mul", "pow")


@dataclass(frozen=True)
class Run:
    """The terms that the dots stand for, and the `written` ones before them."""

    body: Draft
    index: Draft
    first: Draft
    last: Draft
    written: int

    def at(self, steps: int) -> Draft:
        return self.body.subs({self.index.name: shifted(self.first, steps)})

    def folded(self, op: str) -> Draft:
        return draft(op, self.body, self.index, self.first, self.last)


def run_between(before: list[Draft], last: Draft, dots: Piece, source: Source, context: Context) -> Run:
    """The one rule that gives the terms before the dots and ends in the term after them."""
    if context.learn_shared_stems(before, last):
        raise _no_rule(dots, source)  # the text is read again, with these names as sequences
    has_entries = any(part.op == "entry" for part in last.parts())
    taken = {*context.places, *context.known.alone, *free_in([*before, last])}
    index = var(next((letter for letter in ("ijkl" if has_entries else "kjil") if letter not in taken), fresh_name("k", taken)))
    for count in range(min(len(before), _LONGEST_RUN), 0, -1) if last.size <= _LARGEST_TERM else ():
        runs = [
            run
            for run in _candidates(before[-count:], last, index)
            if all(map(look_equal, map(run.at, range(count)), before[-count:]))
        ]
        if not runs:
            continue
        if any(not look_equal(run.at(count), runs[0].at(count)) for run in runs):
            raise source.unreadable(dots, "more than one rule fits these terms", "Write another term, or a sum with its ends.")
        if count == 1 and len(before) > 1 and _names(before[-2]) <= _names(last):
            break
        return runs[0]
    raise _no_rule(dots, source)


def _no_rule(dots: Piece, source: Source) -> InputError:
    return source.unreadable(dots, "the dots leave terms to be guessed", "Write a sum or a product with its ends.")


def _names(term: Draft) -> set[str]:
    return {part.name for part in term.parts() if part.key}


def _is_whole(term: Draft) -> bool:
    return all(part.op in _ARITHMETIC and part.value.denominator == 1 and part.value >= 0 for part in term.parts())


def _pieces(term: Draft) -> list[Draft]:
    """Its parts, with those of a number that was written as a fraction."""
    fractions = [part.value for part in term.parts() if part.op == "num"]
    parts = [*term.parts(), *(num(each) for value in fractions for each in (abs(value.numerator), value.denominator))]
    return [part for part in dict.fromkeys(parts) if _is_whole(part)]


def _candidates(written: list[Draft], last: Draft, index: Draft) -> Iterator[Run]:
    for end in _pieces(last):

        def with_index(part: Draft, end: Draft = end) -> Draft:
            is_fraction = part.op == "num" and part.value.denominator == end.value > 1
            return index if part is end else num(part.value.numerator) / index if is_fraction else part

        for body in dict.fromkeys([last.rewritten(with_index), _where_it_differs(written[-1], last, end, index)]):
            for first in dict.fromkeys([*map(num, range(4)), *_pieces(written[0])]):
                is_before = first.value + len(written) <= end.value if first.op == end.op == "num" else end.op != "num"
                if index.name in body.variables and is_before and first.variables <= end.variables | body.variables:
                    yield Run(body, index, first, end, len(written))


def _where_it_differs(earlier: Draft, last: Draft, end: Draft, index: Draft) -> Draft:
    """`last` with the index for `end`, but only where the earlier term has something else: k/n for 2/n and n/n."""
    if earlier is last or last is end or (earlier.op, len(earlier.args)) != (last.op, len(last.args)):
        return index if last is end and earlier is not last else last
    return last.with_args(_where_it_differs(one, other, end, index) for one, other in zip(earlier.args, last.args, strict=True))


def without_dots(op: str, terms: list[Draft | Piece], source: Source, context: Context) -> list[Draft]:
    """The terms of a sum, a product or a maximum, with each run that has dots, which are pieces, as one term."""
    result: list[Draft] = []
    pending = terms[::-1]
    while pending:
        term = pending.pop()
        if isinstance(term, Draft):
            result.append(term)
            continue
        last = pending.pop() if pending else None
        if not isinstance(last, Draft):
            raise _no_rule(term, source)
        run = run_between(result, last, term, source, context)
        is_endless = len(pending) == 1 and isinstance(pending[0], Piece) and pending.pop() is not None
        result[-run.written :] = [draft(op, run.body, run.index, run.first, OO) if is_endless else run.folded(op)]
    return result


def neighbours(run: Run, op: str) -> Draft:
    """x_1 <= ... <= x_n, as a condition on each term and the next."""
    following = run.body.subs({run.index.name: run.index + ONE})
    return draft("all", draft(op, run.body, following), run.index, run.first, shifted(run.last, -1))
