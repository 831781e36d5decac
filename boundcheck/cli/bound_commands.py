"""`boundcheck list`, `show`, `eval` and `plot`."""

from __future__ import annotations

import warnings
from dataclasses import replace
from functools import partial

import click

from .options import Command, assignments, cluster, complete_names, jobs_option, json_option, scheduler_option, seed_option
from .output import complain, progress_line, say, say_json, say_laid_out, users_code

name_argument = click.argument("name", shell_complete=complete_names())


@click.command("list", cls=Command)
@json_option
def list_bounds(as_json: bool) -> None:
    """List the catalogue's bounds."""
    from .. import papers

    if as_json:
        say_json({"bounds": [bound.to_dict() for bound in papers.catalogue(*papers.CATALOGUES).values()]})
    else:
        from ..report.terminal.listings import catalogue_text

        modules = [getattr(papers, name) for name in papers.CATALOGUES]
        say_laid_out(partial(catalogue_text, {module.TITLE: module.BOUNDS for module in modules}))


@click.command(cls=Command)
@name_argument
@click.option("--brief", is_flag=True, help="Only state the bound; check nothing.")
@jobs_option
@seed_option
@json_option
def show(name: str, brief: bool, jobs: int, seed: int, as_json: bool) -> None:
    """Say what is proved, tested and assumed for a bound.

    NAME is from `boundcheck list`, or FILE.py:NAME for a bound of your own.
    """
    from ..report.terminal.listings import bound_text, support_dict
    from ..report.terminal.report_tables import report_text
    from ..report.verify import run_plan
    from ..targets.naming import find_bound, plan_support

    with users_code():
        bound = find_bound(name).bound
    if not as_json:
        say_laid_out(partial(bound_text, bound))
    if brief:
        if as_json:
            say_json(bound.to_dict())
        return
    with users_code(), progress_line() as progress:
        report = run_plan(plan_support(name), seed=seed, jobs=jobs, progress=progress)
    if as_json:
        say_json(bound.to_dict() | support_dict(report))
    else:
        say()
        say_laid_out(partial(report_text, report))


@click.command("eval", cls=Command)
@name_argument
@click.argument("values", nargs=-1, metavar="[PARAMETER=VALUES]...")
@click.option("--digits", type=click.IntRange(min=1), default=15, metavar="N", help="Significant digits. [default: 15]")
@click.option("--data", type=click.Path(), metavar="FILE", help="Measure parameters on the rows of a .npy or CSV file.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV; the remarks go to stderr.")
@jobs_option
@scheduler_option
@json_option
def evaluate(
    name: str,
    values: tuple[str, ...],
    digits: int,
    data: str | None,
    as_csv: bool,
    jobs: int,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Evaluate a bound or a formula exactly, at one point or as a table.

    A value is exact (0.1, 1/3, sqrt(2), 1e400, oo). Several, as in T=10,100,1000 or T=1..20, make a table. A parameter
    that is left out stays in the formula.

    \b
      boundcheck eval operators.regret_upper c=1 T=10,100,1000 p=1,3,oo
      boundcheck eval margins.vc_hilbert Delta=1 --data points.npy
      boundcheck eval "sqrt(2*T*K*log(K))" T=1000 K=10
    """
    if as_csv and as_json:
        raise click.UsageError("--csv and --json exclude each other.")
    from ..report.grids import listed_values
    from ..report.sweeps import MAX_ROWS, run_sweep
    from ..report.terminal.listings import sweep_remarks, sweep_text
    from ..targets.naming import find_bound_or_formula

    grid = {parameter: listed_values(parameter, text, MAX_ROWS) for parameter, text in assignments(values).items()}
    with users_code(), cluster(scheduler, jobs) as executor:
        bound = find_bound_or_formula(name, grid)
        points, notes = _loaded(data)
        table = run_sweep(bound, grid, digits, points, jobs=jobs, executor=executor)
    table = replace(table, rows=tuple(row | {"notes": [*row["notes"], *notes]} for row in table.rows))
    if as_json:
        say_json(table.to_dict())
    elif as_csv:
        say(table.to_csv())
        for remark in sweep_remarks(table):
            complain(remark)
    else:
        say_laid_out(partial(sweep_text, table))


def _loaded(path: str | None) -> tuple[object, list[str]]:
    """The array, and what was said of it while it was read."""
    if path is None:
        return None, []
    from ..measuring.files.datafiles import load_array

    with warnings.catch_warnings(record=True, action="always") as said:
        points = load_array(path)
    return points, [str(note.message) for note in said or ()]


@click.command(cls=Command)
@click.argument(
    "words", nargs=-1, required=True, metavar="NAME... PARAMETER=VALUES... X=LOW..HIGH", shell_complete=complete_names()
)
@click.option("--out", "-o", required=True, type=click.Path(), metavar="FILE", help="The picture: .png, .svg or .pdf.")
@click.option("--no-instances", is_flag=True, help="Do not run the bounds' properties for measured instances.")
@json_option
def plot(words: tuple[str, ...], out: str, no_instances: bool, as_json: bool) -> None:
    """Draw bounds or formulas, beside the trivial one and the measured instances.

    The parameter with a range is the axis. One with several values gives several curves.

    \b
      boundcheck plot operators.regret_upper operators.regret_lower c=1 p=3 T=1..10000 --out regret.png
      boundcheck plot "sqrt(2*T*K*log(K))" T K=10 T=1..1000 --out bandit.png
    """
    from ..report.pictures.plots import plot_bounds
    from ..targets.naming import find_bound_or_formula

    names, values = [word for word in words if "=" not in word], assignments(word for word in words if "=" in word)
    if not names:
        raise click.UsageError("Name a bound or write a formula first; `boundcheck list` has the names.")
    with users_code():
        plot_bounds([find_bound_or_formula(name, values).bound for name in names], out, not no_instances, **values)
    if as_json:
        say_json({"out": out, "bounds": names, "parameters": values})
    else:
        say(f"Wrote {out}.")
