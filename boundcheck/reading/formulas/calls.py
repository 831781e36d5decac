"""Functions applied, with or without brackets."""

from __future__ import annotations

from dataclasses import replace

from ...terms import MEANS, SIGNATURES
from ..drafts import OO, Draft, draft
from ..scanning.tokens import Source, Token
from . import events
from .binders import Head, called_binder
from .ellipses import without_dots
from .function_names import LAWS, LOGARITHMS, ROOTS, STRUCTURES, TABLE
from .names import Context
from .products import unseen_braces
from .written import OPEN_MEAN, Piece, arguments_of, number_of

_INVERSES = {"log": "exp", "ln": "exp", "exp": "log"} | {
    name: f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
}
ODD_ROOTS = "a root is a power, so it has no value at a negative number"
_WITH_CASES = ("piecewise", "cases", "where")
_WITH_AN_EVENT = ("probability", "indicator")


def _binds(name: str) -> bool:
    return name in SIGNATURES and SIGNATURES[name].binds


def call(head: Head, group: Piece, source: Source, context: Context) -> Piece:
    name = head.token.value
    if not group.brackets:
        return bare(head, group, source, context)
    result = Piece(None, "call", head.start, group.end, head.token)
    if name in STRUCTURES or name == "independent":
        return replace(result, form="structure", items=group.items)
    if group.brackets not in ("()", "[]", "{}"):
        raise source.unreadable(group, "these brackets do not match", "Close each with one of its own kind.")
    only = group.items[0].alone if len(group.items) == 1 else None
    if only and only.form == "list" and (name in ("min", "max") or _binds(name)):
        group = only
    if name in ("min", "max") and len(group.items) > 1 and group.items[1].after == "for":
        name = f"{name}over"
    if name not in TABLE or name in (*_WITH_CASES, *_WITH_AN_EVENT) or _binds(name):
        if head.below or head.above:
            raise source.unreadable(head, "this takes no script", "Put a power after its bracket.")
        result.term = _with_conditions(name, head.token, group, source, context)
        if name == "mean" and group.brackets == "()" and only and only.form in ("sum", "big"):
            return replace(result, form=OPEN_MEAN)
        return replace(result, form="condition" if name in LAWS else "call", argument=group if name == "mean" else None)
    pieces = arguments_of(group, source)
    if name in ("min", "max") and any(piece.form == "dots" for piece in pieces):
        listed = [piece if piece.form == "dots" else number_of(piece, source) for piece in pieces]
        terms = without_dots(f"{name}over", listed, source, context)
        return replace(result, term=terms[0] if len(terms) == 1 else _applied(head, terms, result, source, context))
    unbounded = SIGNATURES[name].unbounded if name in SIGNATURES else ()
    arguments = [
        OO if place in unbounded and piece.term is OO else number_of(piece, source) for place, piece in enumerate(pieces)
    ]
    return replace(result, term=_applied(head, arguments, result, source, context))


def _with_conditions(name: str, sign: Token, group: Piece, source: Source, context: Context) -> Draft:
    """A call whose arguments are not just a list of numbers."""
    if name in _WITH_CASES:
        return events.piecewise(name, group, source, context)
    if name == "indicator":
        return draft(name, events.event(group.items, source, context))
    if name == "probability":
        return events.mean_of(sign, events.event(group.items, source, context), group.brackets, source, context)
    if name in MEANS:
        inside, *others = arguments_of(group, source)
        if others:
            raise source.unreadable(group, "a mean is of one term", "Check the commas.")
        return events.mean_of(sign, number_of(inside, source), group.brackets, source, context)
    count = next((place for place, item in enumerate(group.items) if item.after in (",", "for") and place), len(group.items))
    first, rest = replace(group, items=group.items[:count]), group.items[count:]
    body = events.event(first.items, source, context) if name == "all" else number_of(arguments_of(first, source)[0], source)
    return called_binder(name, body, rest, group, source, context)


def bare(head: Head, argument: Piece, source: Source, context: Context) -> Piece:
    """`ln x`. Its argument is the one factor that follows."""
    if argument.braced and argument.form == "sum" and head.token.value not in ("exp", "sqrt"):
        raise unseen_braces(argument, source)
    result = Piece(None, "bare", head.start, argument.end, head.token)
    is_root = head.token.value in ROOTS
    if is_root and argument.form == "power" and not argument.braced:
        sign, inside = source.quote(head), source.quote(argument)
        raise source.ambiguous(
            result, "the power may be inside the root or outside it", (f"{sign}({inside})", "brackets around the root")
        )
    if head.token.value in ("mean", "variance") and not head.below and not head.above:
        term = events.mean_of(head.token, number_of(argument, source), "", source, context)
        loose = argument.loose if head.token.value == "mean" else "argument"
        return replace(result, term=term, form=OPEN_MEAN if term.op == "mean" else "bare", loose=loose, loose_from=argument.start)
    if head.token.value not in TABLE or head.token.value in (*_WITH_CASES, *_WITH_AN_EVENT) or _binds(head.token.value):
        raise source.unreadable(result, "this function needs brackets", "Put its arguments in brackets.")
    result.term = _applied(head, [number_of(argument, source)], result, source, context)
    if argument.form != "fence" and not (argument.braced and head.token.value in ("exp", "sqrt")):
        result.loose, result.loose_from = "root" if is_root else "argument", argument.start
    result.last_name = argument.last_name if argument.form == "name" else None
    if argument.form == "bare" and not argument.braced:
        result.loose, result.loose_from = argument.loose, argument.loose_from
    return result


def _applied(head: Head, arguments: list[Draft], whole: Piece, source: Source, context: Context) -> Draft:
    name = head.token.value
    if head.below:
        if name != "log" or len(arguments) != 1:
            raise source.unreadable(head, "only log takes a base", "Leave the subscript out.")
        base = number_of(head.below, source)
        name, arguments = (
            (f"log{base.value}", arguments) if base.op == "num" and base.value in (2, 10) else (name, [*arguments, base])
        )
    function = TABLE[name]
    if not function.least <= len(arguments) <= function.most:
        wanted = str(function.least) if function.least == function.most else f"{function.least} to {function.most}"
        raise source.unreadable(
            whole, f"{source.quote(head.token)} takes {wanted} argument(s), not {len(arguments)}", "Check the commas."
        )
    if name == "Log" and len(arguments) == 2 and source.text[whole.end - 1] != "]":
        raise source.ambiguous(whole, "the base may be the first argument or the second", ("log(x, base)", "Log[base, x]"))
    if name == "log" and len(arguments) == 1:
        context.notes.append("log is the natural logarithm")
    if name == "Phi":
        context.notes.append("Phi is the distribution function of the standard normal law")
    if name == "cbrt":
        context.notes.append(ODD_ROOTS)
    term = function.build(*arguments)
    if head.above is None:
        return term
    power, written = number_of(head.above, source), source.quote(head.token)
    rest = source.quote(Token("", "", head.end, whole.end))
    rest = rest if rest.startswith(("(", r"\left")) else f"({rest})"
    if power.op == "num" and power.value == -1:
        inverse = f"{_INVERSES[name]}{rest}" if name in _INVERSES else "the inverse's formula"
        raise source.ambiguous(whole, "this may be the reciprocal or the inverse function", (f"1/{written}{rest}", inverse))
    if head.above.form == "group":
        raise source.ambiguous(
            whole, "this may be a power or a repeated function", (f"({written}{rest})^2", f"{written}({written}{rest})")
        )
    return term**power


def check_power_of_call(base: Piece, exponent: Piece | None, whole: Piece, source: Source, context: Context) -> None:
    r"""In LaTeX, \log(x)^n and \log(n)! are often meant to be inside the logarithm."""
    if source.latex and base.form == "call" and base.first.value in LOGARITHMS:
        if exponent is None or exponent.term is None or exponent.term.variables:
            name, rest = source.quote(base.first), source.quote(Token("", "", base.first.end, whole.end))
            outside = f"({source.quote(base)}){source.quote(Token('', '', base.end, whole.end))}"
            raise source.ambiguous(whole, "this may apply to the logarithm or to its argument", (outside, f"{name}({rest})"))
        context.notes.append(f"{source.quote(whole)} is a power of the logarithm")
