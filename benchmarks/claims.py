"""boundcheck beside z3, SymPy and plain Hypothesis, on the same claims and the same budget.

python benchmarks/claims.py [FILE] [--budget 5] [--tools boundcheck z3 sympy hypothesis] [--show]

FILE has one JSON object a line: "claim" and "where" in the plain language, and "truth": "true", "false", "undefined" or
"vacuous". Rates are left out, since no peer reads them. Nor is a peer asked about sequences, vectors or random variables.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import statistics
import sys
import time
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path

import peers

import boundcheck as bc
from boundcheck.terms import Claim, read_claim

OUTCOMES = {"proved": "proved", "vacuous": "proved", "refuted": "refuted", "undefined": "refuted"}
EXPECTED = {"true": "proved", "vacuous": "proved", "false": "refuted", "undefined": "refuted"}
GRACE = 2


def with_boundcheck(claim: Claim, seconds: float) -> tuple[str, dict | None]:
    verdict = bc.check(claim.text, claim.where, budget=seconds)
    return OUTCOMES.get(verdict.status, "open"), verdict.certificate


PEERS = {"z3": peers.with_z3, "sympy": peers.with_sympy, "hypothesis": peers.with_hypothesis}


def serve(tool: str, pipe: Connection) -> None:
    PEERS[tool](read_claim("x^2 >= 0"), 10)  # so that no claim pays for the imports
    pipe.send("ready")
    while True:
        claim, seconds = pipe.recv()
        try:
            pipe.send(PEERS[tool](claim, seconds))
        except Exception:
            pipe.send("open")


class Peer:
    """A peer in a process of its own, replaced when it overruns."""

    def __init__(self, tool: str) -> None:
        self.tool, self.process = tool, None

    def ask(self, claim: Claim, seconds: float) -> tuple[str, float]:
        if self.process is None:
            self.pipe, theirs = multiprocessing.Pipe()
            self.process = multiprocessing.get_context("spawn").Process(target=serve, args=(self.tool, theirs), daemon=True)
            self.process.start()
            self.pipe.recv()
        start = time.perf_counter()
        self.pipe.send((claim, seconds))
        if self.pipe.poll(seconds + GRACE * (self.tool != "sympy")):
            return self.pipe.recv(), time.perf_counter() - start
        self.stop()
        return "open", seconds

    def stop(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.join()
            self.process = None


def run(tool: str, rows: list[dict], budget: float, show: bool) -> None:
    count, times, certificates, peer = Counter(), [], [], Peer(tool)
    if tool == "boundcheck":
        bc.check("x^2 >= 0")
    for row in rows:
        claim = read_claim(row["claim"], row.get("where", ""))
        if tool == "boundcheck":
            start = time.perf_counter()
            outcome, certificate = with_boundcheck(claim, budget)
            seconds = time.perf_counter() - start
            certificates += [certificate] if certificate else []
        else:
            outcome, seconds = peer.ask(claim, budget) if claim.is_scalar else ("open", 0)
        outcome = outcome if outcome in ("open", EXPECTED[row["truth"]]) else "wrong"
        count[outcome] += 1
        times += [seconds] if outcome in ("proved", "refuted") else []
        if show and (outcome == "wrong" or (outcome == "open" and tool == "boundcheck")):
            print(f"  {tool} {outcome}: {claim}", file=sys.stderr)
    peer.stop()
    median = f"{statistics.median(times):.3f} s" if times else "-"
    print(f"| {tool} | {count['proved']} | {count['refuted']} | {count['wrong']} | {count['open']} | {median} |", flush=True)
    if certificates:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            print(
                f"  median replay, in a new process: {1000 * pool.apply(median_replay, [certificates]):.1f} ms", file=sys.stderr
            )


def median_replay(certificates: list[dict]) -> float:
    times = []
    for certificate in certificates:
        start = time.perf_counter()
        bc.replay(certificate)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    tools = ["boundcheck", *PEERS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).with_name("claims.jsonl"))
    parser.add_argument("--budget", type=float, default=5)
    parser.add_argument("--tools", nargs="+", choices=tools, default=tools)
    parser.add_argument("--show", action="store_true", help="list wrong answers, and what boundcheck leaves open")
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.file.read_text(encoding="utf-8").splitlines() if line.strip()]
    rows = [row for row in rows if row.get("claim") and not read_claim(row["claim"], row.get("where", "")).is_rate]
    true = sum(EXPECTED[row["truth"]] == "proved" for row in rows)
    print(f"| tool | proved, of {true} | refuted, of {len(rows) - true} | wrong | open | median time when right |")
    print("|---|---|---|---|---|---|")
    for tool in options.tools:
        run(tool, rows, options.budget, options.show)


if __name__ == "__main__":
    main()
