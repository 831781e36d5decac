"""A paper's own formulas for the page, with a link on each relation that has a finding."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element

from ...tex.items import Formula, Token, source
from ...tex.reader import read_text
from ...tex.standard import INNER_DISPLAYS, TEXT_BOXES
from .safe_mathml import escaped, mathml

_MOST_TOKENS = 3_000
_TEXT = frozenset(TEXT_BOXES.split())
#: What latex2mathml does not know, or gets wrong.
_SPELLINGS = {"\\pmb": "\\boldsymbol", "\\middle": "", "\\qed": "", "\\lparen": "(", "\\rparen": ")", "\\hfill": "", "$": ""}
_SPELLINGS |= {"\\arg": "\\operatorname{arg}", "\\sim": "∼"}
_SPELLINGS |= dict.fromkeys(("\\mathrel", "\\mathbin", "\\mathop", "\\mathord", "\\nolimits", "\\limits", "\\!"), "")
_SPELLINGS |= {"\\begin{dcases}": "\\begin{cases}", "\\end{dcases}": "\\end{cases}", "\\lVert": "\\|", "\\rVert": "\\|"}
_SPELLINGS |= {f"\\{end}{{{name}}}": f"\\{end}{{matrix}}" for name in INNER_DISPLAYS for end in ("begin", "end")}
_FLATTENED = {f"\\{end}{{{name}}}" for name in INNER_DISPLAYS for end in ("begin", "end")}
_PLACEHOLDER = re.compile("\ue000([0-9]+)")

#: A token's text, and the opening tag of the link that goes round it, or "".
Piece = tuple[str, str]


def inline_formula(formula: Formula, links: Mapping[int, str]) -> str:
    return _typeset(tuple((token.text, links.get(place, "")) for place, token in enumerate(formula.tokens)), False)


@lru_cache(maxsize=4096)
def from_latex(latex: str, display: bool = True) -> str:
    formulas = [item for item in read_text(f"\\({latex}\\)").items if isinstance(item, Formula)]
    if len(formulas) != 1 or formulas[0].problem:
        return f"<code>{escaped(latex)}</code>"
    return _typeset(tuple((token.text, "") for token in formulas[0].tokens), display)


def display_rows(formula: Formula, links: Mapping[int, str]) -> list[list[list[str]]]:
    """For each of the formula's rows, the lines that it is printed on, as cells."""
    rows, start = [], 0
    for row in formula.rows:
        start += 1 if start else 0  # the \\ before it
        pieces = [(token.text, links.get(place, "")) for place, token in enumerate(row.tokens, start)]
        rows.append([[_typeset(tuple(cell), True) for cell in line] for line in _cells(pieces)])
        start += len(row.tokens)
    return rows


def _cells(pieces: list[Piece]) -> list[list[list[Piece]]]:
    lines: list[list[list[Piece]]] = [[[]]]
    depth = 0
    for piece in pieces:
        text = piece[0]
        if not depth and text == "\\\\":
            lines.append([[]])
        elif not depth and text == "&":
            lines[-1].append([])
        elif depth or text not in _FLATTENED:
            lines[-1][-1].append(piece)
            opens = text in ("{", "\\left") or text.startswith("\\begin{")
            closes = text in ("}", "\\right") or text.startswith("\\end{")
            depth = max(0, depth + opens - closes)
    return lines


@lru_cache(maxsize=8192)
def _typeset(pieces: tuple[Piece, ...], display: bool) -> str:
    """Words and links travel through the library as numbered placeholders, so that it cannot misread them."""
    if all(text == " " for text, _ in pieces):
        return ""
    held: list[str] = []
    texts = _with_placeholders(pieces, held) if len(pieces) <= _MOST_TOKENS else []

    def restore(children: list[Element], markup: list[str]) -> list[str]:
        for place in reversed(range(len(children))):
            if not (found := _PLACEHOLDER.fullmatch(children[place].text or "")):
                continue
            content = held[int(found[1])]
            if content.startswith("<a "):
                content += f"<math>{markup.pop(place + 1) if markup[place + 1 :] else ''}</math></a>"
            markup[place] = f"<mtext>{content}</mtext>"
        return markup

    typeset = mathml(_source(texts), display=display, rewrite=restore) if texts else None
    return typeset or f"<code>{escaped(_source([text for text, _ in pieces]))}</code>"


def _source(texts: Sequence[str]) -> str:
    return source(Token(text, "", 0) for text in texts if text)


def _with_placeholders(pieces: Sequence[Piece], held: list[str]) -> list[str]:
    def hold(markup: str) -> str:
        held.append(markup)
        return f"\\text{{\ue000{len(held) - 1}}}"

    texts: list[str] = []
    #: For each open brace, whether words are being set outside it, and whether it belongs to a box of text.
    braces: list[tuple[bool, bool]] = []
    in_words, after_box, words = False, False, ""
    for text, link in pieces:
        if words and (text in ("{", "}", "$") or link):
            texts.append(hold(escaped(words).replace(" ", "\u00a0")))
            words = ""
        if link:
            texts.append(hold(link))
        if text == "{":
            braces.append((in_words, after_box))
            in_words = in_words or after_box
            texts.append(text)
        elif text == "}":
            in_words = braces.pop()[0] if braces else False
            texts.append(text)
        elif text == "$" and any(is_box for _, is_box in braces):
            in_words = not in_words
        elif text.startswith(("\\ref{", "\\cite{")):
            texts += [hold(escaped(words).replace(" ", "\u00a0")), hold(f"[{escaped(text.partition('{')[2][:-1])}]")]
            words = ""
        elif in_words:
            words += text[-1] if len(text) <= 2 and text not in ("\\,", "\\;", "~") else " "
        elif text == "=" and texts[-1:] == [":"] and not link:
            texts[-1] = "≔"
        elif text not in _TEXT:
            texts.append(_SPELLINGS.get(text, text) if text.isprintable() else "?")
        after_box = text in _TEXT or (after_box and text == " ")
    return texts
