"""Writing to a terminal, a file or a pipe that may close at any time."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO

import click


def say(text: object = "") -> None:
    """Print text, which may hold a user's own, to stdout."""
    _write(_printable(text), sys.stdout)


def say_help(context: click.Context) -> None:
    _write(context.get_help(), sys.stdout)


def complain(text: str) -> None:
    _write(_printable(text), sys.stderr)


def say_json(document: Mapping[str, Any]) -> None:
    from ..report.export import as_json

    _write(as_json(document), sys.stdout)


def say_verdict(text: object) -> None:
    """Print an answer, with the status that starts it in colour."""
    from ..report.safe_text import STATUS_COLOURS

    status, space, rest = _printable(text).partition(" ")
    if status in STATUS_COLOURS and wants_colour(sys.stdout):
        status = click.style(status, fg=STATUS_COLOURS[status], bold=True)
    _write(status + space + rest, sys.stdout)


def say_laid_out(lay_out: Callable[[int, bool], str]) -> None:
    """Print what `lay_out(width, colour)` makes for this terminal."""
    import shutil

    _write(lay_out(shutil.get_terminal_size((120, 24)).columns, wants_colour(sys.stdout)), sys.stdout)


def wants_colour(stream: TextIO | None) -> bool:
    from ..workers.progress import is_terminal

    return is_terminal(stream) and not os.environ.get("NO_COLOR")


def users_code() -> redirect_stdout[TextIO]:
    """While users' files run, what they print goes to stderr, so that stdout stays one document."""
    return redirect_stdout(sys.stderr)


@contextmanager
def progress_line() -> Iterator[Callable[[int, int, str], None]]:
    """A function of (done, total, the latest name) that keeps one line of a terminal up to date, and writes nothing elsewhere."""
    from ..workers.progress import Progress

    with Progress() as progress:
        yield progress.show


def _printable(text: object) -> str:
    from ..report.safe_text import printable

    return printable(str(text))


def _write(text: str, stream: TextIO | None, end: str = "\n") -> None:
    if stream is None:
        return
    try:
        stream.write(text + end)
        stream.flush()
    except OSError as error:
        # The interpreter flushes again on its way out, and would change the exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # A reader that has gone, as `head` does, changes no verdict. A full disk loses the answer.
        if stream is sys.stdout and not isinstance(error, BrokenPipeError):
            from ..terms import InputError

            raise InputError(f"cannot write the output: {error.strerror}") from None
