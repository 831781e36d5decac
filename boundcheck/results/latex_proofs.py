"""A verdict as LaTeX to paste into a paper. It needs amsmath, amssymb and amsthm, and nothing else."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from ..symbolic import latex
from ..symbolic.latex_names import Names
from ..symbolic.latex_terms import chain_text
from ..terms import NO_SCOPE, Claim
from .sentences import Formula, Sentence, as_sentence

PACKAGES = r"% \usepackage{amsmath,amssymb,amsthm}"
#: In characters as they are set, roughly: what is displayed, and what fits on a line.
LONGEST_INLINE, WIDEST, LOST_PER_LEVEL = 34, 62, 4
LONGEST_FRACTION = 18
#: LaTeX nests no more lists than this.
DEEPEST = 4
_ESCAPES = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$", "|": "$|$", '"': "''", "[": "{[}",
}  # fmt: skip
_SPELLINGS = {"Hoelder": r"H\"older", "Cauchy-Schwarz": "Cauchy--Schwarz", "Golden-Thompson": "Golden--Thompson"}
_TOKEN = re.compile(r"\\left(?![a-z])|\\right(?![a-z])|\\begin|\\end| (?:[-+=<>]|\\(?:le|ge|ne|lesssim)) |\\.|[{}]")


def escaped(text: str) -> str:
    """Text that LaTeX sets as it is written. A character that a plain installation may lack is given by its number."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "".join(_ESCAPES.get(c, c if " " <= c <= "~" else " " if c.isspace() else f"(U+{ord(c):04X})") for c in letters)


def document(standing: str, claim: Claim | None, subject: str, proof: Iterable[str], remarks: Iterable[str]) -> str:
    """The statement; the proof, if there is one; and then the remarks, such as a counterexample."""
    variables, scope = (claim.variables, claim.domain.scope) if claim else (frozenset[str](), NO_SCOPE)
    told, further = ([as_sentence(line, variables, scope) for line in lines] for lines in (proof, _rows(remarks)))
    title = "Claim" if standing == "proved" else f"Claim ({escaped(standing)})"
    blocks = [rf"\noindent\textbf{{{title}.}} {escaped(subject)}".rstrip() + (f"\n{_statement(claim)}" if claim else "")]
    blocks += [_proof(told)] if told else []
    blocks += [rf"\noindent {_set(line)}" for line in further]
    return "\n\n".join(block.strip() for block in blocks)


def _rows(remarks: Iterable[str]) -> list[str]:
    return [row.strip() for remark in remarks for row in remark.split("\n") if row.strip()]


def _statement(claim: Claim) -> str:
    whole = latex(claim)
    conditions = whole.partition(r" \quad \text{for } " if claim.is_scalar else r" \quad \text{where } ")[2]
    relation = _display(_mathematics(Formula(claim.sides, claim.ops)), ".", 0)
    listed = ", ".join(f"${_for_a_paper(condition)}$" for condition in conditions.split(r",\ "))
    return f"Suppose that {listed}. Then\n{relation}" if conditions else f"We have\n{relation}"


def _proof(lines: list[Sentence]) -> str:
    body = "\n".join(_nested(lines))
    # Without this the closing mark would stand on a line of its own.
    body = re.sub(r"(?:\s*(?:\\\]|\\end\{itemize\}))+\Z", lambda end: rf" \qedhere{end[0]}", body)
    return f"\\begin{{proof}}\n{body}\n\\end{{proof}}"


def _nested(lines: list[Sentence]) -> Iterator[str]:
    depth = 0
    for line in lines:
        wanted = min(line.depth, DEEPEST)
        if wanted == depth == DEEPEST:
            yield ""
        while depth != wanted:
            yield r"\begin{itemize}\item[]" if depth < wanted else r"\end{itemize}"
            depth += 1 if depth < wanted else -1
        yield _set(line)
    yield from [r"\end{itemize}"] * depth


def _set(line: Sentence) -> str:
    pieces, parts = [], list(line.parts)
    while parts:
        part = parts.pop(0)
        if isinstance(part, str):
            pieces.append(_prose(part))
        elif _width(text := _mathematics(part)) <= LONGEST_INLINE and not _is_tall(part):
            pieces.append(f"${text}$")
        else:
            following = parts.pop(0) if parts and isinstance(parts[0], str) else ""
            assert isinstance(following, str)
            rest = following.lstrip(".,:;")
            pieces.append(f"\n{_display(text, following[: len(following) - len(rest)], min(line.depth, DEEPEST))}\n")
            parts[:0] = [rest.lstrip()] * bool(rest.strip())
    return re.sub(r" *\n\s*", "\n", "".join(pieces)).strip()


def _is_tall(formula: Formula) -> bool:
    """Whether a long fraction would be set too small in a line of text."""
    return any(part.op == "div" and part.size > LONGEST_FRACTION for side in formula.sides for part in side.subterms(bound=True))


def _prose(text: str) -> str:
    text = escaped(text)
    for plain, spelt in _SPELLINGS.items():
        text = text.replace(plain, spelt)
    return text


def _mathematics(formula: Formula) -> str:
    free = frozenset().union(*(side.variables for side in formula.sides))
    ops = tuple(r"\to" if op == "->" else op for op in formula.ops)
    return _for_a_paper(chain_text(formula.sides, ops, Names.of(formula.sides, free)))


def _for_a_paper(text: str) -> str:
    """What is meant to be read back is spelt more fully than a paper would."""
    text = re.sub(r"\\mathit\{([A-Za-z])(\d+)\}(?!_)", r"\1_{\2}", text.replace(r"\mathbb{1}", r"\mathbf{1}"))
    text = re.sub(r"\\mathit(?=\{(?:dim|Id)\})", r"\\mathrm", text)
    # A name of several letters must not run into the next factor.
    text = re.sub(r"(?<=[A-Za-z0-9}]) (?=\\math(?:it|rm)\{)(?<!\\le )(?<!\\ge )|(?<=[a-z]\}) (?=[A-Za-z])", r"\\,", text)
    # Brackets that hold nothing tall need not grow, and TeX can break a line inside them.
    plain = r"((?:(?!\\left|\\right|\\frac|\\sum|\\prod|\\int|\\binom|\\sqrt|\\begin).)*)"
    pattern, count = re.compile(rf"\\left([(\[]){plain}\\right([)\]])"), 1
    while count:
        text, count = pattern.subn(r"\1\2\3", text)
    return text


def _width(text: str) -> int:
    """A fraction is as wide as its wider half, and a script counts for little."""
    text = re.sub(r"\\(?:left|right|math[a-z]+|operatorname|text)(?![a-z])| ", "", text)
    text = re.sub(r"\\(?!frac|exp|log|sin|cos|tan|min|max)[A-Za-z]+", "x", text)
    group, count = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}|(?<!\\frac)(?<!\})([_^]?)\{([^{}]*)\}"), 1
    while count:
        text, count = group.subn(lambda m: max(m[1], m[2], key=len) if m[4] is None else m[4][:: 2 if m[3] else 1], text)
    return len(text) + sum(map(text.count, "+-="))


def _pieces(text: str) -> list[str]:
    """The text, cut before each sign that no group encloses."""
    depth, cuts = 0, [0]
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("{", r"\left", r"\begin")) - (token[0] in ("}", r"\right", r"\end"))
        cuts += [token.start()] * (token[0][0] == " " and not depth)
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def _display(text: str, mark: str, depth: int) -> str:
    rows = [""]
    for piece in _pieces(text):
        rows[-1:] = (
            [rows[-1], piece] if rows[-1] and _width(rows[-1] + piece) > WIDEST - LOST_PER_LEVEL * depth else [rows[-1] + piece]
        )
    if len(rows) == 1:
        return rf"\[ {text}{mark} \]"
    return "\\[ \\begin{aligned}\n&" + " \\\\\n&\\quad{}".join(rows) + f"{mark}\n\\end{{aligned}} \\]"
