"""Users' text, made safe to show."""

import re

STATUS_COLOURS = {
    "proved": "green",
    "tested": "cyan",
    "refuted": "red",
    "undefined": "red",
    "vacuous": "red",
    "unknown": "yellow",
}
# Control characters move a terminal's cursor, and direction overrides reorder a formula on the screen.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    r"""The text with its control characters spelt out. Line ends and tabs stay.

    >>> print(printable("red \x1b[31m"))
    red \x1b[31m
    """
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"
