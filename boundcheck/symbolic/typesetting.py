"""Terms and claims as LaTeX that sets as it reads, and that `reading` reads back."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..terms import (
    ARRAYS,
    FUNCTION_CLASSES,
    MATRIX_CLASSES,
    MEANS,
    PROPERTIES,
    RELATIONS,
    SIGNATURES,
    Claim,
    Domain,
    Relation,
    Sort,
    Term,
    fresh_name,
    names_in,
    num,
    var,
    with_indices,
    without_e,
)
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
_SIMPLE_INDEX = re.compile(r"(?:[A-Za-z0-9 ,+-]|\\(?:" + "|".join(GREEK) + "))+")
_LOOKS_LIKE_A_CALL = re.compile(r"\\left\(")


def latex(item: Term | Relation | Claim | Domain) -> str:
    r"""LaTeX for a term, a relation, a claim with its conditions, or a domain.

    >>> from boundcheck.terms import read_claim
    >>> print(latex(read_claim("sqrt(2*T)/eta <= T^(2/3)", "T integer, eta > 0")))
    \frac{\sqrt{2 T}}{\eta} \le T^{\frac{2}{3}} \quad \text{for } T \in \mathbb{Z},\ \eta > 0
    """
    if isinstance(item, Term):
        return _typeset(item, _Names.of([item], item.variables))
    if isinstance(item, Domain):
        return _conditions(item, (), _Names.of(item.terms, item.variables))
    claim = Claim.of(item) if isinstance(item, Relation) else item
    names = _Names.of([*claim.sides, *claim.domain.terms], claim.variables)
    conditions = _conditions(claim.domain, claim.sides, names)
    word = "for" if claim.is_scalar else "where"
    return _chain(claim.sides, claim.ops, names) + (rf" \quad \text{{{word} }} {conditions}" if conditions else "")


@dataclass(frozen=True)
class _Names:
    free: frozenset[str]
    #: The indices, and the names that take one. A variable's subscript must not look like either.
    letters: frozenset[str]
    indexed: frozenset[str]

    @classmethod
    def of(cls, terms: Iterable[Term], free: frozenset[str]) -> _Names:
        parts = [part for term in terms for part in term.subterms(bound=True)]
        indexed = {part.args[0].name for part in parts if part.op in ("entry", "coordinate")}
        letters = {part.index.name for part in parts if part.is_binder} | (set("ijk") if indexed else set())
        return cls(free, frozenset(letters), frozenset(indexed))

    def text(self, name: str) -> str:
        stem, *marks = name.split("_")
        return _name(
            name,
            whole=bool(set(marks) - {*ACCENTS, "star", "prime"}) and (stem in self.indexed or not self.letters.isdisjoint(marks)),
        )


def _chain(sides: tuple[Term, ...], ops: tuple[str, ...], names: _Names) -> str:
    first, *rest = (_typeset(side, names) for side in sides)
    return first + "".join(f" {_RELATIONS.get(op, op)} {side}" for op, side in zip(ops, rest, strict=True))


def _declarations(domain: Domain, sides: tuple[Term, ...], names: _Names) -> list[str]:
    """What each name is, where a reader would not take it so from its use."""
    parts = [part for term in (*sides, *domain.terms) for part in term.subterms(bound=True)]
    said = {
        name
        for part in parts
        if part.op in (*MATRIX_CLASSES, *FUNCTION_CLASSES, "rademacher") and not part.args[0].args
        for name in part.args[0].variables
    }
    inside = {name for part in parts if part.op in MEANS for name in part.variables}
    inside |= {name for part in parts if part.op in ("scale", "norm", "equal") for name in part.variables if name[0].isupper()}
    reals = {part.name for part in parts if part.op == "var"} & inside & names.free - domain.integers
    listed = [
        rf"{names.text(name)} \text{{ real}}"
        for name in sorted(reals | names.free & {"gamma", "zeta"} & {part.op for part in parts})
    ]
    binders = [part for part in parts if part.is_binder]
    entries = ((binder, part) for binder in binders for part in binder.body.subterms(bound=True) if part.op == "entry")
    bound = {entry.args[0].name for binder, entry in entries if binder.index.name in entry.variables}
    for name, kind in sorted(domain.scope):
        words = [*(["random"] if kind.random else []), *([] if kind.random and kind.sort is Sort.REAL else [kind.sort])]
        is_evident = name in said or (words == [Sort.REAL] and name not in inside)
        if not kind.fixed and not (is_evident and (name in bound or not kind.rank)):
            letters = [_name(fresh_name("ijk"[place % 3] * (1 + place // 3), names.free)) for place in range(kind.rank)]
            subject = _with_index(names.text(name), ",".join(letters)) if letters else names.text(name)
            quantifier = rf" \text{{ for all }} {', '.join(letters)}" if letters and name not in bound else ""
            listed.append(rf"{subject} \text{{ {' '.join(words).replace('number', 'real')}}}{quantifier}")
    return listed


def _conditions(domain: Domain, sides: tuple[Term, ...], names: _Names) -> str:
    parts = _declarations(domain, sides, names)
    parts += [rf"{names.text(name)} \in \mathbb{{Z}}" for name in sorted(domain.integers)]
    parts += [
        rf"{_name(name)} \in \mathbb{{R}}"
        for name in ("e", "pi")
        if name in names.free - domain.integers - names_in(domain.scope)
    ]
    rest = list(domain.conditions)
    while rest:
        links = [rest.pop(0)]
        while rest and rest[0].left is links[-1].right and rest[0].left.op == "var" and rest[0].op[0] == links[0].op[0] == "<":
            links.append(rest.pop(0))
        if len(links) == 1 and not links[0].left.variables:  # "0 < x, y < 1" would bind both names
            links = [links[0].mirrored()]
        parts.append(_chain((links[0].left, *(link.right for link in links)), tuple(link.op for link in links), names))
    parts += [_typeset(assumption, names) for assumption in domain.assumptions]
    return r",\ ".join(parts)


def _name(name: str, *, whole: bool = False) -> str:
    stem, *marks = name.split("_")
    if "" in marks or whole:
        return r"\mathit{" + name.replace("_", r"\_") + "}"
    text = f"\\{stem}" if stem in GREEK else stem if len(stem) == 1 else rf"\mathit{{{stem}}}"
    while marks and marks[0] in ACCENTS:
        text = f"\\{marks.pop(0)}{{{text}}}"
    scripts = [
        f"\\{mark}" if mark in GREEK else rf"\mathrm{{{mark}}}" if len(mark) > 1 and mark.isalpha() else mark for mark in marks
    ]
    return f"{text}_{{{','.join(scripts)}}}" if scripts else text


def _typeset(root: Term, names: _Names) -> str:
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


def _node(term: Term, parts: list[tuple[str, int]], names: _Names) -> tuple[str, int]:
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
        return "-" + _bracketed(parts[0], PRODUCT, signed=False), PRODUCT
    if op == "mul":
        left, right = _bracketed(parts[0], PRODUCT), _bracketed(parts[1], PRODUCT, signed=False)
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


def _structure(op: str, term: Term, parts: list[tuple[str, int]], names: _Names) -> tuple[str, int] | None:
    head, *rest = texts = [text for text, _ in parts]
    if op == "entry":
        return _with_index(head, ",".join(rest)), ATOM
    if op == "coordinate":
        is_bound = all(index.op == "var" and index.name not in names.free for index in term.args[1:])
        return _with_index(head, ",".join(rest)) if is_bound and not term.args[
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


def _condition(op: str, term: Term, parts: list[tuple[str, int]], names: _Names) -> tuple[str, int]:
    head, *rest = texts = [text for text, _ in parts]
    if op in RELATIONS:
        return f"{head} {_RELATIONS.get(op, op)} {rest[0]}", ATOM
    if op == "chain":
        return _chain(
            (term.args[0].args[0], *(link.args[1] for link in term.args)), tuple(link.op for link in term.args), names
        ), ATOM
    if op == "or":
        return r" \text{ or } ".join(_bracketed(part, ATOM) for part in parts), SUM
    if op in PROPERTIES:
        head = _with_index(head, ",".join("ijklmn"[: term.args[0].kind.rank])) if term.args[0].sort is Sort.FAMILY else head
        subject, word = head, _WORDS.get(op, op).replace("_", " ")
        return (
            rf"{subject} \text{{ is }} {_bracketed(parts[1], ATOM)}\text{{-{word}}}" if rest else rf"{subject} \text{{ {word}}}"
        ), ATOM
    return rf"\mathrm{{{op}}}\left({', '.join(texts)}\right)", ATOM


def _with_index(name: str, index: str) -> str:
    is_subscript = (
        "_" not in name
        and _SIMPLE_INDEX.fullmatch(index)
        and not index.startswith("-")
        and not re.search("[A-Za-z] [A-Za-z]", index)
    )
    return f"{name}_{{{index}}}" if is_subscript else f"{name}[{index}]"


def _indices(term: Term) -> set[str]:
    return {part.index.name for part in term.subterms(bound=True) if part.is_binder}


def _ends_in_a_name(term: Term) -> bool:
    while term.args and (SIGNATURES[term.op].spelt_as or term.op) in ("mul", "neg", "pow"):
        term = term.args[0 if term.op in ("pow", "power") else -1]
    return term.op in ("var", "const", "symbol", "entry", "coordinate")
