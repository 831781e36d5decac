"""A formula as chains of relations: which sides belong together across rows, commas and words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from .expressions import expression, is_prose, split
from .lexemes import Lexeme, Unreadable, awaits_operand, flat, lexemes
from .nodes import DOTS, NOTHING, Node, head_of, node
from .vocabulary import CONNECTIVES, OPERATORS, QUANTIFIERS, RELATIONS

LONGEST_SIDE = 1500


@dataclass
class Clause:
    """sides[0] signs[0] sides[1] ... A side that could not be read is a node "unread", whose text says why."""

    #: The words, quantifier or connective that stand before it in the formula.
    lead: str = ""
    #: The words that end its row.
    trail: str = ""
    signs: list[Lexeme] = field(default_factory=list)
    stretches: list[list[Lexeme]] = field(default_factory=lambda: [[]])
    sides: list[Node] = field(default_factory=list)
    #: Further left sides, as x in `x, y > 0`.
    also: list[Node] = field(default_factory=list)

    def extend(self, found: Sequence[Lexeme]) -> None:
        parts, signs = split(found, *RELATIONS)
        self.stretches[-1] += parts[0]
        self.stretches += parts[1:]
        self.signs += signs

    @property
    def is_waiting(self) -> bool:
        """Whether it breaks off at a relation or an operator."""
        return awaits_operand(self.stretches[-1]) if self.stretches[-1] else bool(self.signs)


def clauses(tokens: Sequence[str]) -> list[Clause]:
    """Raises Unreadable only where the whole formula is beyond the limits."""
    found: list[Clause] = []
    main: Clause | None = None
    whole = lexemes(tokens)
    while len(whole) == 1 and (whole[0].kind == "group" or whole[0].text == "array"):
        whole = list(whole[0].inside)
    carried = ""
    is_running = False
    for row in split(whole, "\\\\")[0]:
        pieces, carried = _pieces(row, carried)
        for at, (lead, piece) in enumerate(pieces):
            if main and (_continues(main, piece, lead, is_running) if at == 0 else main.is_waiting and lead == ""):
                main.extend(piece)
                continue
            found.append(Clause(lead))
            found[-1].extend(piece)
            if at == 0 or lead in CONNECTIVES or not (main and main.signs):
                main = found[-1]
        if pieces:
            starts_chain = all(split(pieces[0][1], *RELATIONS)) and not pieces[0][1][0].is_sign(*RELATIONS)
            is_running = (is_running or starts_chain) and len(pieces) == 1 and not carried and not row[-1].is_sign(",", ".", ";")
        if carried not in CONNECTIVES and found:
            found[-1].trail, carried = f"{found[-1].trail} {carried}".strip(), ""
    for clause in found:
        clause.sides = [_side(stretch) for stretch in clause.stretches]
    return _with_name_lists(found)


def _continues(clause: Clause, piece: list[Lexeme], lead: str, is_running: bool) -> bool:
    """Whether a row goes on with the chain above it. Where left sides have no row of their own, a row without a relation does."""
    if piece[0].is_sign(*RELATIONS):
        return True
    if lead:
        return False
    has_relation = bool(split(piece, *RELATIONS)[1])
    starts_anew = has_relation and bool(clause.signs) and piece[0].is_sign("-")
    return clause.is_waiting or (is_running and not has_relation) or (piece[0].is_sign(*OPERATORS) and not starts_anew)


def _pieces(row: list[Lexeme], lead: str) -> tuple[list[tuple[str, list[Lexeme]]], str]:
    """The stretches of a row between punctuation, gaps and words, each with what leads to it; and what ends the row."""
    row = [x for at, x in enumerate(row) if x.kind != "group" or x.inside or (at and row[at - 1].is_sign("^", "_"))]
    pieces: list[tuple[str, list[Lexeme]]] = []
    piece: list[Lexeme] = []
    for at, lexeme in enumerate(row):
        is_script = at > 0 and row[at - 1].is_sign("^", "_")
        if lexeme.is_sign("&", r"\quad") and not _is_gap(piece, row[at:]):
            continue
        is_decimal = lexeme.text == "." and at + 1 < len(row) and row[at + 1].kind == "digits"
        is_word = is_prose(row, at) or lexeme.is_sign(*CONNECTIVES, *QUANTIFIERS)
        if is_script or is_decimal or not (is_word or lexeme.is_sign(",", ";", ".", ":", "&", r"\quad")):
            piece.append(lexeme)
            continue
        if piece:
            pieces.append((lead, piece))
            piece, lead = [], ""
        if is_word or (lexeme.text == ":" and not lead):
            lead = f"{lead} {lexeme.text}".strip()
    if piece:
        return [*pieces, (lead, piece)], ""
    return pieces, lead


def _is_gap(before: list[Lexeme], after: list[Lexeme]) -> bool:
    """A & or a \\quad separates two formulas if a whole relation stands before it, and no operator beside it."""
    following = next((lexeme for lexeme in after if not lexeme.is_sign("&", r"\quad")), None)
    if not before or following is None or following.is_sign(*RELATIONS, *OPERATORS):
        return False
    if before[-1].is_sign(*RELATIONS) or awaits_operand(before):
        return False
    return after[0].text == r"\quad" or before[0].is_sign(*OPERATORS) or any(lexeme.is_sign(*RELATIONS) for lexeme in before)


def _side(stretch: list[Lexeme]) -> Node:
    try:
        tree = expression(stretch)
    except Unreadable as problem:
        return node("unread", text=f"in {flat(stretch)[:80]}, {problem}")
    except RecursionError:
        return node("unread", text="a side nests too deeply")
    if tree is NOTHING or tree is DOTS:
        return node("unread", text="a side is missing, or is only dots")
    return tree if tree.size <= LONGEST_SIDE else node("unread", text=f"a side has more than {LONGEST_SIDE} parts")


def _with_name_lists(found: list[Clause]) -> list[Clause]:
    kept: list[Clause] = []
    for clause in found:
        while (
            kept
            and clause.signs
            and not clause.lead
            and not kept[-1].signs
            and head_of(kept[-1].sides[0]).op in ("sym", "unread")
        ):
            listed = kept.pop()
            clause.lead = listed.lead
            clause.also += [side for side in listed.sides if side.op != "unread"]
        kept.append(clause)
    return kept
