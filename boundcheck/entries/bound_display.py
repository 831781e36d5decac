"""A bound at the prompt and in a notebook."""

from __future__ import annotations

import html

from ..results.rendering import printable
from .bound_statement import BoundStatement

_STANDINGS = {"holds": "", "false": "false as printed", "unproved": "unproved in its source"}


def as_text(bound: BoundStatement) -> str:
    """Control characters are shown, not sent to the terminal."""
    statement = f"{bound.quantity or 'the quantity'} {bound.relation} {bound.formula}"
    body = [statement, *([f"where {bound.where}"] if bound.where else []), *_remarks(bound)]
    lines = [_title(bound), *(f"  {line}" for line in body)]
    return "\n".join(map(printable, lines))


def as_latex(bound: BoundStatement) -> str:
    return rf"$\displaystyle \text{{quantity}} {_mathematics(bound)}$"


def as_html(bound: BoundStatement) -> str:
    statement = rf"{_words(bound.quantity or 'the quantity', 'span')} \(\displaystyle {html.escape(_mathematics(bound))}\)"
    body = "".join([f"<div>{statement}</div>", *map(_words, _remarks(bound))])
    return f'<div>{_words(_title(bound), "b")}<div style="margin-left:1.5em">{body}</div></div>'


def _words(text: str, tag: str = "div") -> str:
    """The class keeps MathJax from reading a user's dollar signs."""
    return f'<{tag} class="tex2jax_ignore mathjax_ignore">{html.escape(text)}</{tag}>'


def _title(bound: BoundStatement) -> str:
    remarks = "; ".join(filter(None, (bound.source, _STANDINGS[bound.standing])))
    return f"{bound.name}   ({remarks})" if remarks else bound.name


def _remarks(bound: BoundStatement) -> list[str]:
    lines = [] if bound.trivial_term is None else [f"trivial: {bound.trivial_term}"]
    for label, variant in (("explicit form", bound.explicit), ("repaired", bound.repaired)):
        if variant is not None:
            subject = "" if variant.quantity == bound.quantity else f"   for {variant.quantity}"
            lines.append(f"{label}: {variant.formula}{subject}")
    return [*lines, bound.note] if bound.note else lines


def _mathematics(bound: BoundStatement) -> str:
    from ..symbolic import latex

    relation = {"<=": r"\le", ">=": r"\ge"}.get(bound.relation, bound.relation)
    return f"{relation} {latex(bound.term)}" + (rf" \qquad \text{{where }} {latex(bound.domain)}" if bound.where else "")
