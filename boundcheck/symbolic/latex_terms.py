"""Terms as LaTeX that sets as it reads."""

from __future__ import annotations

import re

from ..terms import (
    ARRAYS,
    PROPERTIES,
    RELATIONS,
    SIGNATURES,
    Sort,
    Term,
    fresh_name,
    num,
    var,
    with_indices,
    without_e,
)
from ..terms.printing import ATOM, POWER, PRODUCT, SIGN, SUM, show
from .latex_names import Names, with_index

_RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "<~": r"\lesssim", ">~": r"\gtrsim", "~~": r"\asymp"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor"), "ceil": (r"\lceil ", r"\rceil")}
_HEADS = {
    **{name: f"\\{name}" for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "zeta", "min", "max")},
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
    "gamma": r"\Gamma",
    "det": r"\det",
    "trace": r"\operatorname{tr}",
    "log2": r"\log_{2}",
    "log10": r"\log_{10}",
}
_BIG = {"sum": r"\sum", "total": r"\sum", "prod": r"\prod", "maxover": r"\max", "minover": r"\min"}
#: The operations that are set by putting their arguments into a pattern, with how tightly the result binds.
_PATTERNS = {
    "inner": (r"\left\langle {}, {}\right\rangle", ATOM),
    "mean": (r"\mathbb{{E}}\left[{}\right]", POWER),
    "variance": (r"\operatorname{{Var}}\left[{}\right]", POWER),
    "probability": (r"\mathbb{{P}}\left[{}\right]", POWER),
    "indicator": (r"\mathbb{{1}}\left[{}\right]", POWER),
    "integral": (r"\int_{{{2}}}^{{{3}}} \left({0}\right) \,\mathrm{{d}}{1}", SUM),
    "all": (r"{} \text{{ for all }} {} \in \{{{}, \dots, {}\}}", SUM),
    "every": (r"{} \text{{ for all }} {}", SUM),
    "binomial": (r"\binom{{{}}}{{{}}}", ATOM),
    "sqrt": (r"\sqrt{{{}}}", POWER),
    "div": (r"\frac{{{}}}{{{}}}", POWER),
}
_WORDS = {"psd": "positive semidefinite", "pd": "positive definite", "rademacher": "Rademacher", "lipschitz": "Lipschitz"}
_WORDS |= {"strongly_convex": "strongly convex"}
_LOOKS_LIKE_A_CALL = re.compile(r"\\left\(")


def chain_text(sides: tuple[Term, ...], ops: tuple[str, ...], names: Names) -> str:
    first, *rest = (typeset(side, names) for side in sides)
    return first + "".join(f" {_RELATIONS.get(op, op)} {side}" for op, side in zip(ops, rest, strict=True))


def typeset(root: Term, names: Names) -> str:
    root = without_e(root) if "e" in names.free else root
    if not root.is_scalar:
        root = with_indices(root, lambda binder, _: _unused(binder, names.free))
    done: dict[Term, tuple[str, int]] = {}
    for term in root.subterms(bound=True):
        done[term] = _node(term, [done[argument] for argument in term.args], names)
    return done[root][0]


def _unused(binder: Term, free: frozenset[str]) -> str:
    """A letter for its index that is no variable too."""
    taken = free | binder.body.variables - {binder.index.name}
    return next((letter for letter in (binder.index.name, *"ijklsr") if letter not in taken), fresh_name("i", taken))


def _bracketed(part: tuple[str, int], least: int, *, signed: bool = True) -> str:
    text, level = part
    return text if level >= least and (signed or text[0] != "-") else rf"\left({text}\right)"


def _number(term: Term) -> tuple[str, int]:
    text = show(num(abs(term.value)))
    level = ATOM
    if "/" in text:
        text, level = r"\frac{{{}}}{{{}}}".format(*text.split("/")), POWER
    elif "e" in text:
        digits, exponent = text.split("e")
        text, level = (f"10^{{{exponent}}}", POWER) if digits == "1" else (rf"{digits} \cdot 10^{{{exponent}}}", PRODUCT)
    return (f"-{text}", min(level, SIGN)) if term.value < 0 else (text, level)


def _node(term: Term, parts: list[tuple[str, int]], names: Names) -> tuple[str, int]:
    """The node's text, and how tightly that binds."""
    texts = [text for text, _ in parts]
    if term.op == "num":
        return _number(term)
    if not parts:
        return r"\infty" if term.name == "oo" else names.text(term.name), ATOM
    op = term.op if term.op in ("total", "coordinate") else SIGNATURES[term.op].spelt_as or term.op
    if op in ("add", "sub"):
        # A big operator reaches as far as the next sign, and an index that is also a free name would look bound.
        left = _bracketed(parts[0], ATOM if term.args[1].variables & _indices(term.args[0]) else SUM)
        right = _bracketed(parts[1], SUM if term.args[1].is_binder else PRODUCT, signed=False)
        return f"{left} {'+' if op == 'add' else '-'} {right}", SUM
    if op == "neg":
        return "-" + _bracketed(parts[0], POWER if term.sort in ARRAYS else PRODUCT, signed=False), PRODUCT
    if op == "mul":
        is_scaled = term.op == "times" and term.args[1].op in ("scale", "times")
        left, right = _bracketed(parts[0], PRODUCT), _bracketed(parts[1], POWER if is_scaled else PRODUCT, signed=False)
        dotted = re.match(r"[0-9]|\\frac\{[0-9]", right) or (_LOOKS_LIKE_A_CALL.match(right) and _ends_in_a_name(term.args[0]))
        return f"{left} \\cdot {right}" if dotted else f"{left} {right}", PRODUCT
    if op == "pow":
        is_transpose_like = term.sort in ARRAYS and term.args[1] is var("T")
        return f"{_bracketed(parts[0], ATOM)}^{{{'1 T' if is_transpose_like else texts[1]}}}", POWER
    if op in _PATTERNS:
        pattern, level = _PATTERNS[op]
        is_a_product = op == "integral" and parts[0][1] >= PRODUCT and "d" not in term.body.variables
        return (pattern.replace(r"\left({0}\right)", "{0}") if is_a_product else pattern).format(*texts), level
    if op in _BIG:
        body, (index, _), (first, _), (last, _) = parts
        scripts = rf"_{{{index} \in \{{{first}, \dots, {last}\}}}}" if op.endswith("over") else f"_{{{index}={first}}}^{{{last}}}"
        return f"{_BIG[op]}{scripts} {_bracketed(body, POWER)}", SUM
    if op == "factorial":
        return _bracketed(parts[0], ATOM) + "!", POWER
    if op in _FENCES:
        return rf"\left{_FENCES[op][0]}{texts[0]}\right{_FENCES[op][1]}", ATOM
    if structure := _structure(op, term, parts, names):
        return structure
    head = rf"\log_{{{texts.pop()}}}" if op == "log" and len(texts) == 2 else _HEADS.get(op, rf"\operatorname{{{op}}}")
    return rf"{head}\left({', '.join(texts)}\right)", POWER


def _structure(op: str, term: Term, parts: list[tuple[str, int]], names: Names) -> tuple[str, int] | None:
    head, *rest = texts = [text for text, _ in parts]
    if op == "entry":
        return with_index(head, ",".join(rest)), ATOM
    if op == "coordinate":
        is_bound = all(index.op == "var" and index.name not in names.free for index in term.args[1:])
        return with_index(head, ",".join(rest)) if is_bound and not term.args[
            0
        ].args else rf"\left({head}\right)_{{{','.join(rest)}}}", ATOM
    if op in ("value", "grad"):
        function = head if op == "value" else rf"\nabla {head}" if term.sort in ARRAYS else f"{head}'"
        return rf"{function}\left({', '.join(rest)}\right)", POWER
    if op in ("norm", "schatten"):
        script = (
            ""
            if not rest
            else rest[0]
            if op == "norm"
            else {"2": "F", r"\infty": r"\mathrm{op}"}.get(rest[0], rf"\mathcal{{S}}_{{{rest[0]}}}")
        )
        return rf"\left\|{head}\right\|" + (f"_{{{script}}}" if script else ""), ATOM
    if op in ("transpose", "inv"):
        return _bracketed(parts[0], ATOM) + (r"^{\top}" if op == "transpose" else "^{-1}"), POWER
    if op == "outer":
        return rf"{_bracketed(parts[0], ATOM)} {_bracketed(parts[1], ATOM)}^{{\top}}", SUM
    if op in ("eigmax", "eigmin") and re.search("[A-Z]", str(term.args[0])):
        return rf"\lambda_{{\{op[3:]}}}\left({head}\right)", POWER
    if op == "piecewise":
        rows = [rf"{value} & \text{{if }} {condition}" for value, condition in zip(texts[::2], texts[1::2], strict=False)]
        return r"\begin{cases} " + r" \\ ".join([*rows, rf"{texts[-1]} & \text{{otherwise}}"]) + r" \end{cases}", SUM
    return _condition(op, term, parts, names) if term.sort is Sort.TRUTH else None


def _condition(op: str, term: Term, parts: list[tuple[str, int]], names: Names) -> tuple[str, int]:
    head, *rest = texts = [text for text, _ in parts]
    if op in RELATIONS:
        return f"{head} {_RELATIONS.get(op, op)} {rest[0]}", ATOM
    if op == "chain":
        return chain_text(
            (term.args[0].args[0], *(link.args[1] for link in term.args)), tuple(link.op for link in term.args), names
        ), ATOM
    if op == "or":
        return r" \text{ or } ".join(_bracketed(part, ATOM) for part in parts), SUM
    if op in PROPERTIES:
        head = with_index(head, ",".join("ijklmn"[: term.args[0].kind.rank])) if term.args[0].sort is Sort.FAMILY else head
        subject, word = head, _WORDS.get(op, op).replace("_", " ")
        return (
            rf"{subject} \text{{ is }} {_bracketed(parts[1], ATOM)}\text{{-{word}}}" if rest else rf"{subject} \text{{ {word}}}"
        ), ATOM
    return rf"\mathrm{{{op}}}\left({', '.join(texts)}\right)", ATOM


def _indices(term: Term) -> set[str]:
    return {part.index.name for part in term.subterms(bound=True) if part.is_binder}


def _ends_in_a_name(term: Term) -> bool:
    while term.args and (SIGNATURES[term.op].spelt_as or term.op) in ("mul", "neg", "pow"):
        term = term.args[0 if term.op in ("pow", "power") else -1]
    return term.op in ("var", "const", "symbol", "entry", "coordinate")
