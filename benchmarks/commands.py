"""Whole commands, in wall time, each beside a baseline from the same run.

python benchmarks/commands.py

Run it on an idle machine, in an installed copy whose bytecode is compiled. It takes a few minutes.
"""

from __future__ import annotations

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import timed

from boundcheck.reading.documents.document import read_document

BOUNDCHECK = ["-m", "boundcheck"]
DISPLAY = r"""% boundcheck: where x > 0, n \ge @
\begin{align}
  \log(1 + x/n) + \frac{@}{n} &\le \frac{x}{n} + \frac{@}{n} \\
  &\le x + 1
\end{align}
"""
PROSE = "A line of the paper's text, with $x \\le y$ in it.\n"


def wall(arguments: list[str], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def reading(lines: int, prose: int) -> float:
    """A document with this many lines of prose after each marked display."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "paper.tex")
        count = lines // (DISPLAY.count("\n") + prose)
        path.write_text("".join(DISPLAY.replace("@", str(k + 1)) + PROSE * prose for k in range(count)))
        return timed(lambda: read_document(path), 1)[1]


def row(work: str, seconds: float, baseline: str, base: float) -> None:
    print(f"| {work} | {seconds:.3g} s | {baseline} | {seconds / base:.3g} |", flush=True)


def main() -> None:
    print("| work | time | baseline | ratio |\n|---|---|---|---|")
    python = wall(["-c", "pass"], 15)
    for work, arguments in (
        ("a process that imports boundcheck", ["-c", "import boundcheck"]),
        ("`--help`", [*BOUNDCHECK, "--help"]),
        ('`check "log(1+x) <= x" --where "x > -1"`', [*BOUNDCHECK, "check", "log(1+x) <= x", "--where", "x > -1"]),
    ):
        row(work, wall(arguments, 9), f"an empty Python process, {python:.3g} s", python)
    for target in ([], ["classics"]):
        one, two = (wall([*BOUNDCHECK, "verify", *target, "--jobs", jobs], 1) for jobs in "12")
        row(f"`{' '.join(['verify', *target])} --jobs 1`", one, f"`--jobs 2`, {two:.3g} s", two)
    reading(100, 0)
    small = reading(10_000, 15)
    row("reading 100,000 lines of LaTeX, a marked display in every 20", reading(100_000, 15), f"10,000, {small:.3g} s", small)
    row("reading 10,000 lines of nothing but marked displays", reading(10_000, 0), "the same 10,000", small)


if __name__ == "__main__":
    main()
