"""LaTeX as MathML, by latex2mathml. Only known elements and attributes reach the page, so whatever was typed stays text."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from ..safe_text import printable

_ELEMENTS = frozenset(
    """mi mn mo mtext mspace mrow mfrac msqrt mroot mstyle mphantom msub msup msubsup munder mover munderover
    mtable mtr mtd""".split()
)
_ATTRIBUTES = frozenset(
    "displaystyle scriptlevel stretchy fence form accent movablelimits linethickness minsize maxsize width columnalign".split()
)
_VALUE = re.compile(r"[a-z]{1,12}|-?[0-9]?(\.[0-9]{1,6})?(em|ex|pt|px)?")
_ALPHABETS = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "double-struck": "DOUBLE-STRUCK", "script": "SCRIPT"}
_ALPHABETS |= {"fraktur": "FRAKTUR", "sans-serif": "SANS-SERIF", "monospace": "MONOSPACE"}

#: Given the children of an element and their markup, it gives the markup to use.
Rewrite = Callable[[list[Element], list[str]], list[str]]


def escaped(text: object) -> str:
    return html.escape(printable(str(text)))


def mathml(latex: str, *, display: bool = False, rewrite: Rewrite = lambda children, markup: markup) -> str | None:
    """A <math> element, or None if the library cannot typeset it."""
    try:
        inside = "".join(
            _markup(child, rewrite, "") for child in convert_to_element(latex, display="block" if display else "inline")
        )
    except Exception:  # the library has a dozen errors of its own, and lets IndexError and StopIteration through
        return None
    return f'<math displaystyle="true">{inside}</math>' if display else f"<math>{inside}</math>"


def _markup(element: Element, rewrite: Rewrite, variant: str) -> str:
    tag = element.tag if element.tag in _ELEMENTS else "mrow"
    variant = element.get("mathvariant", variant)
    attributes = "".join(f' {key}="{value}"' for key, value in element.items() if key in _ATTRIBUTES and _VALUE.fullmatch(value))
    text = html.unescape(element.text or "")
    tag = "mi" if text == "∞" else "mo" if text in ("∼", "≔", "⩽", "⩾") else tag
    if tag == "mi" and (variant == "normal" or (not variant and "Α" <= text <= "Ω")):
        attributes += ' mathvariant="normal"'
    elif variant in _ALPHABETS:  # Chromium knows no other variant, and wants the letters that Unicode has for it
        text = "".join(_in_alphabet(character, _ALPHABETS[variant]) for character in text)
    if tag == "mo" and text.isalpha() and len(text) > 1:
        attributes += ' lspace="0.1em" rspace="0.17em"'
    elif tag == "mo" and text in ("|", "‖", "/"):
        attributes += ' lspace="0" rspace="0"'
    children = list(element)
    inside = "".join(rewrite(children, [_markup(child, rewrite, variant) for child in children]))
    return f"<{tag}{attributes}>{html.escape(text)}{inside}</{tag}>"


def _in_alphabet(character: str, alphabet: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    for styled in (f"MATHEMATICAL {alphabet} {name}", f"{alphabet} {name}"):
        try:
            return unicodedata.lookup(styled)
        except KeyError:
            continue
    return character
