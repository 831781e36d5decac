"""From tokens to nested lexemes: layout is dropped, spellings are unified, and brackets are paired."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from .vocabulary import (
    DECORATIONS,
    DROPPED,
    DROPPED_WITH_ARGUMENT,
    FONT_SWITCHES,
    OPERATORS,
    RELATIONS,
    SHORT_NAMES,
    SIZES,
    SPELLINGS,
    TEXTS,
    UNWRAPPED,
)

_CLOSERS = {"(": ")]", "[": "])[", r"\{": [r"\}"], r"\langle": [r"\rangle"], r"\lfloor": [r"\rfloor"], r"\lceil": [r"\rceil"]}
_CLOSERS |= {r"\lvert": [r"\rvert"], r"\lVert": [r"\rVert"], r"\llbracket": [r"\rrbracket"]}
_SIDED = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert"), "<": (r"\langle", "<"), ">": (">", r"\rangle")}
_TRANSPARENT = ("aligned", "split", "gathered", "alignedat", "multlined", "subarray")
_SPACES = ("\\ ", "~", r"\;")
_WORD = re.compile(r"(?=.{1,3}[aeiou])[A-Za-z][a-z]{4,}")
DEEPEST = 60


class Lexeme(NamedTuple):
    #: "sign", "digits", "text", "group" ({...}), "fence" (paired brackets) or "environment".
    kind: str
    #: For a fence, its opening bracket.
    text: str
    #: The index of its first token in the formula.
    place: int
    inside: tuple[Lexeme, ...] = ()
    closer: str = ""

    def is_sign(self, *texts: str) -> bool:
        return self.kind == "sign" and self.text in texts


class Unreadable(Exception):
    """A part of a formula has no tree. The message says why."""


def lexemes(tokens: Sequence[str]) -> list[Lexeme]:
    return list(_Scanner(tokens).until("", 0))


class _Scanner:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens, self.at = tokens, 0

    def peek(self) -> str:
        while self.at < len(self.tokens) and self.tokens[self.at].isspace():
            self.at += 1
        return self.tokens[self.at] if self.at < len(self.tokens) else ""

    def raw_argument(self, opener: str = "{", closer: str = "}") -> list[str]:
        if self.peek() != opener:
            self.at += 1
            return list(self.tokens[self.at - 1 : self.at])
        start, depth = self.at + 1, 0
        while self.at < len(self.tokens):
            depth += (self.tokens[self.at] == opener) - (self.tokens[self.at] == closer)
            self.at += 1
            if depth == 0:
                break
        return list(self.tokens[start : self.at - 1])

    def until(self, end: str, depth: int) -> tuple[Lexeme, ...]:
        if depth > DEEPEST:
            raise Unreadable(f"its braces nest more than {DEEPEST} deep")
        found: list[Lexeme] = []
        while text := self.peek():
            place, self.at = self.at, self.at + 1
            if text == end:
                break
            if text in FONT_SWITCHES:
                found += [Lexeme("sign", FONT_SWITCHES[text], place), Lexeme("group", "{", place, self.until(end, depth + 1))]
                break
            found += self.one(SPELLINGS.get(text, text), place, depth)
        return _paired(_joined(_with_words(found)))

    def one(self, text: str, place: int, depth: int) -> Sequence[Lexeme]:
        if text in _SPACES and [token for token in self.tokens[place : place + 6] if token != " "][:3] == [text] * 3:
            return [Lexeme("sign", r"\quad", place)]
        if text in DROPPED or text == "\\ " or text.startswith(r"\end{"):
            return []
        if text in DROPPED_WITH_ARGUMENT:
            self.at += self.peek() == "*"
            if self.peek() == "[":
                self.raw_argument("[", "]")
            self.raw_argument()
            return []
        if text in SIZES:
            return self.sized(text, place)
        if text in UNWRAPPED and self.peek() == "{":
            self.at += 1
            return self.until("}", depth + 1)
        if text in TEXTS:
            words = "".join(token for token in self.raw_argument() if token not in ("{", "}", *DROPPED, *TEXTS, *FONT_SWITCHES))
            return [Lexeme("text", words, place)] if words.strip() else []
        if text == "{":
            return [Lexeme("group", "{", place, self.until("}", depth + 1))]
        if text.startswith(r"\begin{"):
            return self.environment(text[len(r"\begin{") : -1], place, depth)
        if text == "\\\\" and self.tokens[self.at : self.at + 1] == ["["]:
            self.raw_argument("[", "]")
        if text.startswith(r"\ref{"):
            return [Lexeme("text", text, place)]
        return [Lexeme("digits" if text.isascii() and text.isdigit() else "sign", text, place)]

    def sized(self, size: str, place: int) -> list[Lexeme]:
        """A bracket's size says only on which side a bar stands."""
        bracket = SPELLINGS.get(self.peek(), self.peek())
        self.at += 1
        if bracket == ".":
            return []
        if bracket in _SIDED and SIZES[size] is not None:
            bracket = _SIDED[bracket][SIZES[size] == "right"]
        return [Lexeme("sign", r"\mid" if size == r"\middle" and bracket == "|" else bracket, place)]

    def environment(self, name: str, place: int, depth: int) -> Sequence[Lexeme]:
        if name in ("array", "aligned") and self.peek() == "[":
            self.raw_argument("[", "]")
        if name in ("array", "alignedat", "subarray"):
            self.raw_argument()
        inside = self.until(rf"\end{{{name}}}", depth + 1)
        return inside if name in _TRANSPARENT else [Lexeme("environment", name, place, inside)]


def _with_words(found: list[Lexeme]) -> list[Lexeme]:
    """Letters that spell a name, as in Regret_T and vol(S), are no product."""
    done: list[Lexeme] = []
    at = 0
    while at < len(found):
        end = at
        while end < len(found) and _is_letter(found[end]) and found[end].place == found[at].place + end - at:
            end += 1
        word = "".join(lexeme.text for lexeme in found[at:end])
        is_argument = bool(done) and done[-1].is_sign("^", "_", r"\frac", r"\sqrt", *DECORATIONS)
        is_word = word in SHORT_NAMES or (_WORD.fullmatch(word) is not None and list(word) != sorted(word))
        done.append(Lexeme("text", word, found[at].place) if is_word and not is_argument else found[at])
        at = end if is_word and not is_argument else at + 1
    return done


def _is_letter(lexeme: Lexeme) -> bool:
    return lexeme.kind == "sign" and lexeme.text.isascii() and lexeme.text.isalpha()


def _joined(found: list[Lexeme]) -> list[Lexeme]:
    """Signs that are typed in several pieces, such as := and a relation with a note above it."""
    joined: list[Lexeme] = []
    for lexeme in found:
        last = joined[-1] if joined else Lexeme("", "", 0)
        pair = last.text + lexeme.text if last.kind == lexeme.kind == "sign" else ""
        is_script = last.is_sign("^", "_")
        if lexeme.kind == "group" and len(lexeme.inside) == 1 and lexeme.inside[0].is_sign(*RELATIONS) and not is_script:
            lexeme = lexeme.inside[0]
        if pair in (":=", "=:", "<=", ">=", "==", ".."):
            joined[-1] = last._replace(text={"==": "=", "..": r"\dots"}.get(pair, pair))
        elif pair == r"\dots.":
            continue
        elif last.is_sign(r"\bigcap", r"\bigcup") and len(joined) > 1 and not lexeme.is_sign("_", "^"):
            joined[-1:] = [last._replace(text="\\" + last.text[4:]), lexeme]
        elif last.is_sign(r"\not"):
            joined[-1] = last._replace(text={"=": "!=", r"\in": r"\notin"}.get(lexeme.text, r"\nsim"))
        elif len(joined) > 1 and joined[-2].is_sign(r"\overset", r"\underset") and lexeme.is_sign(*RELATIONS):
            defines = re.search(r"def|triangle|Delta", flat([last]), re.IGNORECASE) and lexeme.text == "="
            joined[-2:] = [lexeme._replace(text=":=") if defines else lexeme]
        elif len(joined) > 1 and joined[-2].is_sign(r"\underset"):
            operator = lexeme.inside if lexeme.kind == "group" else (lexeme,)
            joined[-2:] = [*operator, Lexeme("sign", "_", last.place), last]
        else:
            joined.append(lexeme)
    return joined


def _paired(found: list[Lexeme]) -> tuple[Lexeme, ...]:
    """A bracket without a partner stays a sign, so that it spoils only the side on which it stands."""
    done: list[Lexeme] = []
    waiting: list[int] = []
    for lexeme in found:
        partners = [at for at in waiting if lexeme.kind == "sign" and lexeme.text in list(_CLOSERS[done[at].text])]
        if partners and lexeme.text != "[":
            start = partners[-1]
            if len(waiting) > DEEPEST:
                raise Unreadable(f"its brackets nest more than {DEEPEST} deep")
            waiting = [at for at in waiting if at < start]
            if done[start].text == "[" and done[start + 1 : start + 2] and done[start + 1].is_sign("^", "_"):
                del done[start]  # The optional argument of a command that the reader does not know, such as \gls.
            else:
                done[start:] = [Lexeme("fence", done[start].text, done[start].place, _barred(done[start + 1 :]), lexeme.text)]
            continue
        if lexeme.is_sign(*_CLOSERS):
            waiting.append(len(done))
        done.append(lexeme)
    return _barred([x._replace(text=r"\|") if x.is_sign(r"\lVert", r"\rVert") else x for x in done])


def _barred(found: list[Lexeme]) -> tuple[Lexeme, ...]:
    """Pair | and \\|, which look the same on both sides. One that is left over means "given"."""
    done: list[Lexeme] = []
    waiting: list[int] = []
    at = 0
    while at < len(found):
        lexeme, at = found[at], at + 1
        if lexeme.is_sign(*RELATIONS):
            waiting.clear()
        if not lexeme.is_sign("|", r"\|"):
            done.append(lexeme)
            continue
        innermost = done[waiting[-1]].text if waiting else ""
        if lexeme.text == "|" and at < len(found) and found[at].is_sign("|") and innermost != "|":
            lexeme, at = lexeme._replace(text=r"\|"), at + 1
        if innermost == lexeme.text and waiting[-1] < len(done) - 1 and (not awaits_operand(done) or done[-1].text == r"\cdot"):
            start = waiting.pop()
            opener, closer = _SIDED[lexeme.text]
            done[start:] = [Lexeme("fence", opener, done[start].place, tuple(done[start + 1 :]), closer)]
        else:
            waiting.append(len(done))
            done.append(lexeme)
    return tuple(lexeme._replace(text=r"\mid") if lexeme.is_sign("|") else lexeme for lexeme in done)


def awaits_operand(found: Sequence[Lexeme]) -> bool:
    """Whether the lexemes end in an operator. The + of x^+ is none."""
    return bool(found) and found[-1].is_sign(*OPERATORS) and not (len(found) > 1 and found[-2].is_sign("^", "_"))


def flat(found: Sequence[Lexeme]) -> str:
    """The lexemes as LaTeX, whatever their spacing was."""
    text = ""
    for lexeme in found:
        piece = lexeme.text + flat(lexeme.inside) + ("}" if lexeme.kind == "group" else lexeme.closer)
        text += " " + piece if re.search(r"\\[A-Za-z]+$", text) and piece[:1].isalpha() else piece
    return text
