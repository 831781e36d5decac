"""Subscripts on norms, inner products and brackets."""

from __future__ import annotations

from dataclasses import replace

from ..drafts import OO, Draft, draft
from ..scanning.tokens import Source, Token
from .names import Context
from .written import Piece, end_of, number_of

#: The Schatten exponent of each named norm of a matrix.
_EXPONENTS: dict[str, Draft | int] = {"frobenius": 2, "operator": OO, "nuclear": 1}


def subscripted(base: Piece, sign: Token, script: Piece | None, source: Source, context: Context) -> Piece:
    r"""\|x\|_p, \|A\|_F, \langle x, y\rangle_A or (Ax)_i. A named norm comes as a sign with no script."""
    whole = replace(base, end=(script or sign).end)
    term = number_of(base, source)
    is_raised = base.form == "power" and term.op == "pow"
    fenced = term.args[0] if is_raised else term
    if base.form == "group" and script and sign.value == "":
        indices = [script] if script.term else [item.sides[0] for item in script.items if item.alone]
        return replace(
            whole,
            term=draft("coordinate", term, *(number_of(index, source) for index in indices)),
            form="fence",
            items=[],
            brackets="",
        )
    if base.first.type != "FENCE" or (fenced.op, len(fenced.args)) not in (("norm", 1), ("inner", 2)):
        raise source.unreadable(sign, "this subscript is not part of a name", "Only a letter, a norm or log takes one.", script)
    if sign.value == "hilbert":
        context.notes.append("the Hilbert space is a real one of any finite dimension")
    elif fenced.op == "inner":
        if script:
            fenced = draft("inner", fenced.args[0], draft("weight", number_of(script, source)) * fenced.args[1])
        elif sign.value != "frobenius":
            raise source.unreadable(sign, "this inner product is not known", "Leave the subscript out, or put a matrix there.")
    elif sign.value in _EXPONENTS or sign.value == "schatten":
        fenced = draft("schatten", fenced.args[0], end_of(script, source) if script else _EXPONENTS[sign.value], name=sign.value)
    else:
        fenced = draft("norm", fenced.args[0], end_of(script, source) if script else OO, name=fenced.name)
    return replace(whole, term=fenced ** term.args[1] if is_raised else fenced)
