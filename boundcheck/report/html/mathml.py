"""Terms as MathML, which browsers typeset with no script and no download."""

from __future__ import annotations

import re
import unicodedata
from html import escape

from ...terms import BINDERS, Claim, Domain, Relation, Term
from ...terms.printing import ATOM, POWER, PRODUCT, SIGN, SUM, level

_RELATIONS = {"<": "&lt;", "<=": "≤", ">": "&gt;", ">=": "≥", "==": "=", "!=": "≠", "<~": "≲", ">~": "≳", "~~": "≍"}
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
_FUNCTION_NAMES = {"gamma": "Γ", "digamma": "ψ", "zeta": "ζ", "lambertw": "W", "loggamma": "log Γ"}
_LETTERS = {"ell": "ℓ", "eps": "ε", "oo": "∞", "lambda": "λ", "Lambda": "Λ"}
_THIN_SPACE = '<mspace width="0.17em"/>'


def formula(thing: Term | Claim | Domain) -> str:
    """A <math> element for a term, a claim's relations, or a domain. Its plain text is the element's title."""
    if isinstance(thing, Claim):
        body, text = _chain(thing.sides, thing.ops), thing.text
    elif isinstance(thing, Domain):
        body, text = _domain(thing), str(thing)
    else:
        body, text = _term(thing), str(thing)
    style = "false" if isinstance(thing, Domain) else "true"
    return f'<span class="math" title="{escape(text)}"><math displaystyle="{style}">{body}</math></span>'


def _chain(sides: tuple[Term, ...], ops: tuple[str, ...]) -> str:
    return _term(sides[0]) + "".join(_op(_RELATIONS[op]) + _term(side) for op, side in zip(ops, sides[1:], strict=True))


def _domain(domain: Domain) -> str:
    parts = [_name(name) + _op("∈") + '<mi mathvariant="normal">ℤ</mi>' for name in sorted(domain.integers)]
    previous: Relation | None = None
    for condition in domain.conditions:
        rising = condition.op in ("<", "<=")
        if rising and previous is not None and previous.right is condition.left:
            parts[-1] += _op(_RELATIONS[condition.op]) + _term(condition.right)
        else:
            parts.append(_chain(condition.sides, (condition.op,)))
        previous = condition if rising else None
    return '<mo>,</mo><mspace width="0.4em"/>'.join(_row(part) for part in parts)


def _term(term: Term) -> str:
    op, args = term.op, term.args
    if op == "num":
        return _number(str(term))
    if not args:
        return _name(term.name)
    if op == "neg":
        return _row(_op("−"), _operand(args[0], PRODUCT))
    if op in ("add", "sub"):
        return _row(_term(args[0]), _op("+" if op == "add" else "−"), _operand(args[1], PRODUCT))
    if op == "mul":
        # Side by side, 2 and 1/2 would read as a mixed number, and two words as one.
        dotted = str(args[1])[0].isdigit() and _level(args[1]) > SUM or _is_fraction(args[1])
        left = _term(args[0]) if _level(args[0]) == SIGN else _operand(args[0], PRODUCT)
        return _row(left, _op("⋅") if dotted else _THIN_SPACE, _operand(args[1], PRODUCT))
    if op == "div":
        return f"<mfrac>{_term(args[0])}{_term(args[1])}</mfrac>"
    if op == "pow":
        return f"<msup>{_operand(args[0], ATOM)}{_term(args[1])}</msup>"
    return _application(term)


def _application(term: Term) -> str:
    op, args = term.op, term.args
    if op == "sqrt":
        return f"<msqrt>{_term(args[0])}</msqrt>"
    if op in _FENCES:
        return _fenced(_term(args[0]), _FENCES[op])
    if op == "factorial":
        return _row(_operand(args[0], ATOM), '<mo lspace="0" rspace="0">!</mo>')
    if op == "binomial":
        return _fenced(f'<mfrac linethickness="0">{_term(args[0])}{_term(args[1])}</mfrac>')
    if op in BINDERS:
        body, index, first, last = args
        start = _row(_term(index), _op("="), _term(first))
        return _row(f"<munderover>{_op('∑' if op == 'sum' else '∏')}{start}{_term(last)}</munderover>", _operand(body, PRODUCT))
    name = f'<mi mathvariant="normal">{_FUNCTION_NAMES.get(op, op)}</mi>'
    if op in ("log2", "log10"):
        name = f"<msub><mi>log</mi><mn>{op[3:]}</mn></msub>"
    elif op == "log" and len(args) == 2:
        name, args = f"<msub>{name}{_term(args[1])}</msub>", args[:1]
    return _row(name, _fenced("<mo>,</mo>".join(map(_term, args))))


def _is_fraction(term: Term) -> bool:
    return term.op == "div" or (term.op == "num" and "/" in str(term))


def _level(term: Term) -> int:
    """How tightly the typeset term binds: a sum sign reaches over whatever follows it."""
    if term.op in BINDERS:
        return SUM
    return SIGN if term.op == "num" and term.value < 0 else POWER if term.op == "factorial" else level(term)


def _operand(term: Term, least: int) -> str:
    bare = (
        _level(term) >= least and not str(term).startswith("-") and not (least == ATOM and term.op == "num" and "e" in str(term))
    )
    return _term(term) if bare else _fenced(_term(term))


def _number(text: str) -> str:
    if text.startswith("-"):
        return _row(_op("−"), _number(text[1:]))
    if "/" in text:
        return "<mfrac><mn>{}</mn><mn>{}</mn></mfrac>".format(*text.split("/"))
    digits, _, exponent = text.partition("e")
    if not exponent:
        return f"<mn>{digits}</mn>"
    power = f"<msup><mn>10</mn>{_number(exponent)}</msup>"
    return power if digits == "1" else _row(f"<mn>{digits}</mn>", _op("×"), power)


def _name(name: str) -> str:
    if parts := re.fullmatch(r"([^_]+)_(.+)|(\D+)(\d+)", name):
        stem, index = parts[1] or parts[3], parts[2] or parts[4]
        return f"<msub>{_name(stem)}{f'<mn>{index}</mn>' if index.isdigit() else _name(index)}</msub>"
    letter = _LETTERS.get(name) or _greek(name) or name
    upright = ' mathvariant="normal"' if letter != name and (name[0].isupper() or name == "oo") else ""
    return f"<mi{upright}>{escape(letter)}</mi>"


def _greek(name: str) -> str | None:
    try:
        return (
            unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name}")
            if name[1:].islower()
            else None
        )
    except KeyError:
        return None


def _op(symbol: str) -> str:
    return f"<mo>{symbol}</mo>"


def _row(*parts: str) -> str:
    return f"<mrow>{''.join(parts)}</mrow>"


def _fenced(inside: str, fences: str = "()") -> str:
    # A fence that may stretch is drawn wider, even around a single letter.
    tall = any(tag in inside for tag in ("<mfrac", "<munderover", "<msqrt"))
    left, right = (f'<mo stretchy="{str(tall).lower()}" lspace="0" rspace="0">{fence}</mo>' for fence in fences)
    return _row(left, _row(inside), right)
