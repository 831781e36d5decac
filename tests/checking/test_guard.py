"""A search that lies gets no verdict through. Each forged certificate is a good proof, of something else."""

from dataclasses import replace

import pytest

from boundcheck.checking import attempts
from boundcheck.checking.check import check
from boundcheck.search.prove import Attempt
from boundcheck.search.refuting import RefuteSearch
from boundcheck.terms import read_claim, read_term


@pytest.fixture
def decide(monkeypatch):
    """The verdict if the search for a counterexample finds nothing, and the prover hands in this attempt."""

    def decide(attempt, claim, where, **options):
        monkeypatch.setattr(RefuteSearch, "advance", lambda *_: None)
        monkeypatch.setattr(attempts, "_proof_attempts", lambda *_, **__: iter([attempt]))
        return attempts.decide(read_claim(claim, where), 60, 0, **options)

    return decide


def attempt_at(claim, where, **options):
    verdict = check(claim, where, budget=60, **options)
    return Attempt(str(verdict.status), verdict.certificate)


def is_a_told_fault(verdict):
    return verdict.status == "unknown" and verdict.certificate is None and "CertificateError" in str(verdict)


def test_an_honest_attempt_passes_with_the_kernels_status(decide):
    assert decide(attempt_at("x^2 >= x", "x >= 1"), "x^2 >= x", "x >= 1").status == "proved"
    empty = replace(attempt_at("x < 0", "x > 1, x < 1"), status="proved")
    assert decide(empty, "x < 0", "x > 1, x < 1").status == "vacuous"


@pytest.mark.parametrize(
    ("proved", "where"),
    [("x^2 >= x", "x >= 1"), ("x^2 >= x", "x integer, x >= 0"), ("x^2 >= 0", "x >= 0"), ("x^2 >= x", "x >= 0, x < 0")],
)
def test_a_proof_of_another_claim(decide, proved, where):
    attempt = attempt_at(proved, where)
    assert is_a_told_fault(decide(attempt, "x^2 >= x", "x >= 0"))
    relabelled = replace(attempt, certificate=attempt.certificate | {"claim": "x^2 >= x", "where": "x >= 0"})
    assert is_a_told_fault(decide(relabelled, "x^2 >= x", "x >= 0"))


def test_a_constant_that_depends_on_more_or_on_less(decide):
    rate = "a*n <~ n", "n >= 1, a >= 1"
    assert is_a_told_fault(decide(attempt_at(*rate, constant_depends_on="a"), *rate))
    assert is_a_told_fault(decide(attempt_at(*rate), *rate, constant_depends_on=("a",)))


@pytest.mark.parametrize(
    ("asked", "certified", "factor"),
    [
        ("log(n) <~ 1", "log(n) <~ 1", None),
        ("log(n)^2 <~ 1", "log(n)^2 <~ log(e + n)", "log(e + n)"),
        ("n <~ 1", "n <~ e + n", "e + n"),
        ("n <~ 1", "n <~ log(e + exp(n))", "log(e + exp(n))"),
        ("n <~ 1", "n <~ log(e + m)", "log(e + m)"),
    ],
)
def test_a_factor_that_does_not_settle_a_rate_up_to_logarithms(decide, asked, certified, factor):
    where = "n >= 1, m == exp(n)"
    attempt = replace(attempt_at(certified, where), factor=factor and (read_term(factor), 1))
    assert attempt.certificate and is_a_told_fault(decide(attempt, asked, where, ignore_logs=True))
