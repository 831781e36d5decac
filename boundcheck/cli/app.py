"""The group of commands, and how every way of ending becomes an exit code."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from ..version import __version__
from . import bound_commands, claim_commands, question_commands, repl, review_command, verify_command
from .exit_codes import BAD_INPUT, INTERRUPTED, OUR_FAULT
from .options import Command, help_option
from .output import complain, say

#: The libraries that a verdict of proved rests on, by their names on the package index.
TRUSTED = ("python-flint", "z3-solver")

_EPILOG = """\b
Exit codes:
    0  proved, or all as declared
    1  refuted, undefined or vacuous; a review found an error; or a declared erratum no longer fails
    2  bad usage or input, or nothing to verify
    3  undecided where a proof was asked for
    4  a fault in boundcheck
  130  interrupted"""


@contextmanager
def _exit_codes() -> Iterator[None]:
    """click exits 1 on a crash, on Ctrl-C and on a closed pipe. Here 1 means that a claim fails."""
    try:
        yield
    except (click.ClickException, click.exceptions.Exit):
        raise
    except (KeyboardInterrupt, click.Abort):
        complain("interrupted")
        raise click.exceptions.Exit(INTERRUPTED) from None
    except Exception as error:
        raise click.exceptions.Exit(_reported(error)) from None


def _reported(error: Exception) -> int:
    import traceback

    from ..terms import CertificateError, InputError

    if isinstance(error, InputError | CertificateError):
        complain(f"error: {error}")
        return BAD_INPUT
    complain("".join(traceback.format_exception(error)))
    complain("This is a fault in boundcheck, and says nothing about your claim. Please report it, with the lines above.")
    return OUR_FAULT


class _Group(click.Group):
    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        with _exit_codes():
            return super().make_context(*arguments, **options)

    def invoke(self, context: click.Context) -> Any:
        with _exit_codes():
            return super().invoke(context)

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)


def _show_version(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if not asked or context.resilient_parsing:
        return
    import platform
    from importlib.metadata import version

    import flint

    trusted = ", ".join(f"{name} {version(name)}" for name in TRUSTED)
    others = ", ".join(f"{name} {version(name)}" for name in ("sympy", "mpmath", "numpy", "scipy", "hypothesis"))
    say(f"boundcheck {__version__}")
    say(f"trusted:   Python {platform.python_version()}, {trusted}, FLINT with Arb {flint.__FLINT_VERSION__}")
    say(f"untrusted: {others}")
    context.exit()


@click.group(cls=_Group, epilog=_EPILOG, add_help_option=False, context_settings={"max_content_width": 110})
@click.option("--version", is_flag=True, is_eager=True, expose_value=False, callback=_show_version,
              help="Show the versions of boundcheck and of the libraries that it trusts.")  # fmt: skip
@help_option
def app() -> None:
    """How far can this bound be believed? Proofs that replay, exact counterexamples and honest tests.

    \b
      boundcheck review paper.tex
      boundcheck verify
      boundcheck check "log(1+x) <= x" --where "x > -1"
      boundcheck eval margins.vc_hilbert R=0.3 Delta=0.1
    """


@click.command(cls=Command)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a shell's script for completing commands and names.

    \b
      eval "$(boundcheck completion bash)"     in ~/.bashrc; likewise for zsh
      boundcheck completion fish | source      in config.fish
    """
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    kind = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    say(kind(app, {}, "boundcheck", "_BOUNDCHECK_COMPLETE").source())


for _command in (
    review_command.review,
    verify_command.verify,
    claim_commands.check,
    claim_commands.replay,
    bound_commands.list_bounds,
    bound_commands.show,
    bound_commands.evaluate,
    bound_commands.plot,
    question_commands.best,
    question_commands.smallest,
    question_commands.holds_on,
    question_commands.compare,
    repl.repl,
    completion,
):
    app.add_command(_command)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit code."""
    try:
        return int(app.main(arguments, prog_name="boundcheck", standalone_mode=False, windows_expand_args=False) or 0)
    except click.ClickException as error:
        message = io.StringIO()
        error.show(message)
        complain(message.getvalue().rstrip())
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
