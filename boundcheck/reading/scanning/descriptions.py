"""Words that say what a name is: `x vector`, `f is L-smooth and convex`, `f: R^d -> R`. A run of them becomes one token."""

from __future__ import annotations

import re
from dataclasses import replace

from .tokens import CLOSERS, ENDS_OPERAND, OPENERS, Token

_PHRASES = {
    "psd": r"psd|PSD|p\.s\.d\.?|positive[-\s]+semi-?\s?definite",
    "pd": r"pd|PD|SPD|positive[-\s]+definite",
    "symmetric": "symmetric",
    "matrix": r"(?:square\s+)?matri(?:x|ces)",
    "unit": r"unit\s+vectors?",
    "vector": "vectors?",
    "rademacher": r"[Rr]ademacher(?:\s+(?:signs?|variables?))?",
    "predictable": "predictable|previsible",
    "sign_dependent": r"sign(?:\\?_|[-\s]+)dependent|(?:depends?|depending|dependent)\s+on\s+the\s+signs",
    "random": r"random(?:\s+variables?)?|r\.v\.s?",
    "iid": r"i\.?\s?i\.?\s?d\.?",
    "independent": r"(?:jointly\s+|mutually\s+)?independent",
    "increasing": r"increasing|non-?\s?decreasing",
    "strongly_convex": r"strongly[-_\s]+convex",
    "convex": "convex",
    "concave": "concave",
    "smooth": "smooth",
    "lipschitz": r"[Ll]ipschitz(?:\s+continuous)?",
    "differentiable": r"(?:continuously\s+)?differentiable",
    "function": "functions?",
}
_ANY_PHRASE = "|".join(f"(?P<{word}>{pattern})" for word, pattern in _PHRASES.items())
_COPULA = r"(?:is|are|be)(?:\s+(?:an?|both|each))?(?![A-Za-z0-9_])"
#: One word, perhaps after `is` or after the hyphen that ties it to its constant.
PROPERTY = re.compile(rf"(?:{_COPULA}\s+|(?P<hyphen>[-‐‑–]\s*))?(?:an?\s+)?(?:{_ANY_PHRASE})(?![A-Za-z0-9_])")
#: `is`, where the constant of a property comes next.
BEFORE_A_CONSTANT = re.compile(rf"{_COPULA}(?=[^,;]{{1,60}}?[-‐‑–]\s*(?:smooth|strongly|[Ll]ipschitz))")
#: A condition on random names holds so whether that is said or not.
ALMOST_SURELY = re.compile(r"(?:almost\s+surely|a\.\s?s\.?|with\s+probability\s+(?:1|one))(?![A-Za-z0-9]|\s*[-−/])")
_UPRIGHT = r"\s*(?:\\(?:mathrm|text|operatorname|mathsf)\s*\{{\s*(?:{0})\s*\}}|(?:{0})\b)"
_BOTH_SIGNS = r"\\?\{\s*(?:(?:\\pm|±)\s*1|-1\s*,\s*\+?1)\s*\\?\}"
#: What follows a ~ to say that a name is a fair sign.
FAIR_SIGNS = re.compile(
    _UPRIGHT.format("Rad|Rademacher") + "|" + _UPRIGHT.format("Unif|Uniform") + rf"\s*(?:\({_BOTH_SIGNS}\)|{_BOTH_SIGNS})"
)
WITH_A_CONSTANT = ("smooth", "strongly_convex", "lipschitz")
OF_FUNCTIONS = ("function", "increasing", "convex", "concave", "differentiable", *WITH_A_CONSTANT)


def word_of(found: re.Match[str]) -> str:
    return next(word for word in _PHRASES if found[word])


def with_descriptions(tokens: list[Token]) -> list[Token]:
    """Each run of describing words as one KIND token, which holds the words and the tokens of their constants."""
    result: list[Token] = []
    pending = _with_function_spaces(tokens)[::-1]
    while pending:
        token = pending.pop()
        if token.type == "PROPERTY":
            constant = _taken_before(result) if token.style == "hyphen" else _taken_after(token, pending)
            token = replace(token, type="KIND", value="", said=[*token.said, (token.value, constant)], style="")
            token.start = constant[0].start if constant and constant[0].start < token.start else token.start
        if token.type == "KIND":
            _join(result, token)
        else:
            result.append(token)
    return [token for token in result if token.type != "COPULA"]


def _join(result: list[Token], token: Token) -> None:
    """Add the token, as part of the description before it if only `and` or a comma stands between."""
    start = len(result)
    while start and (result[start - 1].type == "COPULA" or result[start - 1].is_separator("row", "and", ",")):
        start -= 1
    before = result[start - 1] if start else None
    is_listed = any(each.is_separator("and", ",") for each in result[start:])
    if before and before.type == "KIND" and (token.said or (before.said and not is_listed)):
        result[start - 1 :] = [
            replace(before, value=f"{before.value} {token.value}".strip(), said=before.said + token.said, end=token.end)
        ]
    elif before and token.said and before.type in ENDS_OPERAND and not is_listed:
        result[start:] = [token]
    else:
        result.append(token)


def _taken_before(result: list[Token]) -> list[Token]:
    """Remove the L of `is L-smooth`: all that follows `is` or `and`, or else the last symbol."""
    while result and result[-1].is_separator("row"):
        result.pop()
    start, depth, one_symbol = len(result), 0, None
    while start and (depth or result[start - 1].type not in ("COPULA", "SEP", "KIND")):
        start -= 1
        depth += (result[start].type in CLOSERS) - (result[start].type in OPENERS)
        if one_symbol is None and not depth:
            one_symbol = start
    earlier = next((token for token in reversed(result[:start]) if token.type != "SEP"), None)
    if (earlier is None or earlier.type not in ("COPULA", "KIND")) and one_symbol is not None and one_symbol > start:
        start = one_symbol
    constant = result[start:]
    del result[start:]
    return constant


def _taken_after(word: Token, pending: list[Token]) -> list[Token]:
    """Remove the (L) of `smooth(L)`."""
    constant: list[Token] = []
    depth = 0
    while word.value in WITH_A_CONSTANT and pending and (depth or (not constant and pending[-1].value == "(")):
        constant.append(pending.pop())
        depth += (constant[-1].type in OPENERS) - (constant[-1].type in CLOSERS)
        word.end = constant[-1].end
    return constant


def _with_function_spaces(tokens: list[Token]) -> list[Token]:
    """`f : R^d -> R` says that f is a function, and of what."""
    result: list[Token] = []
    for token in tokens:
        result.append(token)
        if len(result) < 5 or (token.type, token.value) != ("SET", "R"):
            continue
        name, colon, space, arrow = result[-5:-1]
        if (
            name.type == "NAME"
            and colon.is_separator(":")
            and space.type == "SET"
            and arrow.value in (r"\to", r"\rightarrow", "→")
        ):
            result[-4:] = [Token("PROPERTY", "function", colon.start, token.end, said=[("on", [space])])]
    return result
