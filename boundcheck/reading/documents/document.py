"""A .tex file, in one pass: its macros, its inputs, and the displays that its comments ask to have checked."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ...terms import InputError
from ..ways_in import read_where
from .directives import Assumptions, Directive, directive_in
from .displays import Display, read_display
from .macros import DEFINING_COMMANDS, Macro, expand, read_definition
from .tex_files import MAX_FILE_BYTES, tex_text

__all__ = ["Display", "read_document"]

MAX_INPUTS, MAX_INPUT_DEPTH = 2_000, 30
_DISPLAYS = {"equation", "align", "gather", "multline", "eqnarray", "flalign", "alignat", "displaymath", "dmath", "IEEEeqnarray"}
_DISPLAYS |= {"split", "aligned"}
_VERBATIM = {"verbatim", "Verbatim", "lstlisting", "minted", "comment", "filecontents", "alltt"}
_EVENT = re.compile(r"%[^\n]*|\\(begin|end)\s*\{([A-Za-z]+)\*?\}|\\[A-Za-z@]+|\\.|\$\$?|[{}]|\n[ \t]*(?=\n)", re.DOTALL)
_FILE_NAME = re.compile(r"\s*(?:\[[^\[\]]*\]\s*)?(?:\{([^{}\n]*)\}|([^\s{}%\\]+))")
_VERB = re.compile(r"\*?([^A-Za-z\s]).{0,500}?\1")
_CONDITIONAL = re.compile(r"%[^\n]*|\\(if(?!f\b|thenelse)[A-Za-z@]*|else|fi)(?![A-Za-z])|\\.")


def read_document(path: str | os.PathLike[str], *, unmarked: bool = False) -> list[Display]:
    """The displays that follow a `% boundcheck:` comment, in order, or with `unmarked` all of them.

    What cannot be read is listed with its problem, and does not stop the rest.
    """
    document = _Document(Path(path).parent, unmarked)
    document.read(Path(path), None)
    return document.displays


@dataclass
class _Document:
    folder: Path
    unmarked: bool
    displays: list[Display] = field(default_factory=list)
    macros: dict[str, Macro] = field(default_factory=dict)
    #: For each open group, the macros that it has redefined, as they were.
    groups: list[dict[str, Macro]] = field(default_factory=list)
    open_files: list[Path] = field(default_factory=list)
    inputs: int = 0
    size: int = 0

    def read(self, path: Path, assumptions: Assumptions | None) -> None:
        text = tex_text(path)
        self.inputs, self.size = self.inputs + 1, self.size + len(text)
        self.open_files.append(path.resolve())
        _File(self, path, text, Assumptions(assumptions)).read()
        self.open_files.pop()


@dataclass
class _File:
    document: _Document
    path: Path
    text: str
    assumptions: Assumptions
    #: The comments that wait for the next display.
    waiting: list[Directive] = field(default_factory=list)
    inline: bool = False
    #: A place and its line. Places are asked for in order, so each newline is counted once.
    counted: tuple[int, int] = (0, 1)

    def line_at(self, position: int) -> int:
        place, line = self.counted
        line += self.text.count("\n", place, position) - self.text.count("\n", position, place)
        self.counted = position, line
        return line

    def report(self, line: int, problem: object, *, marked: bool = True) -> None:
        self.document.displays.append(Display(str(self.path), line, marked, problem=str(problem)))

    def read(self) -> None:
        at = 0
        while event := _EVENT.search(self.text, at):
            try:
                at = self.handle(event)
            except InputError as error:
                self.report(self.line_at(event.start()), error)
                at = len(self.text) if event[0][1:] in DEFINING_COMMANDS else event.end()
        if self.waiting:
            self.report(
                self.waiting[0].line, "no display follows this comment. Put it just before one; inline formulas are not read."
            )

    def meaning(self, event: re.Match[str]) -> re.Match[str]:
        r"""The event, or what it abbreviates: \be for \begin{equation}."""
        macro = self.document.macros.get(event[0])
        return (macro and len(macro.body) < 40 and _EVENT.fullmatch(macro.body.strip())) or event

    def handle(self, event: re.Match[str]) -> int:
        """Act on one event, and say where to go on."""
        (side, environment), sign, end = self.meaning(event).groups(), self.meaning(event)[0], event.end()
        if sign[0] == "%":
            self.obey(directive_in(sign, self.line_at(event.start())))
        elif sign[0] == "\n":
            self.inline = False
        elif sign == "$" or (sign == "$$" and self.inline):
            self.inline = not self.inline
            return event.start() + 1
        elif sign in ("$$", "\\[") or (side == "begin" and environment in _DISPLAYS and not self.inline):
            return self.display(event, environment or {"$$": "$$", "\\[": "\\]"}[sign])
        elif side == "begin" and environment in _VERBATIM:
            closer = self.text.find(f"\\end{{{environment}", end)
            self.document.groups.append({})
            return closer if closer >= 0 else len(self.text)
        elif (side, environment) == ("end", "document") or sign == "\\endinput":
            return len(self.text)
        elif sign == "{" or side == "begin":
            self.document.groups.append({})
        elif (sign == "}" or side == "end") and self.document.groups:
            self.document.macros.update(self.document.groups.pop())
        elif sign[1:] in DEFINING_COMMANDS:
            return self.define(sign[1:], end)
        elif sign in ("\\input", "\\include", "\\subfile", "\\usepackage", "\\RequirePackage"):
            self.include(end, is_package=sign.endswith("ackage"))
        elif sign in ("\\verb", "\\lstinline") and (verbatim := _VERB.match(self.text, end)):
            return verbatim.end()
        elif event[0] == "\\iffalse":
            return self.after_false_branch(end)
        return end

    def obey(self, directive: Directive | None) -> None:
        if directive and directive.verb == "assume":
            conditions = expand(directive.conditions, self.document.macros)
            self.assumptions.add(conditions)
            read_where(conditions)
        elif directive and directive.verb == "forget":
            self.assumptions = Assumptions()
        elif directive:
            self.waiting.append(directive)

    def define(self, command: str, at: int) -> int:
        name, macro, end = read_definition(command, self.text, at, self.document.macros)
        if macro:
            if self.document.groups and name in self.document.macros and command not in ("gdef", "xdef"):
                self.document.groups[-1].setdefault(name, self.document.macros[name])
            self.document.macros[name] = macro
        return end

    def after_false_branch(self, at: int) -> int:
        depth = 1
        for found in _CONDITIONAL.finditer(self.text, at):
            depth += (found[1] or "").startswith("if") - (found[1] == "fi")
            if not depth or (depth == 1 and found[1] == "else"):
                return found.end()
        raise InputError("this \\iffalse is never closed. Add the \\fi that ends it.")

    def include(self, at: int, *, is_package: bool) -> None:
        found = _FILE_NAME.match(self.text, at)
        written = expand((found[1] or found[2] or "") if found else "", self.document.macros).strip().strip('"')
        if is_package:  # only the author's own, beside the document, for their macros
            for path in (self.document.folder / f"{name.strip()}.sty" for name in written.split(",")):
                if os.path.isfile(path) and path.resolve() not in self.document.open_files:
                    self.read_input(path)
        elif self.waiting and self.waiting[-1].verb == "skip":
            self.waiting.pop()
        elif written != "glyphtounicode":  # part of every TeX installation, and common in preambles
            paths = [folder / name for folder in (self.document.folder, self.path.parent) for name in (f"{written}.tex", written)]
            path = next((path for path in paths if os.path.isfile(path)), paths[0])
            if not os.path.isfile(path):
                raise InputError(
                    f"the input file {written!r} is not there. Correct its name, or put `% boundcheck: skip` before it."
                )
            self.read_input(path)

    def read_input(self, path: Path) -> None:
        document = self.document
        if path.resolve() in document.open_files:
            raise InputError(f"{path} inputs itself, in a loop. Remove this \\input.")
        if len(document.open_files) > MAX_INPUT_DEPTH or document.inputs > MAX_INPUTS or document.size > MAX_FILE_BYTES:
            raise InputError(
                f"the inputs are past the limit of {MAX_INPUTS} files, {MAX_INPUT_DEPTH} deep. Check a part at a time."
            )
        document.read(path, self.assumptions)

    def display(self, opener: re.Match[str], closer: str) -> int:
        line = self.line_at(opener.start())
        directives, self.waiting = self.waiting, []
        end, is_closed = self.end_of_display(opener, closer, directives)
        if any(directive.verb == "skip" for directive in directives) or not (directives or self.document.unmarked):
            return end
        if is_closed:
            blank = Display(str(self.path), line, marked=bool(directives))
            text = self.text[opener.start() : end]
            self.document.displays.append(read_display(blank, text, directives, self.document.macros, self.assumptions))
        else:
            self.report(line, "this display is never closed. End it before the next one starts.", marked=bool(directives))
        return end

    def end_of_display(self, opener: re.Match[str], closer: str, directives: list[Directive]) -> tuple[int, bool]:
        """Where it ends and whether it is closed there. Comments inside it join `directives`."""
        own, resume, depth = len(directives), opener.end(), 0
        for event in _EVENT.finditer(self.text, opener.end()):
            (side, environment), sign = self.meaning(event).groups(), self.meaning(event)[0]
            if sign[0] == "%":
                directives += self.inner_directive(event)
            elif (sign == closer and depth <= 0) or (side, environment) == ("end", closer):
                return event.end(), True
            elif (
                sign == "\\["
                or (side == "begin" and environment in _DISPLAYS - {"split", "aligned"})
                or environment == "document"
            ):
                resume = event.start()
                break
            depth += (sign == "{") - (sign == "}")
        else:
            resume = len(self.text)
        # The comments after its start were meant for the next display.
        self.waiting, directives[own:] = directives[own:], []
        return resume, False

    def inner_directive(self, comment: re.Match[str]) -> list[Directive]:
        line = self.line_at(comment.start())
        try:
            directive = directive_in(comment[0], line)
            if directive and directive.verb in ("assume", "forget"):
                self.obey(directive)
            return [directive] if directive and directive.verb not in ("assume", "forget") else []
        except InputError as error:
            self.report(line, error)
            return []
