"""An author's macros: their definitions, and their expansion as text. TeX is never run."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...terms import InputError
from ...terms.limits import MAX_DEPTH, MAX_TEXT_LENGTH
from ..scanning import commands

_DEFINING = """newcommand renewcommand providecommand DeclareRobustCommand NewDocumentCommand RenewDocumentCommand
    DeclareDocumentCommand DeclareMathOperator DeclarePairedDelimiter def gdef edef xdef let"""
DEFINING_COMMANDS = frozenset(_DEFINING.split())
_UNIT = re.compile(r"\\[A-Za-z]+|\\.|%[^\n]*|#[1-9]|.", re.DOTALL)
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_BLANK = re.compile(r"(?:\s|%[^\n]*)*")
_BRACE = re.compile(r"\\.|%[^\n]*|[{}]", re.DOTALL)
_NAME = re.compile(r"\*?\s*(?:\{\s*(\\[A-Za-z@]+|\\.)\s*\}|(\\[A-Za-z@]+|\\.))")
_COUNT_AND_DEFAULT = re.compile(r"(?:\s*\[\s*([0-9])\s*\](?:\s*\[([^\]]{0,200})\])?)?")
_PARAMETERS = re.compile(r"[^{\n]{0,100}")
_ALIAS = re.compile(r"\s*=?\s*(\\[A-Za-z@]+|\\.|\S)")


@dataclass(frozen=True)
class Macro:
    body: str
    count: int = 0
    #: The first argument's default, if it is optional.
    default: str | None = None
    #: Whether a star and a size may follow its name, as with a paired delimiter.
    starred: bool = False
    #: Whether the body is TeX's own command, whatever that name has come to mean since.
    final: bool = False
    #: Why it cannot be expanded, if so.
    problem: str = ""


def read_definition(command: str, text: str, at: int, known: Mapping[str, Macro]) -> tuple[str, Macro | None, int]:
    r"""The name, the macro and the end of the definition whose \newcommand, say, ends at `at`. None: nothing changes."""
    named = _NAME.match(text, _skip(text, at))
    if not named:
        return "", None, at
    name, at = named[1] or named[2], named.end()
    if command == "let":
        alias = _ALIAS.match(text, at)
        return (name, known.get(alias[1]) or Macro(alias[1], final=True), alias.end()) if alias else ("", None, at)
    if command.endswith("def"):
        parameters = found[0] if (found := _PARAMETERS.match(text, at)) else ""
        body, at = _braced(text, at + len(parameters))
        is_plain = re.fullmatch(r"\s*(?:#[1-9])*", parameters) and command in ("def", "gdef")
        problem = "" if is_plain else "has delimited arguments, or is expanded early"
        return name, Macro(body, parameters.count("#"), problem=problem), at
    if command == "DeclareMathOperator":
        body, at = _braced(text, at)
        return name, Macro(rf"\operatorname{{{body}}}"), at
    if command == "DeclarePairedDelimiter" or command.endswith("DocumentCommand"):
        first, at = _braced(text, at)
        second, at = _braced(text, at)
        if command == "DeclarePairedDelimiter":
            return name, Macro(rf"\left{first} #1\right{second} ", 1, starred=True), at
        return name, Macro(second, first.count("m"), problem="has special arguments" if first.strip("m ") else ""), at
    options = _COUNT_AND_DEFAULT.match(text, at)
    assert options
    body, at = _braced(text, options.end())
    is_taken = name in known or name[1:] in commands.KNOWN
    return name, None if command == "providecommand" and is_taken else Macro(body, int(options[1] or 0), options[2]), at


def _skip(text: str, at: int) -> int:
    return blank.end() if (blank := _BLANK.match(text, at)) else at


def _braced(text: str, at: int) -> tuple[str, int]:
    """The next argument and its end."""
    at, depth = _skip(text, at), 0
    if text[at : at + 1] != "{":
        return (unit[0], unit.end()) if (unit := _UNIT.match(text, at)) else ("", at)
    for found in _BRACE.finditer(text, at):
        depth += (found[0] == "{") - (found[0] == "}")
        if not depth:
            return text[at + 1 : found.start()], found.end()
    raise InputError("this macro's definition is never closed. Add the } that ends it.")


@dataclass(slots=True)
class _Unit:
    text: str
    line: int
    #: How many expansions it came through; negative for one that is not to be expanded again.
    depth: int = 0


def expand(text: str, macros: Mapping[str, Macro]) -> str:
    r"""The text with macros replaced, and every part of it still on its own line.

    >>> expand(r"\half{x} \le x", {r"\half": Macro(r"\frac{#1}{2}", 1)})
    '\\frac{x}{2} \\le x'
    """
    if len(text) > MAX_TEXT_LENGTH or not any(name in macros for name in _COMMAND.findall(text)):
        return text
    pending, output = _units(text)[::-1], []
    line, work, previous = 0, 0, ""
    while pending:
        unit = pending.pop()
        macro = macros.get(unit.text) if unit.depth >= 0 else None
        if macro is None:
            is_stuck = previous[:1] == "\\" and previous[1:].isalpha() and unit.text.isalpha()
            output.append("\n" * (unit.line - line) + " " * is_stuck + unit.text)
            line, previous = max(line, unit.line), unit.text
            if unit.text[:1] == "\\":
                _protect_arguments(pending, commands.ARGUMENTS.get(unit.text[1:], 0), macros)
            continue
        replacement = _replacement(unit, macro, pending)
        work += len(replacement) + 1
        if unit.depth > MAX_DEPTH // 4 or work > MAX_TEXT_LENGTH:
            raise InputError(f"the macro {unit.text} expands without end, in a loop or past the limit. Correct its definition.")
        pending += reversed(replacement)
    return "".join(output)


def _units(text: str) -> list[_Unit]:
    units, line = [], 0
    for piece in _UNIT.findall(text):
        line += piece.endswith("\n")
        if piece[0] != "%":
            units.append(_Unit(" " if piece.endswith("\n") else piece, line))
    return units


def _peek(pending: list[_Unit]) -> str:
    while pending and pending[-1].text.isspace():
        pending.pop()
    return pending[-1].text if pending else ""


def _take(pending: list[_Unit], closer: str = "}") -> list[_Unit] | None:
    """The next argument without its braces, or without its square brackets."""
    if _peek(pending) in ("", "}"):
        return None
    taken, depth = [pending.pop()], 0
    if closer == "}" and taken[0].text != "{":
        return taken
    while pending:
        unit = pending.pop()
        if unit.text == closer and not depth:
            return taken[1:]
        depth += (unit.text == "{") - (unit.text == "}")
        taken.append(unit)
    return None


def _protect_arguments(pending: list[_Unit], count: int, macros: Mapping[str, Macro]) -> None:
    r"""In \frac\top\bottom each macro is a whole argument, however long its expansion."""
    end = len(pending)
    for _ in range(count):
        while end and pending[end - 1].text.isspace():
            end -= 1
        if not end:
            return
        unit = pending[end - 1]
        if unit.text in macros and not macros[unit.text].count:
            pending[end - 1 : end] = [_Unit("}", unit.line), unit, _Unit("{", unit.line)]
        elif unit.text == "{":
            depth = 1
            while end > max(1, len(pending) - MAX_DEPTH) and depth:
                end -= 1
                depth += (pending[end - 1].text == "{") - (pending[end - 1].text == "}")
            if depth:
                return
        end -= 1


def _replacement(call: _Unit, macro: Macro, pending: list[_Unit]) -> list[_Unit]:
    if macro.problem:
        raise InputError(f"the macro {call.text} {macro.problem}, which is not read. Define it with \\newcommand.")
    if macro.starred and _peek(pending) in ("*", "["):
        _take(pending, "]" if _peek(pending) == "[" else "}")
    arguments: list[list[_Unit] | None] = []
    if macro.default is not None:
        default = [_Unit(unit.text, call.line, call.depth + 1) for unit in _units(macro.default)]
        arguments.append(_take(pending, "]") if _peek(pending) == "[" else default)
    arguments += [_take(pending) for _ in range(macro.count - len(arguments))]
    result: list[_Unit] = []
    for unit in _units(macro.body):
        if unit.text[0] != "#":
            result.append(_Unit(unit.text, call.line, -1 if macro.final else call.depth + 1))
            continue
        argument = arguments[int(unit.text[1]) - 1] if unit.text[1:] and int(unit.text[1]) <= len(arguments) else None
        if argument is None:
            raise InputError(
                f"the macro {call.text} lacks its argument {unit.text}. Give it in braces, and check the definition."
            )
        result += argument[: MAX_TEXT_LENGTH + 1 - len(result)]
    return result
