"""What holds a condition or a mean: E[...], P[...], indicators and cases."""

from __future__ import annotations

import re
from dataclasses import replace

from ...terms import RELATIONS
from ..conditions.domains import conditions_of
from ..drafts import ONE, ZERO, Draft, constant, draft, negated, together
from ..scanning.spelling import LETTERS
from ..scanning.tokens import Source, Token
from .names import Context
from .written import OPEN_MEAN, Item, Piece, arguments_of, number_of

OTHERWISE = constant("otherwise")
_A_NAMED_LAW = re.compile(r"(?:\\math[a-z]+)?\{?\\?[A-Za-z]+\}?(?:[_^]\{?\w\}?)*")
_SCRIPTS = re.compile(r"[_^](?:\{[^{}]*\}|\\?\w)|\\(?:[lc]?dots|math[a-z]+|bm|boldsymbol)")


def event(items: list[Item], source: Source, context: Context) -> Draft:
    """The conditions, which hold together."""
    items = [replace(items[0], separator=None), *items[1:]]
    for item in items:
        for sign in item.relations:
            if sign.value in (":=", "=:"):
                raise source.unreadable(sign, "a definition cannot stand here", "Put it among the conditions.")
    conditions = conditions_of(items, source, context, inner=True)
    if not conditions:
        raise source.unreadable(items[0], "this says nothing", "Write a relation, such as x > 0.")
    return together(conditions)


def mean_of(sign: Token, inside: Draft, brackets: str, source: Source, context: Context) -> Draft:
    """Its `name` is empty in the plain language. Otherwise it is "over", and the names under the sign."""
    if brackets == "[]" and source.quote(sign) in ("E", "Var", "P") and not source.latex:
        return draft(sign.value, inside)
    subjects, _, law = sign.subscript.partition(r"\sim")
    names = [
        LETTERS.get(command, "?") if command else letter
        for command, letter in re.findall(r"\\([A-Za-z]+)|([A-Za-z])", _SCRIPTS.sub("", subjects))
    ]
    if (law and not _A_NAMED_LAW.fullmatch(law)) or re.search(r"[|=<>]", subjects) or "?" in names:
        remedy = "Leave the subscript out, and state what is known of the distribution as conditions."
        raise source.unreadable(sign, "a given distribution is not read", remedy)
    if any(context.laws.setdefault(name, law) != law for name in names if law):
        raise source.unreadable(sign, "one name has two distributions here", "Give each random variable a name of its own.")
    return draft(sign.value, inside, name=" ".join(["over", *names]))


def power_of_mean(base: Piece, exponent: Draft, whole: Piece, source: Source, context: Context) -> Piece:
    """E(X - m)^2 is the mean of the square, whose brackets are needed anyway. E[X - m]^2 is the square of the mean."""
    mean, inside, written = number_of(base, source), base.argument, source.quote(whole)
    if base.form == OPEN_MEAN:
        context.notes.append(f"{written} is the mean of the power")
        return replace(whole, term=mean.with_args([mean.args[0] ** exponent]), form=OPEN_MEAN)
    is_name = inside is not None and inside.items[0].sides[0].form == "name"
    if inside and inside.brackets == "()" and not is_name:
        sign, content = source.quote(base.first), source.quote(inside)
        power = source.quote(Token("", "", base.end, whole.end))
        readings = (f"{sign}[{content}{power}]", f"({source.quote(base)}){power}")
        raise source.ambiguous(whole, "this may be the mean of the power or the power of the mean", readings)
    if mean.name and inside and (inside.brackets == "()" or not is_name):
        context.notes.append(f"{written} is the power of the mean")
    return replace(whole, term=mean**exponent)


def piecewise(name: str, group: Piece, source: Source, context: Context) -> Draft:
    """From the plain language, SymPy's and Mathematica's pairs, NumPy's where, or the rows of `cases`."""
    items = group.items
    if name == "cases":
        rows = _split(items, "case")
        return _branches([(row[0], row[1:]) for row in rows], group, source, context)
    if name == "where":
        if len(items) != 3:
            raise source.unreadable(group, "this takes a condition and two values", "Check the commas.")
        return _branches([(items[1], items[:1]), (items[2], [])], group, source, context)
    rows = _split(items, ",")
    if _is_list(items[0]):
        inner = items[0].sides[0].items
        rows = [[item] for item in [*inner, *(items[1:] or [])]] if _is_list(inner[0]) else rows
        pairs = [row[0].sides[0].items if _is_list(row[0]) else row for row in rows]
        return _branches([(pair[0], pair[1:]) for pair in pairs], group, source, context)
    if len(rows) % 2 == 0 or any(len(row) > 1 for row in rows[::2]):
        raise source.unreadable(group, "the last argument is the value otherwise", "Write piecewise(a, x > 0, b).")
    conditions = [*rows[1::2], []]
    return _branches([(row[0], condition) for row, condition in zip(rows[::2], conditions, strict=True)], group, source, context)


def _is_list(item: Item) -> bool:
    return item.alone is not None and item.alone.form == "list"


def _split(items: list[Item], separator: str) -> list[list[Item]]:
    rows: list[list[Item]] = []
    for item in items:
        if item.after == separator or not rows:
            rows.append([])
        rows[-1].append(item)
    return rows


def _branches(rows: list[tuple[Item, list[Item]]], group: Piece, source: Source, context: Context) -> Draft:
    args: list[Draft] = []
    for number, (value, condition) in enumerate(rows, 1):
        args.append(number_of(arguments_of(replace(group, items=[replace(value, separator=None)]), source)[0], source))
        only = condition[0].alone if len(condition) == 1 else None
        if condition and not (only and only.term and (only.term is OTHERWISE or only.term.name == "True")):
            args.append(event(condition, source, context))
        elif number < len(rows) or number == 1:
            raise source.unreadable(value, "this case has no condition", "Only the last of several cases may lack one.")
    if len(args) == 4 and _are_opposite(args[1], args[3]):
        args.pop()
    if len(args) % 2 == 0:
        context.notes.append("where no case applies there is no value, which is written 1/0")
        args.append(ONE / ZERO)
    return draft("piecewise", *args)


def _are_opposite(one: Draft, other: Draft) -> bool:
    return one.op in RELATIONS and other is negated(one)
