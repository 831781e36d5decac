"""xparse's letters, such as `s O{1} m`, as parameters."""

from __future__ import annotations

from .macro_arguments import FALSE, MANDATORY, NO_VALUE, Mismatch, Parameter, argument, command_name
from .stream import Lexeme, Stream


def signature(specification: list[Lexeme], environment: str = "") -> tuple[Parameter, ...]:
    """The parameters that xparse's letters stand for. Mismatch if it has one that is not known."""
    letters = Stream(lambda comment: None)
    letters.push(specification)
    parameters: list[Parameter] = []

    def texts() -> tuple[str, ...]:
        return tuple(token[0] for token in argument(letters))

    spaced = True
    while letters.peek_past_spaces():
        letter = letters.pending.pop()[0]
        if letter in ("+", "!"):
            spaced = spaced and letter == "+"
            continue
        if letter == "m":
            parameters.append(MANDATORY)
        elif letter in ("s", "t"):
            parameters.append(Parameter("t", ("*",) if letter == "s" else (command_name(letters),), (FALSE,), spaced))
        elif letter in ("o", "O", "d", "D", "r", "R", "g", "G"):
            fixed = {"o": ("[", "]"), "g": ("{", "}")}.get(letter.lower())
            marks: tuple[str, ...] = fixed or (command_name(letters), command_name(letters))
            default = texts() if letter.isupper() else (NO_VALUE,)
            parameters.append(Parameter("g" if letter in "gG" else "d", marks, default, spaced))
        elif letter in ("e", "E"):
            marks = tuple(dict.fromkeys(text for text in texts() if text != " "))
            defaults = Stream(lambda comment: None)
            defaults.push(argument(letters) if letter == "E" else [])
            for mark in marks:
                given = tuple(token[0] for token in argument(defaults)) if defaults.peek_past_spaces() else (NO_VALUE,)
                parameters.append(Parameter("e", (mark, *marks), given))
        elif letter == "u" and (ending := texts()):
            parameters.append(Parameter("u", ending))
        elif letter in ("l", "v", "b"):
            parameters.append(Parameter(letter, (environment,)))
        else:
            raise Mismatch
        spaced = True
    return tuple(parameters)
