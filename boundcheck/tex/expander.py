"""The loop that expands macros and carries out commands, and stops those that do not end."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from .assembling import OpenFormula
from .files import Files
from .items import Comment, source
from .macro_arguments import Mismatch, Unclosed, argument, read_arguments
from .meanings import Macro, Meaning, Primitive, Symbol
from .standard import is_standard
from .state import Frame, State
from .stream import ALONE, Lexeme, Runaway, Stream, spelled

#: Work is counted in tokens. One command in a file may cause this much, and so much more for each character that it reads.
WORK_AT_ONCE, WORK_PER_CHARACTER = 250_000, 40
MAX_RUNAWAYS, MAX_OPEN_TESTS = 3, 500
_WORK_OF_A_CALL = 8


Action = Callable[["Expander", Lexeme], None]
PRIMITIVES: dict[str, Meaning] = {}


def primitive(names: str, *, expandable: bool = False, conditional: bool = False) -> Callable[[Action], Action]:
    """Make a function the meaning of these tokens. It is handed the token under that name, whatever alias called it."""

    def register(act: Action) -> Action:
        for name in names.split():
            PRIMITIVES[name] = Primitive(name, act, expandable or conditional, conditional)
        return act

    return register


class _Origin(NamedTuple):
    """The last command that was taken from a file, and how things stood then."""

    token: Lexeme
    work: int
    at: int
    groups: int
    conditionals: int
    items: int


class Expander(State):
    def __init__(self, files: Files, meanings: dict[str, Meaning]) -> None:
        super().__init__(files, meanings, Stream(self.comment))
        self.work = self.runaways = 0
        self._origin = _Origin(("", "", 0), 0, 0, 0, 0, 0)

    def run(self) -> None:
        while self.frames:
            try:
                self._read_file()
                frame = self.frames.pop()
                if frame.resume:
                    frame.resume()
            except (Runaway, RecursionError) as error:
                self._recover(str(error) if isinstance(error, Runaway) else "is nested past the limit. Simplify it.")

    def _read_file(self) -> None:
        stream, pending, meanings, out = self.stream, self.stream.pending, self.meanings, self.out
        while True:
            while self.passing and len(pending) <= self.passing[-1][0]:
                self.passing.pop()
            if pending:
                token = pending.pop()
                meaning = meanings.get(token[0])
                if not pending and token[2] == stream.line and meaning and self._origin.at != stream.at:
                    self._set_origin(token)  # it was only looked at and put back
            else:
                if run := stream.categories.run.match(stream.text, stream.at):
                    stream.at = run.end()
                    out.add_run(run[0], stream.file, stream.line)
                read = stream.from_file()
                if read is None:
                    return
                token, meaning = read, meanings.get(read[0])
                if meaning:
                    self._set_origin(token)
            if meaning:
                self.obey(meaning, token)
            elif token[0][0] == "%":
                self.comment(token)
            elif token[0].startswith("\\if") and is_unknown_conditional(token[0], stream):
                self.undecided(token)
            else:
                out.add(token)

    def _set_origin(self, token: Lexeme) -> None:
        counts = len(self.scope.groups), len(self.conditionals), len(self.out.items)
        self._origin = _Origin(token, self.work, self.stream.at, *counts)

    def obey(self, meaning: Meaning, token: Lexeme) -> None:
        try:
            if isinstance(meaning, Macro):
                self._call(meaning, token)
            elif isinstance(meaning, Primitive):
                if meaning.doubt and meaning.conditional:
                    self.undecided(token, meaning.doubt)
                    return
                if meaning.doubt:
                    self.taint(meaning.doubt)
                if meaning.expandable:
                    self.spend(1)
                meaning.act(self, token if token[0] == meaning.name else (meaning.name, token[1], token[2]))
            elif isinstance(meaning, Symbol):
                self.taint(meaning.doubt)
                self.out.add((meaning.text, token[1], token[2]))
            else:
                self.stream.push([("\\@assign", token[1], token[2]), token])
        except Mismatch:
            self.taint(f"{token[0]} lacks an argument at line {token[2]}. Give it in braces, and check the definition.")
        except Unclosed as error:
            self.report(token, "runaway", f"the argument of {token[0]} {error}")
            self.spend(len(self.stream.pending) * _WORK_OF_A_CALL // 4)

    def _call(self, macro: Macro, call: Lexeme) -> None:
        if macro.is_intricate and self.math and not macro.built_in and macro.draws(self.meanings):
            if is_standard(call[0], ()) and call[0] != "\\sqrt":
                self.taint(f"{call[0]} is redefined as a drawing, which is not followed. Give the new symbol a name of its own.")
            self.out.add(call)
            return
        for text in macro.prefix:
            if self.stream.peek() != text:
                raise Mismatch
            self.stream.pending.pop()
        _, file, line = call
        if macro.parameters:
            arguments = read_arguments(self.stream, macro.parameters, call)
            tokens: list[Lexeme] = []
            for part in macro.body:
                if isinstance(part, str):
                    tokens.append((part, file, line))
                else:
                    tokens += arguments[part]
                    self.spend(len(arguments[part]))
        else:
            tokens = [(part, file, line) for part in macro.body]  # type: ignore[misc]
        self.spend(len(macro.body) + _WORK_OF_A_CALL)
        if macro.doubt:
            self.doubtfully(tokens, macro.doubt)
        else:
            self.stream.push(tokens)

    def spend(self, work: int) -> None:
        self.work += work
        if len(self.conditionals) > MAX_OPEN_TESTS:
            raise Runaway(f"leaves over {MAX_OPEN_TESTS} tests open, in a loop or past the limit. End each with \\fi.")
        spent = self.work - self._origin.work
        if spent > WORK_AT_ONCE and spent > WORK_AT_ONCE + WORK_PER_CHARACTER * max(0, self.stream.at - self._origin.at):
            raise Runaway("expands without end, in a loop or past the limit. Correct its definition.")
        if self.work > 2 * MAX_RUNAWAYS * WORK_AT_ONCE + WORK_PER_CHARACTER * self.records.characters:
            self.runaways = MAX_RUNAWAYS
            raise Runaway("takes the expansion of macros past the limit. Simplify them.")

    def _recover(self, reason: str) -> None:
        token, _, _, groups, conditionals, items = self._origin
        reason = f"the macro {token[0]} {reason}" if token[0][:1] == "\\" else f"this {token[0]} {reason}"
        self.stream.pending.clear()
        self.prefixes.clear()
        del self.conditionals[conditionals:]
        self.taint(reason)
        self.close_groups(groups)
        self.out.drop_after(items)
        self.report(token, "runaway", reason)
        culprit = self.meanings.get(token[0])
        if isinstance(culprit, Macro) and not culprit.parameters:
            self.scope.assign(token[0], Primitive(token[0], lambda tex, use: tex.report(use, "runaway", reason)), globally=True)
        self._set_origin(token)
        if not token[1].endswith((".sty", ".cls")):  # a style that is followed badly must not cost the paper
            self.runaways += 1
        if self.runaways >= MAX_RUNAWAYS:
            self.stop(token, "the rest of the document is not read, after macros that do not end. Correct them.")

    def stop(self, place: Lexeme, reason: str = "") -> None:
        """Read nothing more."""
        self.close_groups(0)
        if reason:
            self.report(place, "limit", reason)
        self.frames[:] = [Frame("")]
        self.conditionals.clear()
        self.stream.pending.clear()
        self.stream.text = ""

    def next_expanded(self, *, even_protected: bool = True) -> Lexeme | None:
        """The next token that cannot be expanded."""
        while token := self.stream.next():
            meaning = self.meanings.get(token[0])
            if not is_expandable(meaning) or (not even_protected and isinstance(meaning, Macro) and meaning.protected):
                return token
            assert meaning
            if isinstance(meaning, Primitive) and meaning.name in ("\\noexpand", "\\unexpanded") and not even_protected:
                return token
            self.obey(meaning, token)
        return None

    def expanded(self, tokens: list[Lexeme]) -> list[Lexeme]:
        r"""As by \edef. `met` then says whether it can be trusted."""
        self.met = ""
        if not any(token[0] in self.meanings for token in tokens):
            return tokens
        self.stream.push([*tokens, ("}", *tokens[-1][1:])])
        result: list[Lexeme] = []
        depth = 0
        while (token := self.next_expanded(even_protected=False)) and (depth or token[0] != "}"):
            meaning = self.meanings.get(token[0])
            if isinstance(meaning, Primitive) and meaning.expandable:
                result += argument(self.stream)
                continue
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            result.append(token)
        while self.passing and len(self.stream.pending) <= self.passing[-1][0] and self.passing[-1][1] == self.met:
            self.passing.pop()
        return result

    def name(self) -> str:
        """The next argument, expanded, as a name."""
        return spelled(self.expanded(argument(self.stream)))

    def comment(self, token: Lexeme) -> None:
        text, problem = self.with_macros_expanded(token[0].replace(ALONE, ""), token)
        comment = Comment(token[1], token[2], text, ALONE in token[0], problem or self.doubt)
        if self.out.formula:
            self.out.formula.comments.append(comment)
        else:
            self.out.emit(comment)

    def with_macros_expanded(self, text: str, place: Lexeme) -> tuple[str, str]:
        """The text of a comment or a tag, and why it cannot be trusted. Nothing that it defines lasts."""
        start = text.find("\\")
        if start < 0:
            return text, ""
        aside = Expander(self.files, {name: meaning for name, meaning in self.meanings.items() if name not in "$&~"})
        formula = aside.out.formula = OpenFormula(place, "", "")
        aside.math, aside.frames = True, [Frame(place[1])]
        aside.stream.start(text[start:], place[1], place[2])
        aside.run()
        self.spend(aside.work + len(aside.meanings) // 10)
        return text[:start] + source(formula.finished().tokens), formula.problem


def is_expandable(meaning: Meaning | None) -> bool:
    return isinstance(meaning, Macro) or (isinstance(meaning, Primitive) and meaning.expandable)


def is_unknown_conditional(name: str, stream: Stream) -> bool:
    """A class or package that is not read may have made it. Those that take their branches in braces are macros."""
    return name != "\\iff" and (stream.peek() != "{" or "@" in name)
