"""Users' text, made safe to show."""

from ..results.rendering import printable as printable_line

STATUS_COLOURS = {
    "proved": "green",
    "tested": "cyan",
    "refuted": "red",
    "undefined": "red",
    "vacuous": "red",
    "unknown": "yellow",
}


def printable(text: str) -> str:
    r"""The text with its control characters spelt out. Line ends stay.

    >>> print(printable("red \x1b[31m"))
    red \x1b[31m
    """
    return "\n".join(map(printable_line, text.replace("\r\n", "\n").expandtabs(4).split("\n")))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"
