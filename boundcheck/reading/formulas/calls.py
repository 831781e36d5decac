"""Functions applied, with or without brackets, and sums and products in every notation."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...terms import BINDERS, ONE, OO, Term, apply
from ..conditions.sets import integer_range
from ..scanning.tokens import Source, Token
from .function_names import LOGARITHMS, ROOTS, STRUCTURES, TABLE
from .names import Context
from .products import unseen_braces
from .written import Item, Piece, arguments_of, number_of

_INVERSES = {"log": "exp", "ln": "exp", "exp": "log"} | {
    name: f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
}
ODD_ROOTS = "a root is a power, so it has no value at a negative number"
_ENDS = r"Give the index and both ends: sum(1/k, k, 1, n), or \sum_{k=1}^{n}."


@dataclass
class Head:
    """A function's or a big operator's name, with its scripts."""

    token: Token
    below: Piece | None
    above: Piece | None
    end: int

    @property
    def start(self) -> int:
        return self.token.start


def call(head: Head, group: Piece, source: Source, context: Context) -> Piece:
    name = head.token.value
    if not group.brackets:
        return bare(head, group, source, context)
    result = Piece(None, "call", head.start, group.end, head.token)
    if name in STRUCTURES:
        return replace(result, form="structure", items=group.items)
    if group.brackets not in ("()", "[]", "{}"):
        raise source.unreadable(group, "these brackets do not match", "Close each with one of its own kind.")
    only = group.items[0].alone if len(group.items) == 1 else None
    if only and only.form == "list" and name in ("min", "max", *BINDERS):
        group = only
    if name in BINDERS:
        return replace(result, term=_called_binder(name, group, source, context))
    arguments = [number_of(piece, source) for piece in arguments_of(group, source)]
    return replace(result, term=_applied(head, arguments, result, source, context))


def bare(head: Head, argument: Piece, source: Source, context: Context) -> Piece:
    """`ln x`. Its argument is the one factor that follows."""
    if argument.braced and argument.form == "sum" and head.token.value not in ("exp", "sqrt"):
        raise unseen_braces(argument, source)
    result = Piece(None, "bare", head.start, argument.end, head.token)
    is_root = head.token.value in ROOTS
    if is_root and argument.form == "power" and not argument.braced:
        sign, inside = source.quote(head), source.quote(argument)
        raise source.ambiguous(
            result, "the power may be inside the root or outside it", (f"{sign}({inside})", f"({sign}...)^...")
        )
    if head.token.value in (*STRUCTURES, *BINDERS):
        raise source.unreadable(result, "this function needs brackets", "Put its arguments in brackets.")
    result.term = _applied(head, [number_of(argument, source)], result, source, context)
    if argument.form != "fence" and not (argument.braced and head.token.value in ("exp", "sqrt")):
        result.loose, result.loose_from = "root" if is_root else "argument", argument.start
    result.last_name = argument.last_name if argument.form == "name" else None
    if argument.form == "bare" and not argument.braced:
        result.loose, result.loose_from = argument.loose, argument.loose_from
    return result


def _applied(head: Head, arguments: list[Term], whole: Piece, source: Source, context: Context) -> Term:
    name = head.token.value
    if head.below:
        if name != "log" or len(arguments) != 1:
            cause = "a maximum or minimum over a set has no formula" if name in ("min", "max") else "only log takes a base"
            raise source.unreadable(head, cause, "List the arguments in brackets, or name the quantity as a variable.")
        base = number_of(head.below, source)
        name, arguments = (f"log{base}", arguments) if base.op == "num" and base.value in (2, 10) else (name, [*arguments, base])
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
    if name == "cbrt":
        context.notes.append(ODD_ROOTS)
    term = function.build(*arguments)
    if head.above is None:
        return term
    power, written = number_of(head.above, source), source.quote(head.token)
    if power.op == "num" and power.value == -1:
        inverse = f"{_INVERSES[name]}(...)" if name in _INVERSES else "the inverse's formula"
        raise source.ambiguous(head, "this may be the reciprocal or the inverse function", (f"1/{written}(...)", inverse))
    if head.above.form == "group":
        raise source.ambiguous(
            head, "this may be a power or a repeated function", (f"({written}(...))^k", f"{written}({written}(...))")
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


def big(head: Head, body: Piece, source: Source, context: Context) -> Piece:
    r"""\sum_{k=1}^n, with the product that follows as its term."""
    items = head.below.items if head.below and head.below.term is None else []
    ends = _ends(items[0], head.above, source, context) if len(items) == 1 else None
    if ends is None:
        raise source.unreadable(head, "the range is not given in full", _ENDS)
    whole = Piece(None, "big", head.start, body.end, head.token)
    term = number_of(body, source)
    if body.braced and body.form == "sum":
        raise unseen_braces(body, source)
    if head.token.value == "prod" and body.form == "product" and not body.braced and term.op in ("mul", "div"):
        last = term.args[1]
        if last.op in BINDERS or ends[0].name not in last.variables:
            readings = (f"{source.quote(head)} ({source.quote(body)})", "the last factor before the product")
            raise source.ambiguous(whole, "the last factor may be inside the product or after it", readings)
    whole.term = _binder(head.token.value, term, *ends, whole, source, context)
    return whole


def _ends(below: Item, above: Piece | None, source: Source, context: Context) -> tuple[Term, Term, Term] | None:
    ops = [relation.value for relation in below.relations]
    if below.continues or below.kinds:
        return None
    if ops == ["in"] and above is None:
        ends = integer_range(below.sides[1], source, context)
        return ends and (number_of(below.sides[0], source), *ends)
    sides = [_end(side, source) for side in below.sides]
    if ops == ["=="] and above:
        return sides[0], sides[1], _end(above, source)
    if ops in ([">="], [">"]) and above is None:
        return sides[0], sides[1] if ops == [">="] else sides[1] + 1, OO
    if len(ops) == 2 and set(ops) <= {"<", "<="} and above is None:
        return (
            sides[1],
            sides[0] if ops[0] == "<=" else sides[0] + 1,
            sides[2] if ops[1] == "<=" or sides[2] is OO else sides[2] - 1,
        )
    return None


def _end(piece: Piece, source: Source) -> Term:
    return OO if piece.term is OO else number_of(piece, source)


def _called_binder(name: str, group: Piece, source: Source, context: Context) -> Term:
    """sum(f, k, 1, n), SymPy's Sum(f, (k, 1, n)), Mathematica's Sum[f, {k, 1, n}], or Python's sum(f for k in range(n))."""
    first, *rest = group.items
    if len(rest) == 1 and rest[0].after == "for" and first.alone and (ends := _ends(rest[0], None, source, context)):
        return _binder(name, number_of(first.alone, source), *ends, group, source, context)
    body, *ranges = arguments_of(group, source)
    lists = [arguments_of(piece, source) for piece in ranges] if all(piece.form == "list" for piece in ranges) else [ranges]
    is_mathematica = bool(ranges) and ranges[0].brackets == "{}"
    if not lists or any(len(parts) != 3 and not (len(parts) == 2 and is_mathematica) for parts in lists):
        raise source.unreadable(group, "the range is not given in full", _ENDS)
    term = number_of(body, source)
    for index, *start, last in reversed(lists) if is_mathematica else lists:
        first_end = number_of(start[0], source) if start else ONE
        term = _binder(name, term, number_of(index, source), first_end, _end(last, source), group, source, context)
    return term


def _binder(name: str, body: Term, index: Term, first: Term, last: Term, place: Piece, source: Source, context: Context) -> Term:
    if index.op != "var" or OO in (*first.subterms(), *last.args):
        raise source.unreadable(place, "the index must be a name, and the first end finite", _ENDS)
    for variable in sorted(body.variables):
        if index.name in context.mentions.get(variable, ()):
            remedy = f"Write its formula in {index.name}, write out the terms, or name the whole {name} as a variable."
            raise source.unreadable(place, f"{variable} is a sequence: it changes with {index.name}", remedy)
    return apply(name, body, index, first, last)
