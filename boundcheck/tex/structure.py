"""Headings, items, labels, references, footnotes and accents, and the commands that only lay out the page."""

from __future__ import annotations

import re
import unicodedata

from .expander import Expander, primitive
from .items import Begin, Citation, End, Heading, Label, ListItem, Reference
from .macro_arguments import argument, optional, read_arguments, unbraced
from .meanings import Macro
from .standard import CITATIONS, LAYOUT, LEVELS, REFERENCES, SPACING
from .steering import comma_separated
from .stream import Lexeme, lexemes, spelled
from .titles import capture
from .xparse_letters import signature

_LONGEST_LENGTH = 40
_LENGTH = re.compile(r"(?:(?:^|plus|minus) ?[-+ ]*[0-9.,]+ ?(?:mu|pt|em|ex|mm|cm|in|bp|sp|fil+) ?)+")
_ACCENTS = dict(zip("`'^~=u.\"rHvc", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", strict=True))


@primitive(" ".join(LEVELS))
def _heading(tex: Expander, token: Lexeme) -> None:
    if tex.stream.peek_past_spaces() not in ("*", "[", "{") or tex.frames[-1].kind == "package":
        return
    if tex.out.formula:
        tex.close_groups(tex.scope.innermost("formula") or 0)
    tex.stream.accept("*")
    optional(tex.stream)
    capture(tex, argument(tex.stream), token, lambda title: tex.out.emit(Heading(token[1], token[2], LEVELS[token[0]], title)))


@primitive(r"\item \@newline")
def _item(tex: Expander, token: Lexeme) -> None:
    title = optional(tex.stream) if token[0] == "\\item" else None
    if not tex.out.silent and not tex.out.formula:
        capture(tex, title, token, lambda items: tex.out.emit(ListItem(token[1], token[2], items)))


@primitive(r"\label")
def _label(tex: Expander, token: Lexeme) -> None:
    optional(tex.stream)
    key = _keys(tex)
    if tex.out.formula:
        tex.out.formula.labels.append(key)
    elif not tex.out.silent:
        tex.out.emit(Label(token[1], token[2], key))


def _keys(tex: Expander) -> str:
    """A key that is made from a counter casts no doubt on the formula that it labels."""
    formula, tex.out.formula = tex.out.formula, None
    try:
        return tex.name()
    finally:
        tex.out.formula = formula


@primitive(f"{REFERENCES} {CITATIONS}")
def _reference(tex: Expander, token: Lexeme) -> None:
    tex.stream.accept("*")
    optional(tex.stream)
    optional(tex.stream)
    written = _keys(tex) + (f",{_keys(tex)}" if token[0].endswith("range") else "")
    keys = tuple(key.strip() for key in written.split(","))
    is_citation = "cite" in token[0].lower()
    if tex.out.formula:
        command = "\\cite" if is_citation else "\\ref"
        tex.out.formula.tokens += [(f"{command}{{{key}}}", token[1], token[2]) for key in keys]
    elif not tex.out.silent:
        item = (Citation if is_citation else Reference)(token[1], token[2], keys)
        if tex.out.items[-1:] != [item]:  # as in \hyperref[a]{Lemma \ref{a}}
            tex.out.emit(item)


@primitive(r"\footnote \footnotetext \thanks \marginpar \todo")
def _footnote(tex: Expander, token: Lexeme) -> None:
    out = tex.out
    optional(tex.stream)
    if out.formula or out.silent:
        argument(tex.stream)
    elif tex.stream.accept("{"):
        tex.open_group("{", after=lambda: out.emit(End(tex.stream.file, tex.stream.line, "footnote", "float")))
        out.emit(Begin(token[1], token[2], "footnote", "float"))


@primitive(" ".join(f"\\{mark}" for mark in _ACCENTS))
def _accent(tex: Expander, token: Lexeme) -> None:
    if tex.math:
        tex.out.add(token)
        return
    tokens = argument(tex.stream)
    letter = spelled(tokens).lstrip("\\")
    if len(letter) == 1 and letter.isalpha():
        tex.out.add_run(unicodedata.normalize("NFC", letter + _ACCENTS[token[0][1]]), token[1], token[2])
    else:
        tex.stream.push(tokens)


@primitive(r"\newglossaryentry")
def _glossary_entry(tex: Expander, token: Lexeme) -> None:
    key = tex.name()
    fields = {spelled(entry).split("=")[0].strip(): entry for entry in comma_separated(argument(tex.stream))}
    texts = [each[0] for each in fields.get("text") or fields.get("name") or ()]
    if "=" in texts:
        printed = unbraced([(text, token[1], token[2]) for text in texts[texts.index("=") + 1 :]])
        texts = [each[0] for each in printed]
        body = ("\\ensuremath", "{", *texts[1:-1], "}") if texts[:1] == texts[-1:] == ["$"] else tuple(texts)
        tex.define(f"\\glo@{key}", Macro(body), globally=True)


@primitive(r"\xspace")
def _xspace(tex: Expander, token: Lexeme) -> None:
    following = tex.stream.peek()
    if not tex.math and (following.isalnum() or following in ("$", "(") or following[1:].isalpha()):
        tex.out.add((" ", token[1], token[2]))


@primitive(r"\kern \mkern \hskip \mskip \vskip")
def _space(tex: Expander, token: Lexeme) -> None:
    stream, ahead = tex.stream, list[Lexeme]()
    while len(ahead) < _LONGEST_LENGTH and (text := stream.peek()) and (text.isalnum() or text in "+-., "):
        ahead.append(stream.pending.pop())
    length = _LENGTH.match("".join(each[0] for each in ahead))
    stream.push(ahead[length.end() if length else 0 :])
    if not length:
        tex.out.add(token)
    elif re.match(r" ?[1-9][0-9.]* ?(em|cm|in)", length[0]):  # wide enough to separate two statements
        tex.out.add(("\\quad", token[1], token[2]))


_SIGNATURES = {
    name: signature(lexemes(letters, ("", "", 0))) for letters, names in (LAYOUT | SPACING).items() for name in names.split()
}
_SPACING = frozenset(" ".join(SPACING.values()).split())


@primitive(" ".join(_SIGNATURES))
def _layout(tex: Expander, token: Lexeme) -> None:
    if tex.out.formula and token[0] in _SPACING:
        tex.out.add(token)
    else:
        read_arguments(tex.stream, _SIGNATURES[token[0]], token)
