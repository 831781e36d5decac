"""Stored certificates of format 1. Every later version must replay them: mend the kernel, and never these files."""

import json
import subprocess
import sys
from inspect import signature
from pathlib import Path

import pytest

from boundcheck.kernel.certificate import RULES, read_step, write_step
from boundcheck.kernel.records.facts import FACTS, FIRST_FACTS
from boundcheck.kernel.replay import replay

from .proofs import STORED, stored

CERTIFICATES = stored()
#: What the first release wrote for the benchmark's claims and for proofs/, one a line.
RELEASED = Path(__file__).with_name("format_1.jsonl")
FORMAT_1_RULES = {
    "evident": "",
    "rewrite": "to: Relation, factor: Term = 1",
    "via": "bound: Term, strict: bool = False",
    "split": "on: Relation",
    "cut": "lemma: Relation",
    "restate": "hypotheses: list[Relation], known: list[Relation]",
    "substitute": "old: Term, new: Term",
    "name": "variable: Term, value: Term",
    "fact": "name: str, at: list[Term]",
    "lemma": "statement: Relation, conditions: list[Relation], integers: list[str], at: dict[str, Term]",
    "slide": "variable: str, to: Term, side: int, limit: bool = False, strict: bool = False",
    "chord": "variable: str, low: Term, high: Term, low_limit: bool = False, high_limit: bool = False",
    "induct": "variable: str, start: Term",
    "termwise": "",
    "telescope": "series: Term, index: Term, primitive: Term",
    "converge": "series: Term, bound: Term, upto: Term",
    "enclose": "lower: dict[str, Term], upper: dict[str, Term], moves: str, bits: int = 128",
    "algebra": "",
}
MONOTONE = "exp log log2 log10 sqrt asin acos atan sinh tanh asinh acosh atanh erf erfc lambertw"
TWO_POINT = ("keeps", "keeps_strictly", "reflects", "reflects_strictly")
#: By the number of terms that each takes.
FORMAT_1_FACTS = {
    1: """floor.below floor.near ceil.above ceil.near exp.tangent log.tangent sin.circle atan.reciprocal lambertw.inverse
        gamma.stirling_upper gamma.stirling_lower gamma.stirling_plain digamma.upper digamma.lower digamma.lower_plain
        zeta.series sum.shift""".split(),
    2: """integer.gap exp.series sin.addition cos.addition gamma.tangent gamma.log_convex digamma.keeps zeta.tail_upper
        zeta.tail_lower binomial.positive sum.split""".split()
    + [f"{name}.{way}" for name in MONOTONE.split() for way in TWO_POINT],
    3: ["binomial.theorem", *(f"pow.{way}" for way in TWO_POINT)],
}


def test_every_released_certificate_replays():
    released = [json.loads(line) for line in RELEASED.read_text(encoding="utf-8").splitlines()]
    assert len(released) == 531
    for certificate in released:
        replayed = replay(certificate)
        assert (replayed.status, list(replayed.trusts)) == (certificate["status"], certificate["trusts"]), certificate["claim"]
        assert replayed.claim.to_dict() == {key: certificate[key] for key in ("claim", "where")}


@pytest.mark.parametrize(("name", "arguments"), FORMAT_1_RULES.items())
def test_a_released_rule_keeps_its_name_and_arguments(name, arguments):
    parameters = list(signature(RULES[name]).parameters.values())[1:]
    assert ", ".join(str(parameter).replace("'", "") for parameter in parameters) == arguments


def test_a_released_fact_keeps_its_name_and_arity():
    written = {name: arity for arity, names in FORMAT_1_FACTS.items() for name in names}
    assert {name: FACTS[name].__code__.co_argcount for name in FIRST_FACTS} == written


@pytest.mark.parametrize("certificate", CERTIFICATES.values(), ids=CERTIFICATES)
def test_a_stored_certificate_replays(certificate):
    replayed = replay(certificate)
    assert (replayed.status, list(replayed.trusts)) == (certificate["status"], certificate["trusts"])
    assert replayed.claim.text == certificate["claim"]
    for step in certificate["proof"]:
        assert read_step(json.loads(json.dumps(write_step(*read_step(step))))) == read_step(step)


def test_they_use_every_rule_and_every_status():
    assert {step["rule"] for certificate in CERTIFICATES.values() for step in certificate["proof"]} == set(FORMAT_1_RULES)
    assert {certificate["status"] for certificate in CERTIFICATES.values()} == {"proved", "vacuous", "refuted"}


def test_the_manual_names_every_rule_argument_and_fact():
    pages = [page.read_text(encoding="utf-8") for page in sorted((Path(__file__).parents[2] / "docs" / "internals").glob("*.md"))]
    manual = "\n".join(pages)
    for name, rule in RULES.items():
        rows = [line for line in manual.splitlines() if line.startswith(f"| `{name}` |")]
        assert any(all(f"`{argument}`" in row for argument in list(signature(rule).parameters)[1:]) for row in rows), name
    assert [name for name in FACTS if f"`{name}`" not in manual and f"`F.{name.split('.')[1]}`" not in manual] == []


def test_what_is_trusted_comes_from_the_steps_and_not_from_the_file():
    assert "fact log.tangent" in replay(CERTIFICATES["termwise"] | {"trusts": []}).trusts


def test_replay_needs_only_the_kernel_and_no_history():
    """A new process has none of the search's caches, and takes the files in the other order."""
    script = """if True:
        import json, pathlib, sys
        from boundcheck.kernel.replay import replay
        for path in sys.argv[1:]:
            replay(json.loads(pathlib.Path(path).read_text()))
        print(*sys.modules)
    """
    run = subprocess.run([sys.executable, "-c", script, *map(str, STORED[::-1])], capture_output=True, text=True, check=True)
    loaded = [name.split(".") for name in run.stdout.split()]
    assert {name[1] for name in loaded if name[0] == "boundcheck" and name[1:]} == {"kernel", "terms"}
    assert not {"sympy", "mpmath", "numpy", "scipy", "lark"} & {name[0] for name in loaded}


def test_a_condition_that_has_no_value_still_empties_the_domain():
    released = {"format": 1, "kind": "proof", "status": "vacuous", "claim": "1 <= 0", "where": "1/0 == 1/0"}
    assert replay(released | {"proof": [{"rule": "evident"}]}).status == "vacuous"
