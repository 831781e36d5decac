"""Values as text for a terminal, as HTML for a notebook, and as data for JSON. Nothing here imports SymPy or NumPy."""

from __future__ import annotations

import html
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from ..terms import Term, num

#: The version of every document that `to_dict` makes.
FORMAT = 1
_COLOURS = {"proved": "#1a7f37", "refuted": "#cf222e", "undefined": "#cf222e", "vacuous": "#cf222e", "tested": "#9a6700"}


def jsonable(value: Any) -> Any:
    """`value` as strict JSON holds it: exact numbers become text in the plain language, and arrays become lists."""
    if isinstance(value, str):
        return str(value)
    if value is None or isinstance(value, bool | int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if isinstance(value, Term | Fraction):
        return str(value if isinstance(value, Term) else num(value))
    if isinstance(value, Mapping):
        return {str(key): jsonable(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return jsonable(value.tolist())
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(jsonable, value), key=str)
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: jsonable(getattr(value, field.name)) for field in fields(value)}
    return str(value).replace("**", "^") if hasattr(value, "is_number") else str(value)


def point_text(point: Mapping[str, Any]) -> str:
    """`x = 1/2, A = [[1.0, 0.0]]`, on one line."""
    return ", ".join(f"{name} = {_value_text(jsonable(value))}" for name, value in point.items())


def lemma_text(lemma: Mapping[str, Any]) -> str:
    """A lemma's statement, from its entry in a certificate."""
    some = f"for some {', '.join(lemma['exists'])}: " if lemma.get("assumed") and lemma.get("exists") else ""
    return some + lemma["claim"] + (f"   where {lemma['where']}" if lemma["where"] else "")


def _value_text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_value_text(item)}" for key, item in value.items()) + "}"
    return str(value)


def block(status: str, evidence: str, subject: str, lines: list[str]) -> str:
    """A headline and indented lines. Control characters are shown, not sent to the terminal."""
    headline = f"{f'{status} ({evidence})':<20} {subject}".rstrip()
    body = [f"  {part}" for line in lines for part in line.split("\n") if line]
    return "\n".join(map(printable, [headline, *body]))


def html_block(status: str, evidence: str, subject: str, lines: list[str]) -> str:
    """The same for a notebook. The class keeps MathJax from reading a user's dollar signs."""
    body = "".join(f'<div style="margin-left:1.5em;white-space:pre-wrap">{html.escape(line)}</div>' for line in lines if line)
    label = f'<b style="color:{_COLOURS.get(status.partition(",")[0], "#6e7781")}">{html.escape(status)}</b> ({evidence})'
    return f'<div class="tex2jax_ignore mathjax_ignore">{label} &ensp;<code>{html.escape(subject)}</code>{body}</div>'


def printable(line: str) -> str:
    return line if line.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
