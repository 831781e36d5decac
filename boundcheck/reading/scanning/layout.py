"""Lines, columns, wide spaces and asides: which of them only arrange a formula, and which end it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from .tokens import CLOSERS, ENDS_OPERAND, OPENERS, Source, Token

_REMARK = re.compile(r"\(\s*\\(?:text[a-z]*|mbox)\s*\{(?![^{}]*\}\s*[-+/^_])|(?:\(\s*)?\\(?:because|eqref|[cC]?ref)\b")
_SOFT = ("gap", "column", "line")
#: Where several separators meet, the one that says most stands for them all.
_STRENGTH = (*_SOFT, ",", ";", "&", "and", "or", ":", "for", "then", "when", "case")


@dataclass
class Row:
    #: The line break before it.
    opening: Token
    tokens: list[Token] = field(default_factory=list)
    #: Whether it starts with &, so that its first column is empty.
    indented: bool = False
    #: Whether a comma or its like ends it.
    punctuated: bool = False


def arranged(tokens: list[Token], source: Source, notes: list[str]) -> list[Token]:
    """The tokens with continued lines joined, and one separator between any two formulas."""
    result: list[Token] = []
    previous = None
    # Of the formula so far: whether it has a relation, and whether it is only the conditions of a claim still to come.
    stated = introducing = False
    for row in _rows(_without_asides(tokens, source, notes)):
        _tidy(row, source)
        if result and row.tokens and result[-1].type == row.tokens[0].type == "SEP":
            result[-1] = max(result[-1], row.tokens.pop(0), key=lambda separator: _STRENGTH.index(separator.value))
        if not row.tokens:
            continue
        if previous is None:
            introducing = row.tokens[0].is_separator("for") and not source.conditions
        elif _continues(previous, row, source, stated=stated or introducing):
            del result[len(result) - (0 if introducing else _remark_length(previous.tokens, source, notes)) :]
            if source.derivation and stated and _ends_beside(row.tokens):
                del row.tokens[len(row.tokens) - _remark_length(row.tokens, source, notes) :]
        elif row.tokens[0].type != "SEP":
            result.append(replace(row.opening, value=":" if introducing else "row"))
            stated = introducing = False
        result += row.tokens
        stated = stated or _states_something(row.tokens)
        introducing = introducing and not any(token.is_separator(":", "then") for token in row.tokens)
        previous = row
    while result and result[-1].is_separator(";", ":", "and"):
        result.pop()
    return result


def top_level(tokens: list[Token]) -> list[tuple[int, Token]]:
    """The tokens outside all brackets, with their places."""
    found, depth = [], 0
    for index, token in enumerate(tokens):
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
        if depth <= 0 and token.type not in CLOSERS:
            found.append((index, token))
    return found


def _states_something(tokens: list[Token]) -> bool:
    return any(token.type in ("RELATION", "KIND") for _, token in top_level(tokens))


def _note_aside(words: str, notes: list[str]) -> None:
    notes.append(f'The aside "{words}" was not used as a condition')


def _opens_a_remark(tokens: list[Token], index: int, source: Source) -> bool:
    r"""Whether words or a reference stand apart after a formula: `\quad (\text{by Jensen})`, `&& \eqref{a}`."""
    if index < 2 or not tokens[index - 1].is_separator(*_SOFT) or not _REMARK.match(source.text, tokens[index].start):
        return False
    before = next(
        (token for token in reversed(tokens[max(0, index - 8) : index]) if not token.is_separator(*_SOFT, ",", ";")), None
    )
    is_condition = not source.derivation and index + 1 < len(tokens) and tokens[index + 1].is_separator("for")
    return before is not None and before.type in ENDS_OPERAND and not is_condition and not source.conditions


def _without_asides(tokens: list[Token], source: Source, notes: list[str]) -> list[Token]:
    kept, index = [], 0
    while index < len(tokens):
        token, end = tokens[index], index + 1
        if _opens_a_remark(tokens, index, source):
            token = replace(token, type="REMARK")
        if token.type == "REMARK" and not (end < len(tokens) and tokens[end].type == "RELATION"):
            while end < len(tokens) and not tokens[end].is_separator("row"):
                end += 1
        if token.type not in ("ASIDE", "REMARK"):
            kept.append(token)
        elif end > index + 1 or "$" in token.value or r"\(" in token.value:
            _note_aside(source.quote(token, tokens[end - 1]), notes)
        index = end
    return kept


def _rows(tokens: list[Token]) -> list[Row]:
    rows, depth = [Row(Token("SEP", "row", 0, 0))], 0
    for token in tokens:
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
        if token.is_separator("row") and depth <= 0:
            rows.append(Row(token))
        elif token.is_separator("column") and not rows[-1].tokens:
            rows[-1].indented = True
        elif depth <= 0 or not token.is_separator("row", *_SOFT):
            rows[-1].tokens.append(token)
    return rows


def _tidy(row: Row, source: Source) -> None:
    """Drop the spaces that only arrange, the closing punctuation and an equation's number."""
    kept: list[Token] = []
    separators: list[Token] = []
    outside = {index for index, _ in top_level(row.tokens)}
    last_relation = max((index for index in outside if row.tokens[index].type == "RELATION"), default=-1)
    stated = False
    for index, token in enumerate(row.tokens):
        if token.type == "SEP":
            separators.append(token)
            continue
        if separators:
            strongest = max(separators, key=lambda separator: _STRENGTH.index(separator.value))
            if strongest.value == "," and len({separator.value for separator in separators}) > 1:
                strongest = replace(strongest, value=";")
            if strongest.value not in _SOFT:
                separates = bool(kept) or strongest.value in ("for", "then", "and", "or")
            elif not kept or kept[-1].type not in ENDS_OPERAND or not (stated or kept[-1].value == ")"):
                separates = False
            else:
                separates = _wide_space_separates(separators, token, index < last_relation, stated, source)
            if separates:
                kept.append(strongest)
                stated = stated and index not in outside and token.type not in OPENERS
            separators = []
        kept.append(token)
        stated = stated or (token.type in ("RELATION", "KIND") and index in outside)
    row.punctuated = any(separator.value not in _SOFT for separator in separators)
    if words := [separator for separator in separators if separator.value in ("for", "then", "and", "or", ":")]:
        kept.append(words[-1])
    elif row.punctuated and not kept and source.text[row.opening.end - 1] in "$)":  # between two inline formulas
        kept.append(replace(separators[0], value=";"))
    row.tokens = _without_label(kept, is_later=row.opening.end > 0)


def _wide_space_separates(spaces: list[Token], token: Token, relation_follows: bool, stated: bool, source: Source) -> bool:
    if token.type == "RELATION" and stated and sum(space.value == "column" for space in spaces) > 1:
        raise source.unreadable(token, "a second column continues here", "Give each derivation a display of its own.")
    if token.value == "-" and relation_follows and stated:
        if not source.conditions:
            raise source.unreadable(
                token, "this minus may go on with the formula or start another", "Remove the space, or add a comma."
            )
        return True
    return token.type not in ("RELATION", "SIGN", "TIMES", "KIND") and (stated or source.conditions or not relation_follows)


def _without_label(tokens: list[Token], *, is_later: bool) -> list[Token]:
    r"""Without a final `\quad (3)` or `\quad \text{Jensen}`, or a (3) that stands alone after a display."""
    if len(tokens) > 2 and tokens[-2].is_separator(*_SOFT) and tokens[-1].style == "text":
        return tokens[:-2]
    if len(tokens) >= 3 and tokens[-3].value == "(" and tokens[-2].type == "NUMBER" and tokens[-1].value == ")":
        if len(tokens) == 3 and is_later:
            return []
        if len(tokens) > 4 and tokens[-4].type == "SEP":
            return tokens[:-4]
    return tokens


def _continues(previous: Row, row: Row, source: Source, *, stated: bool) -> bool:
    first = row.tokens[0]
    if first.type in ("RELATION", "TIMES") or previous.tokens[-1].type not in ENDS_OPERAND:
        return True
    if first.type == "KIND" and len(row.tokens) == 1:
        return True
    if first.type == "SEP" or previous.punctuated:
        return False
    if not stated:
        return not source.conditions
    states = _states_something(row.tokens)
    if first.type == "SIGN":
        if first.value == "+" or not states or row.indented or row.opening.style == "multline":
            return True
        if row.opening.style or source.conditions:
            return False
        cause = "this line may go on with the last one or start another formula"
        raise source.unreadable(first, cause, "Join the lines, or add a comma.")
    if not states and (row.indented or row.opening.style == "multline"):
        raise source.unreadable(first, "this line may be a factor of the last one", r"Start it with \times, + or a relation.")
    return False


def _ends_beside(line: list[Token]) -> bool:
    """Whether something stands in a later column or in brackets, where it justifies this line only, even if it is the last."""
    start = next((index for index, token in top_level(line[:-1]) if token.type == "SEP"), 0)
    return start > 0 and (line[start].value == "column" or line[start + 1].value == "(")


def _remark_length(line: list[Token], source: Source, notes: list[str]) -> int:
    """How many tokens at the end of a continued line only justify it. The next line goes on from what they follow."""
    if source.conditions or line[-1].type not in ENDS_OPERAND:
        return 0
    separators = [index for index, token in top_level(line) if token.type == "SEP"]
    if not separators or any(line[index].value in ("then", ":") for index in separators):
        return 0
    start = separators[0]
    if line[start].value not in ("for", "column") and line[start + 1].value != "(":
        cause = "the next line may continue either formula"
        raise source.unreadable(line[start], cause, "Give each a line of its own.", line[-1])
    _note_aside(source.quote(line[start + 1], line[-1]), notes)
    return len(line) - start
