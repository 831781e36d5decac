"""A command's arguments, in every form that TeX, LaTeX and xparse have."""

from __future__ import annotations

import re
from typing import NamedTuple

from .stream import Lexeme, Runaway, Stream, spelled

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"
_RAW_BRACES = re.compile(r" ?\{((?:[^{}\n]|\{[^{}\n]*\})*)\}")
_RAW_DELIMITED = re.compile(r"([^A-Za-z\s{])(.*?)\1")


class Mismatch(Exception):
    """What follows a command is not what it takes."""


class Parameter(NamedTuple):
    #: xparse's letter, in lower case: m, d (also o and r), t (also s), g, e, u, l, v, b.
    kind: str
    #: The tokens that open and close it, or that end it.
    marks: tuple[str, ...] = ()
    default: tuple[str, ...] = (NO_VALUE,)
    #: Whether spaces may stand before it.
    spaced: bool = True


MANDATORY = Parameter("m")


def until(stream: Stream, closer: str, opener: str = "") -> list[Lexeme]:
    """The tokens before the next `closer` outside braces, which is dropped. If there is none, nothing is taken."""
    taken: list[Lexeme] = []
    pending, depth, nested = stream.pending, 0, 0
    while token := (pending.pop() if pending else stream.from_file()):
        text = token[0]
        if not depth and text == closer:
            if not nested:
                return taken
            nested -= 1
        elif text == "{":
            depth += 1
        elif text == "}":
            depth -= 1
        elif not depth and text == opener:
            nested += 1
        taken.append(token)
        if depth < 0:
            stream.push(taken)
            raise Mismatch
    stream.push(taken)
    raise Unclosed(f"is never closed. Add the {closer} that ends it.")


class Unclosed(Runaway):
    """An argument reaches the end of the file. Its tokens have been put back."""


def argument(stream: Stream) -> list[Lexeme]:
    """One token, or a group without its braces."""
    if stream.peek_past_spaces() in ("", "}"):
        raise Mismatch
    token = stream.pending.pop()
    return until(stream, "}") if token[0] == "{" else [token]


def optional(stream: Stream) -> list[Lexeme] | None:
    return unbraced(until(stream, "]")) if stream.accept("[") else None


def command_name(stream: Stream) -> str:
    r"""The command in `\x` or `{\x}`."""
    names = [token[0] for token in argument(stream) if token[0] != " "]
    if len(names) != 1:
        raise Mismatch
    return names[0]


def delimited(stream: Stream, ending: tuple[str, ...]) -> list[Lexeme]:
    taken = until(stream, ending[-1])
    before = list(ending[:-1])
    while before and [token[0] for token in taken[-len(before) :]] != before:
        place = taken[-1][1:] if taken else (stream.file, stream.line)
        taken += [(ending[-1], *place), *until(stream, ending[-1])]
    return unbraced(taken[: len(taken) - len(before)])


def unbraced(tokens: list[Lexeme]) -> list[Lexeme]:
    """Without the braces, if they enclose all of it."""
    depth = 0
    for count, token in enumerate(tokens, 1):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return tokens[1:-1] if 1 < count == len(tokens) else tokens
    return tokens


def verbatim_argument(stream: Stream) -> str:
    r"""The characters in braces or between two equal marks, among which % starts no comment: \url{a%b}, \verb|%|."""
    if not stream.pending:
        found = _RAW_BRACES.match(stream.text, stream.at) or _RAW_DELIMITED.match(stream.text, stream.at)
        if found:
            stream.skip_to(found.end())
            return found.groups()[-1]
    if stream.peek() in ("{", " ", "}", ""):
        return spelled(argument(stream))
    return spelled(until(stream, stream.pending.pop()[0]))


def environment_body(stream: Stream, name: str) -> list[Lexeme]:
    r"""The tokens before the \end of this environment, which stays."""
    taken: list[Lexeme] = []
    depth = 0
    while token := stream.next():
        if token[0] in ("\\begin", "\\end") and stream.peek() == "{":
            inner = argument(stream)
            whole = [token, ("{", *token[1:]), *inner, ("}", *token[1:])]
            if spelled(inner) == name:
                depth += 1 if token[0] == "\\begin" else -1
            if depth < 0:
                stream.push(whole)
                return taken
            taken += whole
        else:
            taken.append(token)
    stream.push(taken)
    raise Unclosed(f"is never closed. Add the \\end{{{name}}} that ends it.")


def read_arguments(stream: Stream, parameters: tuple[Parameter, ...], call: Lexeme) -> list[list[Lexeme]]:
    found: list[list[Lexeme]] = []
    defaults = []
    for parameter in parameters:
        if parameter is MANDATORY:
            found.append(argument(stream))
            continue
        if parameter.kind == "e":
            _embellishments(stream, parameters, parameter, found, call)
            continue
        value = _special(stream, parameter, call)
        if value is None:
            defaults.append(len(found))
        found.append([(text, call[1], call[2]) for text in parameter.default] if value is None else value)
    for place in defaults:
        found[place] = _with_other_arguments(found[place], found)
    return found


def _with_other_arguments(default: list[Lexeme], found: list[list[Lexeme]]) -> list[Lexeme]:
    """A default may name another argument, as in O{#2}."""
    result: list[Lexeme] = []
    for token in default:
        if result and result[-1][0] == "#" and token[0] in "123456789"[: len(found)]:
            result[-1:] = found[int(token[0]) - 1]
        else:
            result.append(token)
    return result


def _special(stream: Stream, parameter: Parameter, call: Lexeme) -> list[Lexeme] | None:
    kind, marks = parameter.kind, parameter.marks
    if kind == "u":
        return delimited(stream, marks)
    if kind == "l":
        taken = until(stream, "{")
        stream.pending.append(("{", call[1], call[2]))
        return taken
    if kind == "v":
        return [(character, call[1], call[2]) for character in verbatim_argument(stream) if character not in "%{}\\"]
    if kind == "b":
        return environment_body(stream, marks[0])
    following = stream.peek_past_spaces() if parameter.spaced else stream.peek()
    if following != marks[0]:
        return None
    stream.pending.pop()
    if kind == "t":
        return [(TRUE, call[1], call[2])]
    if kind == "g":
        return until(stream, "}")
    # LaTeX's own optional argument ends at the first ], and xparse's at the matching one.
    return unbraced(until(stream, marks[1], marks[0] if kind == "d" else ""))


def _embellishments(
    stream: Stream, parameters: tuple[Parameter, ...], own: Parameter, found: list[list[Lexeme]], call: Lexeme
) -> None:
    """The marks of e{_^} may come in any order, so the first of them reads them all."""
    start = len(found)
    if own.marks[0] != own.marks[1]:
        return
    marks = own.marks[1:]
    siblings = parameters[start : start + len(marks)]
    found += [[(text, call[1], call[2]) for text in sibling.default] for sibling in siblings]
    left = set(marks)
    while (mark := stream.peek_past_spaces()) in left:
        stream.pending.pop()
        left.remove(mark)
        found[start + marks.index(mark)] = argument(stream)
