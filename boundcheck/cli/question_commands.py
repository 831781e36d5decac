"""`boundcheck best`, `smallest`, `holds-on` and `compare`."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import click

from .claim_commands import exit_code
from .options import Command, assignments, budget_option, complete_names, given, json_option, seed_option, where_option
from .output import say_json, say_verdict, users_code

_BOUND_NAME = re.compile(r"([a-z]+\.)?[a-z_]{4,}(/repaired|/explicit)*|.+\.py:.+")


def _question(function: Callable[..., int]) -> Callable[..., int]:
    """The arguments that every question ends with."""
    values = click.argument("values", nargs=-1, metavar="[NAME=VALUE]...")
    at = click.option("--at", multiple=True, metavar="NAME=VALUE,...", help="Fix parameters, as the arguments NAME=VALUE do.")
    for decorate in (json_option, seed_option, budget_option, at, where_option, values):
        function = decorate(function)
    return function


def _ask(question: str, *arguments: Any, values: tuple[str, ...], at: tuple[str, ...], as_json: bool, **options: Any) -> int:
    from .. import questions
    from ..report.grids import split_values

    fixed = assignments([*values, *(word for text in at for word in split_values("--at", text))])
    answer = getattr(questions, question)(*arguments, at=fixed or None, **given(**options))
    if as_json:
        say_json(answer.to_dict())
    else:
        say_verdict(answer)
    return exit_code(answer)


def _bound_or_text(text: str) -> Any:
    """A bound if the text is its name, with or without the paper's. A single word could otherwise pass for a variable."""
    if not _BOUND_NAME.fullmatch(name := text.strip()):
        return text
    from ..targets.naming import find_bound
    from ..terms import InputError

    try:
        with users_code():
            return find_bound(name).bound
    except InputError:
        if "." in name:
            raise
        return text


@click.command(cls=Command)
@click.argument("constant")
@click.argument("claim")
@click.option("--tolerance", type=float, metavar="GAP", help="How close the two ends must be. [default: 1e-9]")
@_question
def best(constant: str, claim: str, **options: Any) -> int:
    """Find the best constant in a claim.

    \b
      boundcheck best c "log(1+x) <= c*sqrt(x)" --where "x >= 0"
    """
    return _ask("best", constant, claim, **options)


@click.command(cls=Command)
@click.argument("variable")
@click.argument("claim", shell_complete=complete_names())
@click.option("--target", metavar="VALUE", help="For a bound's name in place of a claim: the value that it must reach.")
@_question
def smallest(variable: str, claim: str, **options: Any) -> int:
    """Find the least integer from which a claim holds for good.

    \b
      boundcheck smallest n "2*exp(-2*n*t^2) <= delta" t=0.05 delta=0.01 --where "n integer, n >= 1"
      boundcheck smallest n operators.batch_realizable_lower c=1 p=2 --target 0.001
    """
    return _ask("smallest", variable, _bound_or_text(claim), **options)


@click.command("holds-on", cls=Command)
@click.argument("claim")
@_question
def holds_on(claim: str, **options: Any) -> int:
    """Find the range on which a claim in one variable holds.

    \b
      boundcheck holds-on "exp(x) <= 1 + 2*x"
    """
    return _ask("holds_on", claim, **options)


@click.command(cls=Command)
@click.argument("first", shell_complete=complete_names())
@click.argument("second", shell_complete=complete_names())
@_question
def compare(first: str, second: str, **options: Any) -> int:
    """Say which of two bounds is smaller, and where they cross.

    Each is a formula or a bound's name.

    \b
      boundcheck compare operators.regret_upper "c^2*T" c=1 p=2 --where "T >= 1"
    """
    return _ask("compare", _bound_or_text(first), _bound_or_text(second), **options)
