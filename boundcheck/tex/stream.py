"""Characters become tokens, one at a time, because what has been read can change how the rest is read."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

#: A token inside the reader: its text, file and line. A comment for boundcheck is one token, which starts with %.
Lexeme = tuple[str, str, int]
#: Put before an active character, which can be defined like a command.
ACTIVE = "\0"
#: Put after the % of a comment that is alone on its line.
ALONE = "\1"

LETTER, OTHER = 11, 12
_IGNORED, _ACTIVE, _COMMENT = 9, 13, 14
_TOKEN_OF_CATEGORY = {1: "{", 2: "}", 3: "$", 4: "&", 6: "#", 7: "^", 8: "_", _IGNORED: "", 10: " ", _COMMENT: "%"}
CATEGORIES = frozenset({*_TOKEN_OF_CATEGORY, LETTER, OTHER, _ACTIVE})
_BLANKS = re.compile(r"[\t\f\v\x01 ]{2,}|[\t\f\v\x01]")
#: Our name, perhaps misspelt or after a word such as TODO. After "% %" it has been commented out.
_FIRST_WORDS = re.compile(
    r"%+[^\w%]{0,20}(?:\w+:? (?=\w+: ?(?:where|assume)))?([a-z]{8,12}(?![a-z])|[a-z]{4,6}[ _-][a-z]{4,6}(?= ?(?::|where\b|$)))",
    re.IGNORECASE,
)


class Runaway(Exception):
    """Something does not end. The message says what, with the remedy."""


@dataclass(frozen=True)
class Categories:
    """How characters are read, given the category codes that differ from LaTeX's."""

    changed: frozenset[tuple[str, int]]
    word: re.Pattern[str]
    #: A stretch of characters that mean only themselves.
    run: re.Pattern[str]
    #: The token for each character that is not simply its own.
    special: dict[str, str]

    def changing(self, character: str, code: int) -> Categories:
        return categories(frozenset((dict(self.changed) | {character: code}).items()))


@lru_cache(maxsize=64)
def categories(changed: frozenset[tuple[str, int]] = frozenset()) -> Categories:
    letters = re.escape("".join(character for character, code in changed if code == LETTER))
    special = {"\\": "\\", "%": "%", "\n": "\n"}
    for character, code in changed:
        plain = f"\\{character}" if character in "%$&#{}" else character
        special[character] = ACTIVE + character if code == _ACTIVE else _TOKEN_OF_CATEGORY.get(code, plain)
    run = re.compile(f"[^{re.escape(''.join(special))}{{}}$&~#]+")
    return Categories(changed, re.compile(rf"(\\[A-Za-z{letters}]+) ?(\n)?"), run, special)


@lru_cache(maxsize=1024)
def _is_our_name(word: str) -> bool:
    return SequenceMatcher(None, word.lower(), "boundcheck").ratio() >= 0.8


def _addresses_boundcheck(comment: str) -> bool:
    first = _FIRST_WORDS.match(comment)
    return bool(first and _is_our_name(first[1]))


class Stream:
    """The tokens that were put back or made by macros, and then the rest of the present file."""

    def __init__(self, on_comment: Callable[[Lexeme], None]) -> None:
        #: The next token is last.
        self.pending: list[Lexeme] = []
        self.text, self.file, self.at, self.line = "", "", 0, 1
        self.categories = categories()
        self.on_comment = on_comment

    def start(self, text: str, file: str, line: int = 1) -> None:
        # TeX drops the blanks at both ends of a line, and reads several as one.
        self.text = _BLANKS.sub(" ", f"{text}\n").replace(" \n", "\n").replace("\n ", "\n").lstrip(" ")
        self.file, self.at, self.line = file, 0, line

    def next(self) -> Lexeme | None:
        """None at the end of the file."""
        return self.pending.pop() if self.pending else self.from_file()

    def from_file(self) -> Lexeme | None:
        text, special = self.text, self.categories.special
        while self.at < len(text):
            at, line = self.at, self.line
            character = text[at]
            self.at = at + 1
            if character not in special:
                return character, self.file, line
            character = special[character]
            if character == "\\":
                if word := self.categories.word.match(text, at):
                    self.at = word.end()
                    if word[2]:
                        self.line += 1
                    return word[1], self.file, line
                self.at = at + 2
                if text[at + 1 : at + 2] not in ("\n", ""):
                    return text[at : at + 2], self.file, line
                self.line += 1
                return "\\ ", self.file, line
            starts_line = at == 0 or text[at - 1] == "\n"
            if character == "\n":
                self.line += 1
                return "\\par" if starts_line else " ", self.file, line
            if character == "%":
                end = text.index("\n", at)
                self.at, self.line = end + 1, line + 1
                if _addresses_boundcheck(text[at:end]):
                    return f"%{ALONE if starts_line else ''}{text[at + 1 : end]}", self.file, line
            elif character:
                return character, self.file, line
        return None

    def push(self, tokens: list[Lexeme]) -> None:
        self.pending.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token's text, or "" at the end of the file."""
        if not self.pending:
            token = self.from_file()
            if token is None:
                return ""
            self.pending.append(token)
        return self.pending[-1][0]

    def peek_past_spaces(self) -> str:
        while (text := self.peek()) == " " or text[:1] == "%":
            token = self.pending.pop()
            if text != " ":
                self.on_comment(token)
        return text

    def accept(self, text: str) -> bool:
        """Take the next token that is no space, if it is this one."""
        found = self.peek_past_spaces() == text
        if found:
            self.pending.pop()
        return found

    def skip_to(self, end: int) -> str:
        """Pass over the file's characters up to `end`, and give them."""
        passed = self.text[self.at : end]
        self.at, self.line = end, self.line + passed.count("\n")
        return passed

    def end_after_this_line(self) -> None:
        self.text = self.text[: self.text.find("\n", max(0, self.at - 1)) + 1]


def lexemes(text: str, place: Lexeme) -> list[Lexeme]:
    """The tokens of a line of the reader's own LaTeX, in which @ is a letter, all at one place."""
    return [(each, place[1], place[2]) for each in _texts(text)]


@lru_cache(maxsize=512)
def _texts(text: str) -> tuple[str, ...]:
    return tuple(word or other for word, other in re.findall(r"(\\[A-Za-z@]+) ?|(\\.|.)", text))


def spelled(tokens: list[Lexeme] | None) -> str:
    """A name, a key or an option list, as it was typed."""
    return "".join([token[0] for token in tokens or () if token[0][0] != "%"]).replace(ACTIVE, "").strip()
