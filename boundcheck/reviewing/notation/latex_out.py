"""A tree as LaTeX, to show what was read."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from .nodes import BIG, NOTHING, ONE, TWO, Node, node, sym

SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "==": "="}
_FENCED = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor"), "ceil": (r"\lceil ", r"\rceil")}
_FORMS = {
    "div": r"\frac{{{0}}}{{{1}}}",
    "derivative": r"\frac{{{0}}}{{{1}}}",
    "paren": "({0})",
    "trace": r"\mathrm{{tr}}({0})",
    "vec": "{0}",
    "mat": "{0}",
    "number": "{0}",
    "brace": "({0})",
    "nothing": "",
}


def relation_latex(left: Node, sign: str, right: Node) -> str:
    return f"{latex(left)} {SIGNS.get(sign, sign)} {latex(right)}"


# A part may be set twice, so without the cache the time would double with each level.
@lru_cache(maxsize=1 << 12)
def latex(tree: Node) -> str:
    op, args = tree.op, tree.args
    if op in _FORMS:
        return _FORMS[op].format(*map(latex, args))
    if op == "num":
        value = Fraction(tree.text)
        return (
            tree.text if value.denominator == 1 else rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
        )
    if op == "add":
        terms = [_bracketed(term, term.op == "add") for term in args]
        return terms[0] + "".join(f" - {term[1:]}" if term.startswith("-") else f" + {term}" for term in terms[1:])
    if op == "neg":
        return "-" + _bracketed(args[0], args[0].op in ("add", "neg"))
    if op == "mul":
        return _product(args)
    if op == "pow" and args[1] is node("div", ONE, TWO):
        return rf"\sqrt{{{latex(args[0])}}}"
    if op in ("pow", "script", "label", "sub", "transpose"):
        script = r"\top" if op == "transpose" else latex(args[1])
        return _base(args[0], op != "sub") + ("_" if op == "sub" else "^") + (script if len(script) == 1 else f"{{{script}}}")
    if op in BIG:
        return _big(tree)
    return _other(tree)


def _bracketed(tree: Node, needed: bool) -> str:
    return f"({latex(tree)})" if needed else latex(tree)


def _base(tree: Node, is_raised: bool) -> str:
    while tree.op in ("vec", "mat"):
        tree = tree.args[0]
    has_superscript = tree.op in ("pow", "label", "transpose") or (tree.op in ("sym", "sub") and "^" in latex(tree))
    is_loose = tree.op in ("add", "neg", "mul", "div", "join", *BIG - {"mean"}) or (tree.op == "num" and not tree.text.isdigit())
    return _bracketed(tree, is_loose or (has_superscript if is_raised else tree.op == "sub"))


def _product(factors: tuple[Node, ...]) -> str:
    text = ""
    for at, factor in enumerate(factors):
        is_open = factor.op in BIG - {"mean"} and at + 1 < len(factors)
        piece = _bracketed(factor, factor.op in ("add", "neg", "join") or is_open or (at > 0 and factor.text.startswith("-")))
        text += (r" \cdot " if piece[:1].isdigit() else " ") + piece if text else piece
    return text


def _big(tree: Node) -> str:
    binder, body = tree.args
    if binder.op == "range" or binder.args[0].op in ("sym", "relation"):
        # The normal form numbers its bound variables. A reader wants letters.
        for name in (name for name in binder.args[0].symbols - tree.symbols if name.startswith("#")):
            taken = {part.text for part in tree.walk()}
            letter = {sym(name): sym(next((letter for letter in "ijklsuvw" if letter not in taken), name[1:] + "'"))}
            binder, body = binder.replace(letter), body.replace(letter)
    below, above, measure = map(latex, binder.args)
    measure = f"({measure})" if binder.op == "over" and binder.args[2].op in ("add", "join") else measure
    if binder.op == "range":
        below, above, measure = (above, measure, below) if tree.op == "int" else (f"{below}={above}", measure, "")
    if tree.op == "mean":
        label, bar, given = above.partition(r"\mid")
        return rf"\mathbb{{E}}{_scripts(below, label.strip())}[{latex(body)}{bar and ' ' + bar}{given}]"
    sign = rf"\operatorname{{{tree.text}}}" if tree.text.startswith(("argm", "ess")) else "\\" + tree.text
    return f"{sign}{_scripts(below, above)} {_bracketed(body, body.op in ('add', 'neg'))}" + (measure and rf" \, d {measure}")


def _scripts(below: str, above: str) -> str:
    return (below and f"_{{{below}}}") + (above and f"^{{{above}}}")


def _other(tree: Node) -> str:
    op, text, parts = tree.op, tree.text, [latex(argument) for argument in tree.args]
    if op == "fn" and text in _FENCED:
        return _FENCED[text][0] + parts[0] + _FENCED[text][1]
    if op == "fn":
        special = {"binomial": r"\binom{{{0}}}{{{1}}}", "factorial": "({0})!"}
        return special[text].format(*parts) if text in special else rf"\{text}({', '.join(parts)})"
    if op == "norm":
        return rf"\|{parts[0]}\|{_scripts(parts[1], '')}"
    if op == "inner":
        return rf"\langle {parts[0]}, {parts[1]} \rangle{_scripts(parts[2], '')}"
    if op in ("apply", "call"):
        is_accent = tree.args[0].op == "word" and parts[0] not in (r"\max", r"\min")
        return (
            f"{parts[0]}{{{parts[1]}}}"
            if is_accent
            else f"{_bracketed(tree.args[0], tree.args[0].op in ('add', 'mul', 'join'))}({parts[1]})"
        )
    if op in ("prob", "indicator"):
        return rf"\mathbb{{{'P' if op == 'prob' else '1'}}}{parts[1] if tree.args[1] is not NOTHING else ''}[{parts[0]}]"
    if op == "fence":
        return text.replace(" ", f" {parts[0]} ")
    if op == "relation":
        return parts[0] + "".join(f" {SIGNS.get(sign, sign)} {part}" for sign, part in zip(text.split(), parts[1:], strict=True))
    if op in ("matrix", "array"):
        return rf"\begin{{{text or 'pmatrix'}}} " + r" \\ ".join(parts) + rf" \end{{{text or 'pmatrix'}}}"
    if op in ("join", "row"):
        nested = [_bracketed(part, part.op == "add" and text in (r"\circ", r"\otimes", r"\cdot")) for part in tree.args]
        return (", " if text == "," else f" {text or '&'} ").join(nested)
    return r"\text{?}" if op == "unread" else text
