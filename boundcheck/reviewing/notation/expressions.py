"""Lexemes to a tree, from the loosest signs down to products. `factors.py` reads the rest."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .factors import Factors
from .lexemes import Lexeme, Unreadable, awaits_operand
from .nodes import BIG, DOTS, NOTHING, Node, added, bound_by, negated, node, terms_of
from .vocabulary import BIG_OPERATORS, CONNECTIVES, OPERATORS, QUANTIFIERS, RELATIONS, SET_SIGNS

_LOOSE = (";", ":", r"\mid", r"\|", *CONNECTIVES, "\\\\", ",")
_INFIX = {r"\over": ("div", ""), r"\choose": ("fn", "binomial")}
_DIFFERENTIALS = ("d", r"\partial")


def is_prose(lexemes: Sequence[Lexeme], at: int) -> bool:
    """Whether a \\text is words, rather than the name of a function or a quantity."""
    lexeme = lexemes[at]
    if lexeme.kind != "text":
        return False
    if not re.fullmatch(r"[A-Za-z][\w-]*|\\ref\{.*\}", lexeme.text):
        return True
    if lexeme.text.startswith("\\"):
        return at > 0 and not lexemes[at - 1].is_sign(*OPERATORS, *RELATIONS)
    return lexeme.text.lower() in ("and", "or", "if", "for", "where", "with", "otherwise", "when", "then", "so", "since", "iff")


def split(lexemes: Sequence[Lexeme], *signs: str) -> tuple[list[list[Lexeme]], list[Lexeme]]:
    """The stretches between these signs, and the signs. One that is a script, as in x^+, separates nothing."""
    parts: list[list[Lexeme]] = [[]]
    found = []
    for at, lexeme in enumerate(lexemes):
        if lexeme.kind == "sign" and lexeme.text in signs and not (at and lexemes[at - 1].is_sign("^", "_")):
            parts.append([])
            found.append(lexeme)
        else:
            parts[-1].append(lexeme)
    return parts, found


def expression(lexemes: Sequence[Lexeme]) -> Node:
    """What stands within one pair of brackets, or on one side of a relation."""
    lexemes = [lexeme for lexeme in lexemes if not lexeme.is_sign("&", r"\quad") and (lexeme.kind != "group" or lexeme.inside)]
    lexemes = _without_breaks(lexemes)
    if len(lexemes) <= 1:
        return _single(lexemes)
    present = {lexeme.text for lexeme in lexemes if lexeme.kind == "sign"}
    for sign in (sign for sign in _LOOSE if sign in present):
        if len(parts := split(lexemes, sign)[0]) > 1:
            return node("join", *map(expression, parts), text=sign)
    for at, lexeme in enumerate(lexemes):
        if is_prose(lexemes, at) or lexeme.is_sign(*QUANTIFIERS):
            word = lexeme.text if lexeme.kind == "sign" else rf"\text{{ {lexeme.text.strip()} }}"
            return node("join", expression(lexemes[:at]), expression(lexemes[at + 1 :]), text=word)
    if present & RELATIONS and (cut := split(lexemes, *RELATIONS))[1]:
        return node("relation", *map(expression, cut[0]), text=" ".join(sign.text for sign in cut[1]))
    for sign in (sign for sign in (r"\over", r"\choose", *SET_SIGNS) if sign in present):
        if len(parts := split(lexemes, sign)[0]) > 1:
            op, text = _INFIX[sign] if sign in _INFIX and len(parts) == 2 else ("join", sign)
            return node(op, *map(expression, parts), text=text)
    return _sum(_with_integrands(lexemes) if r"\int" in present else lexemes)


def _single(lexemes: list[Lexeme]) -> Node:
    if not lexemes:
        return NOTHING
    if lexemes[0].is_sign(*OPERATORS, *RELATIONS, *_LOOSE, r"\rvert", "."):
        return node("word", text=lexemes[0].text)
    return Factors(lexemes, expression).product()


def _without_breaks(lexemes: list[Lexeme]) -> list[Lexeme]:
    """A line break next to an operator is layout. Any other, as in \\substack, separates."""
    kept = []
    for at, lexeme in enumerate(lexemes):
        neighbours = lexemes[max(at - 1, 0) : at + 2]
        if not lexeme.is_sign("\\\\"):
            kept.append(lexeme)
        elif len(neighbours) == 3 and not any(other.is_sign(*OPERATORS, ",") for other in neighbours):
            kept.append(lexeme._replace(text=","))
    return kept


def _with_integrands(lexemes: list[Lexeme]) -> list[Lexeme]:
    """Put what stands between each integral sign and its differential in one lexeme, innermost first."""
    done: list[Lexeme] = []
    waiting: list[int] = []
    for at, lexeme in enumerate(lexemes):
        is_upright = lexeme.kind == "group" and done and done[-1].is_sign(r"\mathrm") and [x.text for x in lexeme.inside] == ["d"]
        follows = at + 1 < len(lexemes) and not lexemes[at + 1].is_sign("^", "_", *OPERATORS)
        is_script = bool(done) and done[-1].is_sign("^", "_")
        if waiting and follows and not is_script and (is_upright or lexeme.is_sign(*_DIFFERENTIALS)):
            start = waiting.pop()
            done[start:] = [Lexeme("integral", "", done[start].place, tuple(done[start + 1 : -1 if is_upright else None]))]
            continue
        if lexeme.is_sign(r"\int"):
            waiting.append(len(done))
        done.append(lexeme)
    return done


def _sum(lexemes: Sequence[Lexeme]) -> Node:
    terms: list[Node] = []
    stretch: list[Lexeme] = []
    is_negative = False
    for at, lexeme in enumerate(lexemes):
        is_operand = bool(stretch) and stretch[-1].is_sign("^", "_", r"\cdot", r"\times", "/") and not _is_script(stretch)
        if _has_sign_in_brace(lexemes, at):
            terms += [_term(stretch, is_negative)] if stretch else []
            stretch, is_negative = [lexeme], is_negative and not stretch
            continue
        if not lexeme.is_sign("+", "-") or is_operand or _awaits_body(stretch):
            stretch.append(lexeme)
            continue
        if stretch:
            terms.append(_term(stretch, is_negative))
            stretch, is_negative = [], False
        is_negative ^= lexeme.text == "-"
    if not stretch:
        raise Unreadable("a + or a - has nothing after it")
    terms.append(_term(stretch, is_negative))
    if DOTS in terms or negated(DOTS) in terms:
        return node("join", *terms, text="+")
    return added(_with_scopes(terms))


def _is_script(stretch: list[Lexeme]) -> bool:
    return len(stretch) > 1 and stretch[-2].is_sign("^", "_")


def _has_sign_in_brace(lexemes: Sequence[Lexeme], at: int) -> bool:
    """Whether a brace starts here that spans a new term with its sign."""
    spanned = lexemes[at + 1].inside if lexemes[at].is_sign(r"\underbrace", r"\overbrace") and at + 1 < len(lexemes) else ()
    return bool(spanned) and spanned[0].is_sign("+", "-") and not awaits_operand(lexemes[:at])


def _awaits_body(stretch: list[Lexeme]) -> bool:
    """Whether it ends in a big operator with its scripts, so that a minus after it is a sign."""
    while _is_script(stretch):
        stretch = stretch[:-2]
    return bool(stretch) and stretch[-1].kind == "sign" and stretch[-1].text[1:] in BIG_OPERATORS


def _term(stretch: list[Lexeme], is_negative: bool) -> Node:
    product = Factors(stretch, expression).product()
    return node("neg", product) if is_negative else product


def _with_scopes(terms: list[Node]) -> list[Node]:
    """A sum or a supremum without brackets reaches as far as the last term in which its variable is free."""
    for at, term in enumerate(terms):
        names = open_variables(term)
        last = max((later for later in range(at + 1, len(terms)) if names & terms[later].symbols), default=at)
        if last > at:
            return [*terms[:at], *_with_scopes([extended(term, terms[at + 1 : last + 1]), *terms[last + 1 :]])]
    return terms


def open_variables(term: Node) -> frozenset[str]:
    """The variables of the big operators in whose scope a term ends."""
    if term.op in ("neg", "mul"):
        return open_variables(term.args[-1])
    if term.op in BIG and term.op != "mean":
        return bound_by(term.args[0]) | open_variables(term.args[1])
    return frozenset()


def extended(term: Node, more: list[Node]) -> Node:
    """The term, with more terms in the scope of the big operator in which it ends."""
    if term.op not in BIG:
        return term.rebuilt([*term.args[:-1], extended(term.args[-1], more)])
    return term.rebuilt([term.args[0], added(_with_scopes([*terms_of(term.args[1]), *more]))])
