"""What the commands' arguments have in common."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from .output import complain, say_help

if TYPE_CHECKING:
    from concurrent.futures import Executor

SECONDS_TO_CONNECT = 10
JOBS = click.IntRange(1, 256)
_CONDITION = re.compile(r"\w.*([<>≤≥∈]|[!:=]=|\\(?:[lg]eq?|in)\b).*\w|\w\s+(integer|real)\b")


def _show_help(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked and not context.resilient_parsing:
        say_help(context)
        context.exit()


def _conditions(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> str | list[str]:
    return list(texts) if len(texts) > 1 else "".join(texts)


def _seconds(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter(f"{value:g} is not a positive number of seconds.")
    return value


help_option = click.option(
    "--help", "-h", is_flag=True, is_eager=True, expose_value=False, callback=_show_help, help="Show this help."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
seed_option = click.option("--seed", type=int, default=0, metavar="S", help="The same seed gives the same verdicts. [default: 0]")
budget_option = click.option("--budget", type=float, metavar="SECONDS", callback=_seconds, help="Stop searching after this long.")
claims_budget_option = click.option(
    "--budget", type=float, metavar="SECONDS", callback=_seconds, help="Give each claim this long, whatever it declares."
)
steps_budget_option = click.option("--budget", type=float, metavar="SECONDS", callback=_seconds, help="Give each step this long.")
where_option = click.option(
    "--where", multiple=True, metavar="CONDITIONS", callback=_conditions,
    help='The domain, as in "n integer, n >= 1, 0 < p < 1". May be repeated.',
)  # fmt: skip
jobs_option = click.option("--jobs", "-j", type=JOBS, default=1, metavar="N", help="Use N processes.")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Use the Dask cluster at this address.")


class Command(click.Command):
    """A command whose arguments may start with a minus: `-x^2 <= 0` is a claim, and not the option -x."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.add_help_option = False  # ours survives a closed pipe
        help_option(self)

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        if context.resilient_parsing:
            return super().parse_args(context, args)
        takes_value = {
            name: not option.is_flag for option in self.params if isinstance(option, click.Option) for name in option.opts
        }
        options: list[str] = []
        arguments: list[str] = []
        words = iter(args)
        for word in words:
            if word == "--":
                arguments += words
            elif takes_value.get(word):
                if (value := next(words, None)) is None:
                    raise click.UsageError(f"Option '{word}' needs a value.", context)
                options += word, value
            elif word in takes_value or re.fullmatch(r"--[a-z][-a-z]+(=.*)?|-j\d+", word, re.DOTALL):
                options.append(word)
            else:
                arguments.append(word)
        if "--where" in takes_value:
            self._refuse_bare_conditions(context, arguments)
        return super().parse_args(context, [*options, "--", *arguments])

    def _refuse_bare_conditions(self, context: click.Context, arguments: list[str]) -> None:
        """In Python the conditions follow the claim, so people write them there too."""
        single = sum(isinstance(parameter, click.Argument) and parameter.nargs == 1 for parameter in self.params)
        for word in arguments[single:]:
            if _CONDITION.search(word):
                raise click.UsageError(f"Conditions come after --where. Write --where {shlex.quote(word)}", context)


def assignments(words: Iterable[str]) -> dict[str, str]:
    """{"T": "10,100"} for the word T=10,100."""
    found: dict[str, str] = {}
    for word in words:
        name, _, value = (part.strip() for part in word.partition("="))
        if not name or not value:
            raise click.UsageError(f"{word!r} is not NAME=VALUE. Write it with no spaces, as in T=100 or T=10,100,1000.")
        if name in found:
            raise click.UsageError(f"{name} is given twice. For several values, write {name}={found[name]},{value}.")
        found[name] = value
    return found


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set, so that the others keep the library's defaults."""
    return {name: value for name, value in options.items() if value is not None}


def complete_names(with_files: bool = False) -> Callable[[click.Context, click.Parameter, str], list[Any]]:
    def complete(_: click.Context, __: click.Parameter, start: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        from ..papers import CATALOGUES, catalogue

        names = [
            CompletionItem(name, help=bound.source) for name, bound in catalogue(*CATALOGUES).items() if name.startswith(start)
        ]
        return names or [CompletionItem(start, type="file")] * with_files

    return complete


@contextmanager
def cluster(address: str | None, jobs: int) -> Iterator[Executor | None]:
    """The executor of the Dask cluster at `address`, or None if there is no address."""
    if address is None:
        yield None
        return
    if jobs > 1:
        raise click.UsageError("--jobs and --scheduler exclude each other: a cluster has its own workers.")
    import socket

    from ..report.extras import import_extra
    from ..terms import InputError

    distributed = import_extra("distributed", extra="cluster", purpose="--scheduler")
    try:
        # A Client that fails to connect takes a long time to go away, so knock first.
        socket.create_connection(distributed.comm.get_address_host_port(address), SECONDS_TO_CONNECT).close()
        client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, OverflowError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address} ({error}). An address looks like tcp://127.0.0.1:8786."
        ) from None
    with client:
        if not client.nthreads():
            complain(f"The cluster at {address} has no workers yet. Waiting for one; Ctrl-C stops.")
        yield client.get_executor(pure=False)
