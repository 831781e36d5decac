"""`boundcheck check` and `boundcheck replay`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

from .options import Command, budget_option, given, json_option, seed_option, where_option
from .output import complain, say, say_json, say_verdict, users_code

if TYPE_CHECKING:
    from ..results import Verdict

STANDARD_INPUT = 0
explain_option = click.option("--explain", is_flag=True, help="Print the whole proof, and what it trusts.")
latex_option = click.option("--latex", is_flag=True, help="Explain in LaTeX, to paste into a paper.")


@click.command(cls=Command)
@click.argument("claim")
@where_option
@explain_option
@latex_option
@click.option("--suggest", is_flag=True, help="If it fails, look for nearby claims that hold.")
@click.option("--certificate", type=click.Path(), metavar="FILE", help="Save the proof, for `boundcheck replay`.")
@click.option("--plot", type=click.Path(), metavar="FILE", help="If it fails, draw both sides around the witness.")
@click.option(
    "--constant-depends-on", multiple=True, metavar="NAMES", help="For <~: the variables that the constant may depend on."
)
@click.option("--ignore-logs", is_flag=True, help="For <~: allow logarithmic factors.")
@click.option("--uses", multiple=True, metavar="NAME", help="A theorem that the proof may use: a bound, or FILE.py:NAME.")
@budget_option
@seed_option
@json_option
def check(
    claim: str,
    where: str | list[str],
    explain: bool,
    latex: bool,
    suggest: bool,
    certificate: str | None,
    plot: str | None,
    constant_depends_on: tuple[str, ...],
    ignore_logs: bool,
    uses: tuple[str, ...],
    budget: float | None,
    seed: int,
    as_json: bool,
) -> int:
    """Prove a claim, or find where it fails.

    CLAIM is plain text or LaTeX; - reads it from standard input.

    \b
      boundcheck check "log(1+x) <= x" --where "x > -1"
      boundcheck check "sqrt(n*d) + d <~ n" --where "1 <= d <= n"
    """
    from ..checking.check import check as check_claim
    from ..report.whole_files import check_writable

    for path in (certificate, plot):
        if path is not None:
            check_writable(path, inputs=[STANDARD_INPUT] if claim == "-" else [])
    names = [name for text in constant_depends_on for name in text.replace(",", " ").split()]
    text = _read_file("-").decode("utf-8-sig", "replace") if claim == "-" else claim
    effort = given(budget=budget, seed=seed)
    verdict = check_claim(text, where, constant_depends_on=names, ignore_logs=ignore_logs, uses=map(_usable, uses), **effort)
    fails = verdict.status in ("refuted", "undefined")
    if not as_json:
        say_verdict(verdict.explain(latex=latex) if explain or latex else verdict)
    suggestions = verdict.suggest(**effort) if suggest and fails else None
    if as_json:
        say_json(
            _document(verdict, explain, latex)
            | given(suggestions=None if suggestions is None else suggestions.to_dict()["suggestions"])
        )
    elif suggestions is not None:
        say("\n".join(f"% {line}" for line in str(suggestions).split("\n")) if latex else f"\n{suggestions}")
    if certificate is not None:
        _save_certificate(verdict, certificate)
    if plot is not None and fails:
        verdict.plot(out=plot)
    elif plot is not None:
        complain(f"{plot} was not written: the claim is {verdict.status}, so there is no witness to draw.")
    return exit_code(verdict)


@click.command(cls=Command)
@click.argument("file", type=click.Path())
@explain_option
@budget_option
@json_option
def replay(file: str, explain: bool, budget: float | None, as_json: bool) -> int:
    """Check a saved proof with the kernel alone.

    FILE comes from `boundcheck check --certificate FILE`; - reads it from standard input. No search code is loaded.
    """
    from ..checking.replaying import replay as replay_certificate
    from ..terms import CertificateError

    try:
        verdict = replay_certificate(_read_file(file).decode("utf-8-sig"), **given(budget=budget))
    except UnicodeDecodeError:
        raise CertificateError(f"{file} is damaged, or no certificate: it is not UTF-8 text.") from None
    except CertificateError as error:
        raise CertificateError(f"{file}: {error}") from None
    if as_json:
        say_json(_document(verdict, explain))
    else:
        say_verdict(verdict.explain() if explain else verdict)
    return exit_code(verdict)


def _usable(name: str) -> Any:
    from pathlib import Path

    from ..targets.scripts import Script

    file, separator, inner = name.partition(".py:")
    with users_code():
        return Script.at(Path(f"{file}.py")).entry(inner) if separator else name


def exit_code(answer: Any) -> int:
    from ..entries.runs.outcome import outcome_of

    return int(outcome_of(answer.status))


def _document(verdict: Verdict, explain: bool, latex: bool = False) -> dict[str, Any]:
    return verdict.to_dict() | ({"explanation": verdict.explain(latex=latex)} if explain or latex else {})


def _read_file(path: str) -> bytes:
    from ..terms import InputError

    limit = 2**26
    if path == "-" and sys.stdin is None:
        raise InputError("cannot read -: the standard input is closed.")
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > limit:
        raise InputError(f"{'the input' if path == '-' else path} is over the limit of {limit // 2**20} MB.")
    return content


def _save_certificate(verdict: Verdict, path: str) -> None:
    import json

    from ..report.whole_files import write_file

    if verdict.certificate is None:
        complain(f"{path} was not written: the claim is {verdict.status}, so there is no certificate.")
    else:
        write_file(path, json.dumps(verdict.certificate) + "\n")
