"""The errors that bad input can raise, and the way in which the kernel gives up."""

from __future__ import annotations

CONTEXT_WIDTH = 60


class InputError(ValueError):
    """Bad, ambiguous or oversized input. The message names the place and the remedy."""


class SortError(InputError):
    """An operation on arguments for which it has no meaning, such as a vector plus a number."""


class Declined(ArithmeticError):
    """A computation that the kernel gives up, as it may: too large a normal form, an unknown limit or derivative."""


class CertificateError(ValueError):
    """A certificate that is damaged, newer than this version, or no proof of the claim that it states."""


def error_at(problem: str, text: str, start: int, end: int | None = None, *, cause: str = "", remedy: str = "") -> InputError:
    """An InputError that quotes the line of `text` and puts carets under text[start:end]."""
    start = max(0, min(start, len(text)))
    line_start = text.rfind("\n", 0, start) + 1
    line_end = text.find("\n", start)
    line_end = len(text) if line_end < 0 else line_end
    place = f"column {start - line_start + 1}"
    if "\n" in text.strip():
        line_number = text.count("\n", 0, start) + 1
        place = f"line {line_number}, {place}"
    width = max(1, min((start + 1 if end is None else end), line_end, start + CONTEXT_WIDTH) - start)
    first, last = max(line_start, start - CONTEXT_WIDTH), min(line_end, start + width + CONTEXT_WIDTH)
    quoted = "".join(character if character.isprintable() else " " for character in text[first:last])
    lines = [f"{problem} at {place}", f"    {quoted}", f"    {' ' * (start - first)}{'^' * width} {cause}".rstrip()]
    return InputError("\n".join([*lines, f"  {remedy}"] if remedy else lines))
