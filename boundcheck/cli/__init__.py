"""The `boundcheck` command. Each command imports what it needs when it runs, so that `--help` and `check` start quickly."""

import io
import signal
import sys
from collections.abc import Sequence

from .exit_codes import INTERRUPTED


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit with its code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a terminal that cannot show a name gets its escape, not a crash
    try:
        from .app import run

        code = run(arguments)
    except KeyboardInterrupt:
        code = INTERRUPTED
    if code == INTERRUPTED:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not cut short the stopping of workers
    sys.exit(code)
