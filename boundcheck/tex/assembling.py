"""Tokens that mean only themselves become prose and formulas."""

from __future__ import annotations

from dataclasses import dataclass, field

from .items import Begin, Comment, End, Formula, Input, Item, Paragraph, Row, Text, Token
from .standard import ONLY_IN_FORMULAS
from .stream import ACTIVE, Lexeme

_PRINTED = {"\\ ": " ", "\\,": " ", "\\;": " ", "\\:": " ", "\\quad": " ", "\\qquad": " ", "\\newline": " ", "\\space": " "}
_PRINTED |= {"\\dots": "…", "\\ldots": "…", "\\S": "§", "\\LaTeX": "LaTeX", "\\TeX": "TeX", "\\ss": "ß", "\\o": "ø", "\\l": "ł"}
_PRINTED |= {"\\i": "i", "\\ae": "æ", "\\oe": "œ", "\\textendash": "–", "\\textemdash": "—", "\\textbackslash": "\\"}
_PRINTED |= {f"\\{character}": character for character in "%$&#_{}"}


@dataclass(slots=True)
class OpenFormula:
    start: Lexeme
    environment: str
    #: The token or the environment that ends it.
    closer: str
    problem: str = ""
    is_closed: bool = False
    last_line: int = 0
    rows: list[Row] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    # Of the present row:
    tokens: list[Lexeme] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    tag: str = ""
    intertext: tuple[Item, ...] = ()

    def has_content(self) -> bool:
        return any(token[0] != " " for token in self.tokens)

    def end_row(self) -> None:
        tokens = self.tokens
        while tokens and tokens[-1][0] == " ":
            tokens.pop()
        start = next((place for place, token in enumerate(tokens) if token[0] != " "), 0)
        if tokens or self.labels or self.tag or self.intertext:
            self.rows.append(Row(tuple(map(Token._make, tokens[start:])), tuple(self.labels), self.tag, self.intertext))
        self.tokens, self.labels, self.tag, self.intertext = [], [], "", ()

    def finished(self) -> Formula:
        self.end_row()
        _, file, line = self.start
        last_line = max(line, self.last_line)
        return Formula(file, line, tuple(self.rows), self.environment, last_line, tuple(self.comments), self.problem)


class Output:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.formula: OpenFormula | None = None
        #: In a preamble or a package nothing is printed.
        self.silent = False
        self._prose: list[str] = []
        self._place = ("", 0)
        self._has_stray = False

    def add(self, token: Lexeme) -> None:
        text = token[0]
        if text[0] == ACTIVE:
            token = (text[1:], token[1], token[2])
        if self.formula:
            self.formula.tokens.append(token)
        elif text in ONLY_IN_FORMULAS and not self.silent:
            self._add_stray(token)
        else:
            self.add_prose(_PRINTED.get(text, "") if text[0] == "\\" else token[0], token[1], token[2])

    def _add_stray(self, token: Lexeme) -> None:
        """There is a formula here, made by a command or an environment that is not known. It is reported once."""
        if not self._has_stray:
            problem = (
                f"{token[0]} stands outside any formula that is known. Define the command or environment that opens this one."
            )
            self.emit(Formula(token[1], token[2], (), "displaymath", token[2], problem=problem))
            self._has_stray = True

    def add_run(self, characters: str, file: str, line: int) -> None:
        if self.formula:
            self.formula.tokens += [(character, file, line) for character in characters]
        else:
            self.add_prose(characters, file, line)

    def add_prose(self, text: str, file: str, line: int) -> None:
        if text and not self.silent:
            if not self._prose or (self._prose == [" "] and text != " "):
                self._place = file, line
            if text != " " or self._prose[-1:] != [" "]:
                self._prose.append(text)

    def flush(self) -> None:
        if self._prose:
            text = "".join(self._prose).replace("  ", " ")
            self._prose.clear()
            # A space matters only between things that share a line of print.
            if text != " " or (self.items and not isinstance(self.items[-1], Paragraph)):
                self.items.append(Text(*self._place, text))

    def emit(self, item: Item) -> None:
        self.flush()
        self.items.append(item)
        self._has_stray = self._has_stray and not isinstance(item, Begin | End | Comment)

    def drop_after(self, count: int) -> None:
        """Forget what a loop has printed. Beginnings and ends stay, so that they still pair up."""
        self.flush()
        self.items[count:] = [item for item in self.items[count:] if isinstance(item, Begin | End | Input)]

    def end_paragraph(self, place: Lexeme) -> None:
        self._has_stray = False
        if self._prose == [" "]:
            self._prose.clear()
        self.flush()
        if self.items and not isinstance(self.items[-1], Paragraph):
            self.items.append(Paragraph(place[1], place[2]))
