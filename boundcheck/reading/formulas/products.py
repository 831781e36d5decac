"""Products. Writing two things side by side multiplies them, except where a reader could take it otherwise."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ...terms import MEANS, InputError
from ..drafts import Draft, free_in, joined
from ..scanning.spelling import is_word
from ..scanning.tokens import Source, Token
from .ellipses import without_dots
from .function_names import ROOTS
from .names import Context
from .written import OPEN_MEAN, Piece, check_length, number_of

#: Letters that name functions more often than numbers.
_USUALLY_FUNCTIONS = {*"fghoEFGHOPW", "Omega", "Theta", "omega", "phi", "psi", "Phi", "Psi"}
_DIVISIONS = {"/": "div", "//": "floordiv"}
#: Between two vectors, these signs make the inner product.
_DOTS = (r"\cdot", "·", "⋅", "∙", "•", "@")
_RATES = ("O", "o", "Omega", "Theta")
_HINTS = {
    **dict.fromkeys(_RATES, "For a bound up to a constant, write f <~ g."),
    "C": "For a binomial coefficient, write binomial(n, k).",
    "W": "For Lambert's function, write lambertw(x).",
    "Phi": "The normal distribution function is (1 + erf(x/sqrt(2)))/2.",
    "psi": "For the derivative of log Gamma, write digamma(x).",
    "lg": "For a logarithm, write log2(x) or log10(x).",
}


def product(parts: list[Piece | Token], source: Source, context: Context) -> Piece:
    parts = _with_whole_means(parts, source, context)
    left = head = parts[0]
    assert isinstance(left, Piece) and isinstance(head, Piece)
    if len(parts) == 1:
        return head
    check_length(parts[-1], len(parts) // 2, source)
    if any(isinstance(part, Piece) and part.form == "dots" for part in parts):
        return _with_dots(parts, head, source, context)
    first, operator = _factor(left, source, first=True), None
    rest: list[tuple[str, Draft]] = []
    loose, loose_from = left.loose, left.loose_from
    for right in parts[1:]:
        if isinstance(right, Token):
            operator = right
            continue
        if operator is None:
            if loose == "divisor" and not source.mathematica:
                raise _divisor_may_reach(head, left, right, source)
            _check_reach(left, right, loose, loose_from, source)
            _check_numbers(left, right, source)
            _check_names(left, right, source, context)
        elif operator.value in _DIVISIONS and left.loose in ("argument", "root") and not _divides_the_function(left, right):
            raise _may_reach(left, right, left.loose, left.loose_from, source)
        divides = operator is not None and operator.value in _DIVISIONS
        rest.append(
            (_DIVISIONS.get(operator.value if operator else "", "mul"), _factor(right, source, first=operator is not None))
        )
        if operator and source.quote(operator) in _DOTS:
            context.dotted.add(rest[-1][1])
        if operator and operator.value == "//" and right.form == "name" and is_word(right.first.value):
            context.doubt(right.first.value, partial(_may_be_a_comment, operator, right, source))
        if divides and right.form == "product":
            raise unseen_braces(right, source)
        loose, loose_from = ("divisor", right.start) if divides else (right.loose, right.loose_from)
        left, operator = right, None
    return Piece(joined(first, rest), "product", head.start, left.end, head.first, loose, loose_from)


def _with_whole_means(parts: list[Piece | Token], source: Source, context: Context) -> list[Piece | Token]:
    """A mean with no brackets takes in the factors beside it, up to the next mean: E XY, but E X E Y."""
    result: list[Piece | Token] = []
    for part in parts:
        mean = result[-1] if result else None
        if isinstance(mean, Piece) and mean.form == OPEN_MEAN and isinstance(part, Piece) and part.first.value not in MEANS:
            term = number_of(mean, source)
            result[-1] = replace(mean, term=term.with_args([term.args[0] * _factor(part, source, first=False)]), end=part.end)
            context.notes.append(f"the mean in {source.quote(mean, part)} is of the whole product")
        else:
            result.append(part)
    return result


def _with_dots(parts: list[Piece | Token], head: Piece, source: Source, context: Context) -> Piece:
    for part in parts:
        if isinstance(part, Token) and part.value in _DIVISIONS:
            raise source.unreadable(part, "the dots may reach past this sign", "Put the product in brackets.")
    pieces = [part for part in parts if isinstance(part, Piece)]
    listed = [piece if piece.form == "dots" else _factor(piece, source, first=True) for piece in pieces]
    first, *rest = without_dots("prod", listed, source, context)
    return Piece(joined(first, [("mul", each) for each in rest]), "product", head.start, parts[-1].end, head.first)


def unseen_braces(piece: Piece, source: Source) -> InputError:
    inside = source.quote(piece).removeprefix("{").removesuffix("}")
    return source.ambiguous(
        piece, "these braces do not show, so the page reads otherwise", (f"({inside})", f"{inside} without braces")
    )


def _factor(piece: Piece, source: Source, *, first: bool) -> Draft:
    if piece.braced and (piece.form == "sum" or (not first and source.quote(piece).lstrip("{ ")[:1] in ("-", "+"))):
        raise unseen_braces(piece, source)
    return number_of(piece, source)


def _ends_an_argument(left: Piece, right: Piece) -> bool:
    """A function's bare argument ends where the next function begins. A pasted root has lost its bar, so it may not."""
    if right.first.type not in ("FUNCTION", "BIG"):
        return False
    return (left.loose == "root") == (right.first.value in ROOTS)


def _divides_the_function(left: Piece, right: Piece) -> bool:
    """In `log n/n` the divisor cannot be inside, since nobody writes log(n/n)."""
    cancels = left.last_name is not None and right.last_name is not None and left.last_name.value == right.last_name.value
    return cancels or _ends_an_argument(left, right)


def _divisor_may_reach(head: Piece, left: Piece, right: Piece, source: Source) -> InputError:
    dividend = source.text[head.start : left.start].strip()[-60:]
    inside = f"{dividend}({source.quote(left)}{source.times}{source.quote(right)})"
    outside = f"({source.quote(head, left)}){source.times}{source.quote(right)}"
    cause = f"the divisor may end after {source.quote(left)} or after {source.quote(right)}"
    return source.ambiguous(head, cause, (inside, outside), right)


def _may_reach(left: Piece, right: Piece, loose: str, start: int, source: Source) -> InputError:
    before = source.quote(left, Token("", "", start, start))
    inside, whole = (source.quote(Token("", "", start, last.end)) for last in (left, right))
    rest = source.quote(Token("", "", left.end, right.end))
    rest = rest if rest.startswith("/") else source.times + source.quote(right)
    cause = f"the {loose} may end after {inside} or after {source.quote(right)}"
    brackets = "{}" if source.latex and loose == "exponent" else "()"
    readings = [f"{before}{brackets[0]}{text}{brackets[1]}" for text in (whole, inside)]
    return source.ambiguous(left, cause, (readings[0], readings[1] + rest), right)


def _check_reach(left: Piece, right: Piece, loose: str, start: int, source: Source) -> None:
    if not loose or source.mathematica:
        return
    if loose in ("argument", "root") and _ends_an_argument(left, right):
        return
    if loose == "exponent":
        exponent = source.text[start : left.end]
        is_plain = not source.text[start - 1].isspace() and not re.match(r"[-−]\D", exponent)
        if (left.end < right.start and is_plain) or (source.latex and right.form != "name"):
            return
    raise _may_reach(left, right, loose, start, source)


def _value(piece: Piece) -> Fraction | None:
    return piece.term.value if piece.term is not None and piece.term.op == "num" else None


def _check_numbers(left: Piece, right: Piece, source: Source) -> None:
    if source.mathematica or (_value(left) is None and _value(right) is None and right.first.type != "NUMBER"):
        return
    one, other = source.quote(left), source.quote(right)
    as_product, is_spaced = f"{one}{source.times}{other}", left.end < right.start
    after_number = _value(left) is not None and one.rstrip("}")[-1:].isdigit() and "frac" not in one
    if after_number and right.form == "fraction" and 0 < (_value(right) or 0) < 1:
        raise source.ambiguous(left, "this may be a product or a mixed number", (as_product, f"{one} + {other}"), right)
    if is_spaced and re.fullmatch(r"\([0-9.]+\)", other) and not source.text[right.end :].strip(" .\n"):
        raise source.ambiguous(right, "this may be a factor or the equation's number", (as_product, "the formula without it"))
    if right.first.type != "NUMBER" or right.form == "group":
        return
    if after_number:
        is_set_apart = source.latex and "\\" in source.text[left.end : right.start]
        if not is_set_apart or re.fullmatch(r"[0-9]{3}", right.first.value.split(".")[0]):
            raise source.ambiguous(left, "this may be one number or two", (one + other, as_product), right)
    elif right.form == "number" and (not source.latex or left.form == "name"):
        raise source.ambiguous(left, "this number may be a factor or a lost script", (as_product, f"{one}^{other}"), right)


def _check_names(left: Piece, right: Piece, source: Source, context: Context) -> None:
    name = left.last_name
    if source.mathematica and not right.brackets.startswith("["):
        return
    if name and right.form != "bare" and right.first.type == "OPEN" and right.first.value in ("(", "["):
        _check_call(left, name, right, source, context)
    elif name and is_word(name.value) and not source.latex and left.form == "name":
        context.doubt(name.value, lambda: _unknown_word(name, left, right, source))
    if (
        right.form == "name"
        and is_word(right.first.value)
        and not source.latex
        and (left.end < right.start or len(right.first.value) == 2)
    ):
        context.doubt(right.first.value, lambda: _unknown_word(right.first, left, right, source), slight=left.form == "number")


def _may_be_a_comment(sign: Token, word: Piece, source: Source) -> InputError:
    remedy = f"Remove it, or add the condition `{word.first.value} real` for a division that rounds down."
    return source.unreadable(sign, "this may be a remark, or a division", remedy, word)


def _unknown_word(name: Token, left: Piece, right: Piece, source: Source) -> InputError:
    remedy = _HINTS.get(name.value, f"If it is a variable, write {source.quote(left)}*{source.quote(right)}.")
    return source.unreadable(name, f"{name.value} is not a known function, word or variable", remedy)


def _check_call(left: Piece, name: Token, right: Piece, source: Source, context: Context) -> None:
    """`k(2k+1)` is a product and `R(x)` is not; in between, it depends on whether the name is known to be a variable."""
    stem = name.value.split("_")[0]

    def refusal() -> InputError:
        as_product = f"For a product, write {source.quote(left)}{source.times}{source.quote(right)}."
        written = source.quote(name)
        as_function = f"For a function, add the condition `{written} function`, or define it: `{written}(u) := u^2`."
        remedy = (
            _HINTS[stem] if stem in _RATES else f"{as_product * (len(right.items) == 1)} {_HINTS.get(stem, as_function)}".strip()
        )
        return source.unreadable(name, f"{written} may be a factor, or a function that is not known", remedy, right)

    inside = right.items[0].alone if len(right.items) == 1 else None
    if right.first.value == "[" and not source.mathematica and left.form == "name" and name.value not in context.constants:
        terms = [side.term for item in right.items for side in item.sides if side.term is not None]
        context.brackets.append((name.value, free_in(terms), inside is None or inside.form in ("name", "number"), source.latex))
        context.notes.append(f"{source.quote(left, right)} is a product, not an entry")
    if inside is None or inside.form in ("name", "number") or source.mathematica:
        raise refusal()
    if name.value in context.constants:
        return
    needs_brackets = inside.form == "sum" or right.form != "group" or left.form == "power"
    context.doubt(name.value, refusal, slight=needs_brackets and stem not in _USUALLY_FUNCTIONS and not is_word(stem))
    is_repeated = sum(doubted == name.value for doubted, _, _ in context.doubts) > 1
    is_a_family = left.form == "name" and (any(map(str.isalpha, name.mentions)) or name.is_indexed)
    if stem in _USUALLY_FUNCTIONS or (stem in ("gamma", "beta") and source.latex) or is_repeated or is_a_family:
        context.notes.append(f"{name.value} before a bracket is a factor, not a function")
