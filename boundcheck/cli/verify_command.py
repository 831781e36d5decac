"""`boundcheck verify`."""

from __future__ import annotations

import os

import click

from .options import JOBS, Command, claims_budget_option, cluster, complete_names, json_option, scheduler_option, seed_option
from .output import complain, progress_line, say_json, say_laid_out, users_code


@click.command(cls=Command)
@click.argument("targets", nargs=-1, metavar="[NAME | FILE | FOLDER]...", shell_complete=complete_names(with_files=True))
@click.option("--all", "unmarked", is_flag=True, help="In .tex files, also try the displays that have no comment.")
@click.option("--require", type=click.Choice(["proved"]), help="Exit 3 if something is only tested.")
@click.option("--html", type=click.Path(), metavar="FILE", help="Also write one page that works offline.")
@click.option("--verbose", "-v", is_flag=True, help="Give every result a row, also for a paper or a large folder.")
@click.option("--jobs", "-j", type=JOBS, metavar="N", help="Use N processes. [default: 2 for the whole catalogue, else 1]")
@scheduler_option
@claims_budget_option
@seed_option
@json_option
def verify(
    targets: tuple[str, ...],
    unmarked: bool,
    require: str | None,
    html: str | None,
    verbose: bool,
    jobs: int | None,
    scheduler: str | None,
    budget: float | None,
    seed: int,
    as_json: bool,
) -> int:
    """Check bounds and lemmas against what is declared of them.

    With no argument, both papers' bounds are tested on constructed instances.

    \b
      boundcheck verify margins.vc_hilbert     one bound, or one paper: margins
      boundcheck verify classics               the bounds that every paper cites
      boundcheck verify proofs                 the papers' derivations, step by step
      boundcheck verify mine.py paper.tex      your own
    """
    # The matrices are small, so threads would only fight over the cores. One thread also rounds alike in every worker.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    from ..papers import CATALOGUES
    from ..report.terminal.report_tables import report_text
    from ..report.verify import plan_for, run_plan
    from ..report.whole_files import check_page

    if jobs is None:
        jobs = 1 if targets or scheduler else min(2, os.cpu_count() or 1)
    if html is not None:
        check_page(html, inputs=targets)
    with users_code(), cluster(scheduler, jobs) as executor, progress_line() as progress:
        plan = plan_for(targets, unmarked)
        report = run_plan(
            plan, seed=seed, budget=budget, require_proof=require == "proved", jobs=jobs, executor=executor, progress=progress
        )
    if not report.results:
        for unread in report.unread:
            complain(f"error: {unread.name}: {unread.reason}")
    if as_json:
        say_json(report.to_dict())
    elif report.results:
        brief = not verbose and all(target in (*CATALOGUES, "proofs") or os.path.isdir(target) for target in targets)
        say_laid_out(lambda width, colour: report_text(report, width, colour, brief=brief))
    if html is not None and report.results:
        report.to_html(html)
        complain(f"Wrote {html}.")
    return report.exit_code
