"""Terms as MathML, which browsers typeset with no script and no download."""

from __future__ import annotations

import re
from dataclasses import replace
from html import escape

from latex2mathml.converter import convert

from ...symbolic import latex
from ...terms import Claim, Domain, Term

_BESIDE_A_WORD = re.compile(r" (?=\\(?:mathit|log|exp|sin|cos|tan|arc))|(?<=[A-Za-z]\w\}) (?=[\w\\])")


def formula(thing: Term | Claim | Domain) -> str:
    """A <math> element for a term, a claim's relations, or a domain. Its plain text is the element's title."""
    text = thing.text if isinstance(thing, Claim) else str(thing)
    source = latex(replace(thing, domain=Domain()) if isinstance(thing, Claim) else thing)  # the page sets conditions apart
    markup = convert(_spaced(source), display="inline" if isinstance(thing, Domain) else "block")
    return f'<span class="math" title="{escape(text)}">{markup}</span>'


def _spaced(source: str) -> str:
    """MathML puts no space between factors, so a name of several letters would run into its neighbour."""
    return _BESIDE_A_WORD.sub(r"\\, ", source.replace(r"\mathit{eps}", r"\varepsilon"))
