"""What goes wrong between a person's intent and the text that arrives."""

from __future__ import annotations

import re

from ..formulas.function_names import REQUESTS
from . import commands
from .roles import Known
from .spelling import letter_name
from .symbols import REFUSED
from .tokens import Source, Token

_ESCAPES = {"\t": "t", "\r": "r", "\n": "n"}
_COMMANDS = {*commands.KNOWN, *commands.IGNORED, *commands.SWITCHES, *(sign[1:] for sign in REFUSED), "not", "newline"}
_RAW = 'Write the string with an r before it: r"\\frac{1}{2}".'


def check_escapes(source: Source, notes: list[str]) -> None:
    r"""In a string that is not raw, Python turns \frac into a form feed and "rac", and \nu into a new line and "u"."""
    text = source.text
    for found in re.finditer(r"[\a\b\f\v]|([\t\r\n])([A-Za-z]+)", text):
        command = _ESCAPES[found[1]] + found[2] if found[1] else "frac"
        if command not in _COMMANDS:
            continue
        # A line may well start with u or e.
        if command in ("nu", "ne"):
            if re.search(r"\\begin|\\\[|\$\$|\\\\", text) or text[: found.start()].endswith((",", "\r")):
                continue
            is_misplaced = re.search(r"(?:^|[ ({^_/*])$", text[: found.start()]) or re.match(
                r" *[\\0-9]" if command == "ne" else "$^", text[found.end() :]
            )
            if not is_misplaced:
                notes += [rf"a line starts with {found[2]}; if \{command} was meant, put r before the string"] * source.latex
                continue
        cause = "Python has turned a backslash and a letter into a control character here"
        raise source.unreadable(Token("", "", *found.span()), cause, _RAW)


def without_request(tokens: list[Token], source: Source) -> list[Token]:
    """Without each `// Reduce` that ends a formula. In Mathematica, // never divides."""
    kept: list[Token] = []
    for index, token in enumerate(tokens):
        if index and (tokens[index - 1].type, tokens[index - 1].value) == ("TIMES", "//"):
            ends = index + 1 == len(tokens) or tokens[index + 1].type in ("CLOSE", "SEP") or tokens[index + 1].value == "//"
            if ends and token.value in REQUESTS and (source.mathematica or len(token.value) > 1):
                kept.pop()
                continue
            if source.mathematica:
                raise source.unreadable(
                    tokens[index - 1], "in Mathematica this applies a function", "Write f[x] for x // f.", token
                )
        kept.append(token)
    return kept


def check_functions_are_no_variables(tokens: list[Token], source: Source, known: Known) -> None:
    """Beside a variable gamma, gamma(1 - gamma) may be a product. `gamma real` among the conditions says that it is not."""
    for token in tokens:
        if token.type == "FUNCTION" and not source.mathematica:
            written = source.quote(token)
            name = letter_name(written) or written if len(written) == 1 else written.removeprefix("\\")
            if name in ("gamma", "Gamma", "zeta") and name in known.alone - known.real:
                remedy = f"For a product, write {written}{source.times}(...). For the function, add the condition `{name} real`."
                raise source.unreadable(token, f"{name} is a variable, and may be a factor or the function here", remedy)
            if name in known.functions:
                raise source.unreadable(token, f"{name} is a known function", "Give yours another name.")
