"""TeX's braces and arguments, which the LaTeX scanner takes one stretch of text at a time."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ...terms.limits import MAX_DEPTH
from . import commands
from .scan_text import TextScanner
from .spelling import marked
from .tokens import UNSEEN, Source, Token

_BLANK = re.compile(r"(?:\s|%[^\n]*)*")
COMMAND = re.compile(r"\\(?:(?:operatorname|tag|[hv]space)\*|[A-Za-z]+|.|$)", re.DOTALL)
_STRUCTURE = re.compile(r"\\.|%[^\n]*|[{}]", re.DOTALL)


@dataclass(frozen=True)
class Stretch:
    """A part of the text that is still to be scanned. `prose` is the inside of \\text, outside its dollars."""

    start: int
    end: int
    font: str = ""
    prose: bool = False
    in_text: bool = False

    def part(self, start: int, end: int) -> Stretch:
        return Stretch(start, end, self.font, self.prose, self.in_text)


class GroupScanner(TextScanner):
    """A command with arguments puts them on `todo`, with the tokens that go between them, so that nothing recurses."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.closing = self.match_braces()
        self.stretch = Stretch(0, self.end, prose=bool(commands.HAS_PROSE.match(self.text)))
        self.todo: list[Stretch | Token] = [self.stretch]

    def match_braces(self) -> dict[int, int]:
        closing, opened = {}, []
        for found in _STRUCTURE.finditer(self.text):
            brace = Token("OPEN", UNSEEN, *found.span())
            if found[0] == "{":
                opened.append(brace)
                if len(opened) > MAX_DEPTH:
                    raise self.source.too_deep(brace)
            elif found[0] == "}":
                if not opened:
                    raise self.source.unreadable(brace, "this brace was never opened", "Remove it, or add a { before it.")
                closing[opened.pop().start] = found.start()
        if opened:
            raise self.source.unreadable(opened[-1], "this brace is never closed", "Add a } where its group ends.")
        return closing

    def scan(self) -> list[Token]:
        while self.todo:
            task = self.todo.pop()
            if isinstance(task, Token):
                self.finish(task)
                continue
            self.stretch, self.end, at = task, task.end, task.start
            while at < self.end:
                at = self.scan_one(at)
        return self.tokens

    def then(self, resume: int, *tasks: Stretch | Token) -> int:
        """Do these tasks, and after them go on from `resume`."""
        self.todo += [self.stretch.part(resume, self.end), *reversed(tasks)]
        return self.end

    def finish(self, token: Token) -> None:
        last = self.last
        if token.type == "MARK":
            if last.type == "NAME" and (len(self.tokens) == 1 or self.tokens[-2].end <= token.start):
                last.value, last.start, last.end = marked(last.value, token.value), token.start, token.end
            else:
                self.refuse(token.start, token.end, "only a letter takes an accent", "Use brackets to group.")
        elif token.type == "WIDEN":
            if self.tokens and last.start >= token.start and (len(self.tokens) == 1 or self.tokens[-2].end <= token.start):
                last.start, last.end = token.start, token.end
        elif token.type == "CLOSE" and token.style == "group" and last.type == "OPEN" and last.style == "group":
            self.tokens.pop()
        elif token.type == "CLOSE" and token.style == "group" and self.holds_one_symbol(token):
            last.start, last.end = self.tokens.pop(-2).start, token.end
        else:
            self.tokens.append(token)

    def holds_one_symbol(self, closer: Token) -> bool:
        r"""Whether these braces are idle, as in {x}_1 and \Big{(}. After a function they mark its argument."""
        if (
            len(self.tokens) < 2
            or (self.tokens[-2].type, self.tokens[-2].style) != ("OPEN", "group")
            or self.last.type == "NUMBER"
        ):
            return False
        is_argument = len(self.tokens) > 2 and self.tokens[-3].type == "FUNCTION" and self.last.type == "NAME"
        return not is_argument or self.text.startswith("_", closer.end)

    def argument(self, at: int) -> tuple[Stretch, int]:
        """TeX's next argument, a braced group or one symbol, and where it ends."""
        start = end = self.skip(at)
        if start in self.closing:
            return self.stretch.part(start + 1, self.closing[start]), self.closing[start] + 1
        missing = 1
        for _ in range(MAX_DEPTH):
            end = self.skip(end)
            if end >= self.end:
                raise self.source.unreadable(Token("", "", at, at), "an argument is missing here", "Put it in braces.")
            command = self.match(COMMAND, end)
            missing += commands.ARGUMENTS.get(command[0][1:], 0) - 1 if command else -1
            end = command.end() if command else self.closing.get(end, end) + 1
            if not missing:
                return self.stretch.part(start, end), end
        raise self.source.too_deep(Token("", "", start, end))

    def skip(self, at: int) -> int:
        return blank.end() if (blank := self.match(_BLANK, at)) else at

    def content(self, stretch: Stretch) -> str:
        return self.text[stretch.start : stretch.end]

    def grouped(self, inside: Stretch, end: int, style: str = "") -> list[Stretch | Token]:
        braced = end > inside.end
        style = style or ("" if braced else "bare")
        return [
            Token("OPEN", UNSEEN, inside.start - braced, inside.start, style),
            inside,
            Token("CLOSE", UNSEEN, inside.end, end, style),
        ]
