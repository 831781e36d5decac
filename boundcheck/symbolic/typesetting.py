"""Terms and claims as LaTeX that sets as it reads, and that `reading` reads back."""

from __future__ import annotations

import re

from ..terms import BINDERS, Claim, Domain, Relation, Term, num, without_e
from ..terms.printing import ATOM, POWER, PRODUCT, SIGN, SUM, show

GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell""".split()  # noqa: SIM905
ACCENTS = ("hat", "bar", "tilde", "check", "dot", "underline")
_RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "<~": r"\lesssim", ">~": r"\gtrsim", "~~": r"\asymp"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor"), "ceil": (r"\lceil ", r"\rceil")}
_HEADS = {
    **{name: f"\\{name}" for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "zeta", "min", "max")},
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
    "gamma": r"\Gamma",
    "log2": r"\log_{2}",
    "log10": r"\log_{10}",
}
_LOOKS_LIKE_A_CALL = re.compile(r"\\left\(")


def latex(item: Term | Relation | Claim | Domain) -> str:
    r"""LaTeX for a term, a relation, a claim with its conditions, or a domain.

    >>> from boundcheck.terms import read_claim
    >>> print(latex(read_claim("sqrt(2*T)/eta <= T^(2/3)", "T integer, eta > 0")))
    \frac{\sqrt{2 T}}{\eta} \le T^{\frac{2}{3}} \quad \text{for } T \in \mathbb{Z},\ \eta > 0
    """
    if isinstance(item, Term):
        return _typeset(item, item.variables)
    if isinstance(item, Domain):
        return _conditions(item, item.variables)
    claim = Claim.of(item) if isinstance(item, Relation) else item
    conditions = _conditions(claim.domain, claim.variables)
    return _chain(claim.sides, claim.ops, claim.variables) + (rf" \quad \text{{for }} {conditions}" if conditions else "")


def _chain(sides: tuple[Term, ...], ops: tuple[str, ...], variables: frozenset[str]) -> str:
    first, *rest = (_typeset(side, variables) for side in sides)
    return first + "".join(f" {_RELATIONS.get(op, op)} {side}" for op, side in zip(ops, rest, strict=True))


def _conditions(domain: Domain, variables: frozenset[str]) -> str:
    parts = [rf"{_name(name)} \in \mathbb{{Z}}" for name in sorted(domain.integers)]
    parts += [rf"{_name(name)} \in \mathbb{{R}}" for name in ("e", "pi") if name in variables - domain.integers]
    rest = list(domain.conditions)
    while rest:
        links = [rest.pop(0)]
        while rest and rest[0].left is links[-1].right and rest[0].left.op == "var" and rest[0].op[0] == links[0].op[0] == "<":
            links.append(rest.pop(0))
        if len(links) == 1 and not links[0].left.variables:  # "0 < x, y < 1" would bind both names
            links = [links[0].mirrored()]
        parts.append(_chain((links[0].left, *(link.right for link in links)), tuple(link.op for link in links), variables))
    return r",\ ".join(parts)


def _name(name: str) -> str:
    stem, *marks = name.split("_")
    if "" in marks:
        return r"\mathit{" + name.replace("_", r"\_") + "}"
    text = f"\\{stem}" if stem in GREEK else stem if len(stem) == 1 else rf"\mathit{{{stem}}}"
    while marks and marks[0] in ACCENTS:
        text = f"\\{marks.pop(0)}{{{text}}}"
    scripts = [
        f"\\{mark}" if mark in GREEK else rf"\mathrm{{{mark}}}" if len(mark) > 1 and mark.isalpha() else mark for mark in marks
    ]
    return f"{text}_{{{','.join(scripts)}}}" if scripts else text


def _typeset(root: Term, variables: frozenset[str]) -> str:
    root = without_e(root) if "e" in variables else root
    done: dict[Term, tuple[str, int]] = {}
    for term in root.subterms(bound=True):
        done[term] = _node(term, [done[argument] for argument in term.args])
    return done[root][0]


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


def _node(term: Term, parts: list[tuple[str, int]]) -> tuple[str, int]:
    """The node's text, and how tightly that binds."""
    op, texts = term.op, [text for text, _ in parts]
    if op == "num":
        return _number(term)
    if not parts:
        return r"\infty" if term.name == "oo" else _name(term.name), ATOM
    if op in ("add", "sub"):
        # A big operator reaches as far as the next sign, and an index that is also a free name would look bound.
        left = _bracketed(parts[0], ATOM if term.args[1].variables & _indices(term.args[0]) else SUM)
        right = _bracketed(parts[1], SUM if term.args[1].op in BINDERS else PRODUCT, signed=False)
        return f"{left} {'+' if op == 'add' else '-'} {right}", SUM
    if op == "neg":
        return "-" + _bracketed(parts[0], PRODUCT, signed=False), PRODUCT
    if op == "mul":
        left, right = _bracketed(parts[0], PRODUCT), _bracketed(parts[1], PRODUCT, signed=False)
        dotted = re.match(r"[0-9]|\\frac\{[0-9]", right) or (_LOOKS_LIKE_A_CALL.match(right) and _ends_in_a_name(term.args[0]))
        return f"{left} \\cdot {right}" if dotted else f"{left} {right}", PRODUCT
    if op == "div":
        return rf"\frac{{{texts[0]}}}{{{texts[1]}}}", POWER
    if op == "pow":
        return f"{_bracketed(parts[0], ATOM)}^{{{texts[1]}}}", POWER
    if op in BINDERS:
        return rf"\{op}_{{{texts[1]}={texts[2]}}}^{{{texts[3]}}} {_bracketed(parts[0], POWER)}", SUM
    if op == "factorial":
        return _bracketed(parts[0], ATOM) + "!", POWER
    if op == "sqrt":
        return rf"\sqrt{{{texts[0]}}}", POWER
    if op == "binomial":
        return rf"\binom{{{texts[0]}}}{{{texts[1]}}}", ATOM
    if op in _FENCES:
        return rf"\left{_FENCES[op][0]}{texts[0]}\right{_FENCES[op][1]}", ATOM
    head = rf"\log_{{{texts.pop()}}}" if op == "log" and len(texts) == 2 else _HEADS.get(op, rf"\operatorname{{{op}}}")
    return rf"{head}\left({', '.join(texts)}\right)", POWER


def _indices(term: Term) -> set[str]:
    return {part.args[1].name for part in term.subterms() if part.op in BINDERS}


def _ends_in_a_name(term: Term) -> bool:
    while term.op in ("mul", "neg", "pow"):
        term = term.args[0 if term.op == "pow" else -1]
    return term.op in ("var", "const")
