"""`boundcheck review`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from .options import JOBS, Command, cluster, json_option, scheduler_option, steps_budget_option
from .output import complain, say_json, say_laid_out

if TYPE_CHECKING:
    from ..report.review import Review


@click.command(cls=Command)
@click.argument("paper", type=click.Path(readable=False))
@click.option("--only", metavar="FILE:FIRST-LAST", help="Read everything, and check just these lines.")
@click.option("--html", type=click.Path(), metavar="FILE", help="Also write the paper with its findings, as one offline page.")
@click.option("--verbose", "-v", is_flag=True, help="Give every finding a line.")
@click.option("--jobs", "-j", type=JOBS, metavar="N", help="Use N processes. [default: 2 for a long paper, else 1]")
@scheduler_option
@steps_budget_option
@json_option
def review(
    paper: str,
    only: str | None,
    html: str | None,
    verbose: bool,
    jobs: int | None,
    scheduler: str | None,
    budget: float | None,
    as_json: bool,
) -> int:
    """Look for the wrong step in a paper that no one has marked up.

    PAPER is a main .tex file, a folder, or a .zip or .tar.gz from Overleaf or arXiv. The exit code is 1 if an error is found.

    \b
      boundcheck review paper.tex --html review.html
      boundcheck review sources.zip --only proofs.tex:40-55
    """
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    from ..report.review import run_review
    from ..report.whole_files import check_page

    def show(result: Review) -> None:
        if as_json:
            say_json(result.to_dict())
        else:
            from ..report.terminal.review_text import review_text

            say_laid_out(lambda width, colour: review_text(result, width, colour, verbose=verbose))

    if html is not None:
        check_page(html, inputs=[paper])
    with cluster(scheduler, jobs or 1) as executor:
        result = run_review(paper, only=only, budget=budget, jobs=jobs, executor=executor, interrupted=show)
    show(result)
    if html is not None:
        result.to_html(html)
        complain(f"Wrote {html}.")
    return result.exit_code
