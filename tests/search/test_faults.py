"""A fault in the search is reported, and so is a solver that the clock stopped. Neither may pass for a weak prover."""

import time

import pytest

from boundcheck.checking import attempts
from boundcheck.numerics import effort
from boundcheck.search import prove
from boundcheck.search.proving.engine import Engine
from boundcheck.search.proving.plan import Move, tactic
from boundcheck.search.refuting import RefuteSearch
from boundcheck.search.tactics import TACTICS
from boundcheck.terms import CertificateError, Declined, InputError, read_claim

CLAIM = read_claim("log(1 + x) <= x", "x > -1")


def search_with(error, while_building):
    def fail(_):
        raise error

    @tactic(0)
    def broken(goal):
        yield Move(0, fail) if while_building else fail(goal)

    return prove.ProofSearch(CLAIM, engine=Engine(TACTICS._replace(general=(broken, *TACTICS.general))))


@pytest.mark.parametrize("while_building", [False, True])
def test_a_tactic_may_give_up_but_not_fail(while_building):
    for error in (Declined, CertificateError, InputError):
        assert search_with(error, while_building).run(1000, float("inf")).status == "proved"
    with pytest.raises(ZeroDivisionError):
        search_with(ZeroDivisionError, while_building).run(1000, float("inf"))


def test_a_finished_proof_that_the_kernel_refuses_is_a_reported_fault(monkeypatch):
    @tactic(0)
    def bluff(goal):
        yield Move(0, lambda node: node.close("evident"))

    monkeypatch.setattr(prove, "TACTICS", TACTICS._replace(preparing=(bluff,)))
    monkeypatch.setattr(attempts, "report", lambda verdict: None)
    monkeypatch.setattr(attempts, "ROUNDS", 1)
    verdict = attempts.decide(CLAIM, 60, 0)
    assert verdict.status != "proved" and not verdict.certificate
    assert any("fault" in note and "does not prove" in note for note in verdict.notes)
    with pytest.raises(RuntimeError, match="refused a finished proof"):
        prove.ProofSearch(CLAIM).run(1000, float("inf"))


def test_a_tactic_is_not_asked_about_a_goal_that_lacks_what_it_looks_for():
    @tactic(0, looks_for=["sin"])
    def unwanted(goal):
        raise AssertionError(goal)

    engine = Engine(TACTICS._replace(general=(unwanted, *TACTICS.general)))
    assert prove.ProofSearch(CLAIM, engine=engine).run(1000, float("inf")).status == "proved"
    with pytest.raises(AssertionError):
        prove.ProofSearch(read_claim("sin(x) <= x", "x >= 0"), engine=engine).run(1000, float("inf"))


@pytest.mark.parametrize(("taken", "noted"), [(0.1, False), (2.0, True)])
def test_a_solver_that_uses_up_its_seconds_is_recorded_although_the_deadline_is_far(monkeypatch, taken, noted):
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    with effort.allowing(100, 10, {}) as outer, effort.allowing(100, 10, {}) as inner:
        with inner.timed(2) as seconds:
            now[0] += taken
        effort.spend(1)
    assert seconds == 2 and inner.out_of_time == outer.out_of_time == noted


def test_the_refuter_says_when_the_clock_stopped_z3(monkeypatch):
    import z3

    from boundcheck.search.refuting.z3_models import models

    search, now = RefuteSearch(read_claim("x^2 >= 2*x - 1")), [0.0]
    search.problem.effort.deadline = 10

    def dawdle(solver):
        now[0] += 1.5
        return z3.unknown

    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr(z3.Solver, "check", dawdle)
    assert not search.out_of_time
    assert list(models(search.problem, 2, need_start=False)) == []
    assert search.out_of_time and now[0] < 10
