"""What each name does in its place: whether a bracket after it holds an index, an argument, a mean or a factor."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product

from ..formulas.function_names import BEYOND_SCALARS, LAWS, MEAN_SPELLINGS, SPECTRAL
from .descriptions import OF_FUNCTIONS
from .spelling import stem_of
from .tokens import CLOSERS, OPENERS, STARTS_OPERAND, UNSEEN, Source, Token, closing_places

#: What square brackets after another bracket must hold to be an index, as in g[t][1], and not a factor.
_PLAIN_INDICES = [[*kinds] for count in (1, 2) for kinds in product(("NAME", "NUMBER"), repeat=count)]


@dataclass
class Known:
    """What all the texts of one reading have shown so far. They are read again until it stops growing."""

    #: The stems whose subscripts are indices, and those whose bracketed superscripts are.
    subscripted: set[str] = field(default_factory=set)
    superscripted: set[str] = field(default_factory=set)
    #: The names whose square brackets hold indices.
    bracketed: set[str] = field(default_factory=set)
    #: The letters that a sum, a quantifier or a definition binds as an index.
    letters: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    #: The names that stand somewhere with no bracket after them.
    alone: set[str] = field(default_factory=set)
    #: The names that the word `real` describes.
    real: set[str] = field(default_factory=set)

    @property
    def size(self) -> int:
        return len(self.subscripted) + len(self.superscripted) + len(self.bracketed)

    def is_function(self, token: Token) -> bool:
        stem = stem_of(token)
        is_indexed = stem in self.subscripted and any(name.rpartition("_")[0] == stem for name in self.functions)
        return token.type == "NAME" and (token.value in self.functions or is_indexed)


def _at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else Token("END", "", 0, 0)


def _opens(token: Token, brackets: str = "([{") -> bool:
    return token.type == "OPEN" and token.value != UNSEEN and token.value in brackets


def survey(tokens: list[Token], source: Source, known: Known) -> None:
    """Note the functions that a text declares or defines, and the brackets that can only hold an index."""
    closing = closing_places(tokens)
    opening = {last: first for first, last in closing.items()}
    for index, token in enumerate(tokens):
        following = _at(tokens, index + 1)
        if token.type == "KIND" and any(word in OF_FUNCTIONS for word, _ in token.said):
            known.functions.update(_subjects(tokens, index, opening))
        elif token.type == "KIND" and token.value == "real":
            known.real.update(_subjects(tokens, index, opening))
        elif token.type == "NABLA" and following.type == "NAME":
            known.functions.add(following.value)
        if token.type != "NAME":
            continue
        end = closing.get(index + 1, index + 1)
        inside = tokens[index + 2 : end]
        if not _opens(following):
            known.alone.add(token.value)
        elif following.value == "(" and (_at(tokens, end + 1).value == ":=" or _at(tokens, index - 1).value == "=:"):
            known.functions.add(token.value)
        elif following.value == "[" and not source.mathematica:
            if token.value in ("E", "Var", "var") and _at(tokens, end + 1).type != "KIND":
                continue
            is_list = any(each.is_separator(",") for each in inside) and not any(each.type in OPENERS for each in inside)
            if is_list or [each.type for each in inside] in (["NAME"], ["NUMBER"]):
                known.bracketed.add(token.value)


def _subjects(tokens: list[Token], index: int, opening: dict[int, int]) -> list[str]:
    """The names in the list that ends before this word."""
    names = []
    while index > 0:
        index = opening.get(index - 1, index) - 1
        if _at(tokens, index).type == "NAME" and (index == 0 or tokens[index - 1].type in ("SEP", "OPEN")):
            names.append(tokens[index].value)
        elif _at(tokens, index).type != "DOTS":
            break
        index -= 1
        if not _at(tokens, index).is_separator(",", "and"):
            break
    return names


def with_roles(tokens: list[Token], source: Source, known: Known, rescan: Callable[[str], list[Token]]) -> list[Token]:
    """The tokens with a mark before each index and each list of arguments, and with means and their like named as such."""
    closing = closing_places(tokens)
    #: The marks that are due before a place.
    marks: dict[int, Token] = {}
    result: list[Token] = []
    skipped: set[int] = set()
    for index, token in enumerate(tokens):
        if index in skipped or token.type == "NABLA":
            _check_nabla(token, _at(tokens, index + 1), source)
            continue
        if index in marks:
            result.append(marks[index])
        following = _at(tokens, index + 1)
        inside = tokens[index + 2 : closing.get(index + 1, index)]
        if _is_indicator(tokens, index, closing):
            token = replace(token, type="FUNCTION", value="indicator")
            if following.type == "SUB":
                skipped.add(index + 1)
                tokens[index + 2].value, tokens[closing[index + 2]].value = "(", ")"
        elif token.type == "FUNCTION" and token.value in ("max", "min") and following.type == "SUB":
            token = replace(token, type="BIG", value=f"{token.value}over")
        elif token.type == "NAME" and (name := _function_named(token, following, inside, known)):
            token = replace(token, type="FUNCTION", value=name)
        if token.type == "NAME":
            result += _with_subscript(token, known, rescan, source)
            _mark_brackets(tokens, index, closing, known, marks, skipped, source)
            result[-1].value = result[-1].value.replace("_prime", "") if _is_slope(token, known) else result[-1].value
            continue
        result.append(token)
        is_adjacent = token.type == "CLOSE" and _opens(following, "[") and following.start == token.end and not source.latex
        if is_adjacent and [each.type for each in inside if each.type != "SEP"] in _PLAIN_INDICES:
            marks[index + 1] = Token("INDEX", "", following.start, following.start)
    return result


def _check_nabla(token: Token, following: Token, source: Source) -> None:
    if token.type == "NABLA" and following.type != "NAME":
        raise source.unreadable(token, "only the gradient of a named function is read", r"Write \nabla f(x), and say what f is.")


def _is_slope(token: Token, known: Known) -> bool:
    return token.value.count("_prime") == 1 and token.value.replace("_prime", "") in known.functions - {token.value}


def _with_subscript(token: Token, known: Known, rescan: Callable[[str], list[Token]], source: Source) -> list[Token]:
    stem = stem_of(token)
    if stem == token.value or stem not in known.subscripted:
        return [token]
    scanned = rescan(token.subscript)
    if all(each.type == "NAME" and not each.subscript for each in scanned):  # a_{ij}
        scanned = [each for name in scanned for each in (Token("SEP", ",", 0, 0), name)][1:]
    indices = [replace(each, start=token.start, end=token.end) for each in scanned]
    name = replace(token, value=stem, subscript="", mentions=frozenset(), is_indexed=True)
    mark, opener, closer = (Token(*each, token.start, token.end) for each in (("INDEX", ""), ("OPEN", "["), ("CLOSE", "]")))
    return [name, mark, opener, *with_roles(indices, source, known, rescan), closer]


def _mark_brackets(
    tokens: list[Token],
    index: int,
    closing: dict[int, int],
    known: Known,
    marks: dict[int, Token],
    skipped: set[int],
    source: Source,
) -> None:
    token, place = tokens[index], index + 1
    if token.value in known.superscripted and _at(tokens, place).type == "SUP" and _opens(_at(tokens, place + 2), "("):
        skipped.add(place)
        place += 1
    if place > index + 1 or (
        (stem_of(token) == token.value in known.subscripted or token.value in known.bracketed) and _opens(_at(tokens, place), "[")
    ):
        token.is_indexed = True
        marks[place] = Token("INDEX", "", token.end, token.end)
        place = closing.get(place, place) + 1
    has_nabla = _at(tokens, index - 1).type == "NABLA"
    if (known.is_function(token) or _is_slope(token, known)) and _opens(_at(tokens, place), "("):
        role = "nabla" if has_nabla else "slope" if _is_slope(token, known) else ""
        marks[place] = Token("ARGUMENTS", role, token.end, token.end, subscript=tokens[index - 1].subscript * has_nabla)
        token.start = tokens[index - 1].start if has_nabla else token.start
    elif has_nabla:
        raise source.unreadable(tokens[index - 1], "this gradient has no argument", r"Write \nabla f(x).", token)


def _states_a_relation(tokens: list[Token]) -> bool:
    """Whether they do so outside the scripts of a sum, and outside any mean or indicator."""
    depth, first = 0, 0
    for index, token in enumerate(tokens):
        first += token.type == "OPEN" and index == first
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
        if token.type == "RELATION" and token.value not in ("over", "choose") and depth <= first:
            return True
    return False


def _is_indicator(tokens: list[Token], index: int, closing: dict[int, int]) -> bool:
    token = tokens[index]
    if (token.type, token.value) not in (("NUMBER", "1"), ("NAME", "I"), ("NAME", "chi"), ("FUNCTION", "indicator")):
        return False
    start = index + 1 + (_at(tokens, index + 1).type == "SUB")
    return start in closing and _at(tokens, start).type == "OPEN" and _states_a_relation(tokens[start + 1 : closing[start]])


def _function_named(token: Token, following: Token, inside: list[Token], known: Known) -> str:
    """The function beyond real numbers that this name stands for here, if it is nowhere a variable."""
    name = token.value
    is_set_apart = token.style in ("text", "upright", "bold")
    if name in known.functions or name in known.bracketed - {"P"} or token.style == "quantity":
        return ""
    has_capital = any(each.type == "NAME" and (each.value[0].isupper() or each.style == "bold") for each in inside)
    if name == "Phi" and len(inside) == 1 and (has_capital or inside[0].subscript):  # more likely a potential
        return ""
    if name in SPECTRAL:
        return SPECTRAL[name] if _opens(following, "(") and has_capital else ""
    if name in MEAN_SPELLINGS:
        if MEAN_SPELLINGS[name] == "probability":
            return "probability" if _opens(following) and _states_a_relation(inside) else ""
        is_called = _opens(following, "[") or (_opens(following) and (has_capital or len(name) > 1))
        is_bare = is_set_apart and following.type in STARTS_OPERAND
        return MEAN_SPELLINGS[name] if is_bare or (is_called and (name not in known.alone or len(inside) == 1)) else ""
    if name not in BEYOND_SCALARS and name not in LAWS:
        return ""
    is_bare = is_set_apart and following.type in STARTS_OPERAND and name != "Phi"
    return BEYOND_SCALARS.get(name, name) if is_bare or (_opens(following) and name not in known.alone) else ""
