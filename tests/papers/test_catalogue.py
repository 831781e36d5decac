"""One suite over every bound of every catalogue. Properties run on fewer instances than in `verify`, extremal ones included."""

import copy
import math
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy as sp

from boundcheck import papers
from boundcheck.entries.instance_runs import InstanceProperty, Run
from boundcheck.entries.properties import Untested
from boundcheck.terms import InputError

CATALOGUE = papers.catalogue(*papers.CATALOGUES)
PROPERTIES = {name: each for bound in CATALOGUE.values() for name, each in bound.properties().items()}
ON_INSTANCES = [name for name, each in PROPERTIES.items() if isinstance(each, InstanceProperty)]


def shortened(tested):
    return replace(tested, cases=min(tested.cases, 12), climb=0)


def scaled(bound, factor):
    falsified = copy.copy(bound)
    falsified.term = Fraction(f"{factor:.6g}") * bound.term
    return falsified


@pytest.mark.parametrize("name", CATALOGUE)
def test_each_bound_is_described_and_tested(name):
    bound = papers.bound(name)
    paper, short = name.split(".")
    assert bound is CATALOGUE[name] is getattr(getattr(papers, paper), short)
    assert bound.source and bound.quantity and name in repr(bound) and bound._repr_html_()
    assert isinstance(bound.expr, sp.Expr) and bound.expr.free_symbols <= set(bound.symbols.values())
    results = bound.properties().values()
    assert not any(isinstance(each, Untested) for each in results)
    assert all(each.description for each in results if isinstance(each, InstanceProperty))
    assert any(each.expect == "refuted" for each in results) == (bound.standing == "false")
    if bound.standing == "false":
        assert bound.note and papers.bound(f"{name}/repaired") is bound.repaired
        assert bound.repaired.properties() and all(each.expect != "refuted" for each in bound.repaired.properties().values())


@pytest.mark.parametrize("name", [name for name in ON_INSTANCES if PROPERTIES[name].expect == "tested"])
def test_each_property_passes_and_catches_a_falsified_bound(name):
    tested = shortened(PROPERTIES[name])
    run = Run(tested, seed=0)
    verdict = run.verdict()
    assert verdict.status == "tested" and verdict.informative > 0 and not run.outside
    assert 0 < verdict.tightness <= 1 if tested.side == "upper" else verdict.tightness >= 1
    # Move the bound 1% past the closest instance, taking the end of its interval that is certain.
    certain = [(c.small.low, c.large.high) for c in run.record.comparisons if c.informative and 1e-6 < c.size < math.inf]
    closest = max(small / large for small, large in certain if large > 0)
    assert closest > 0
    falsified = scaled(tested.bound, 0.99 * closest if tested.side == "upper" else 1.01 / closest)
    assert replace(tested, bound=falsified).run().status == "refuted"


@pytest.mark.parametrize("name", [name for name, each in PROPERTIES.items() if each.expect == "refuted"])
def test_each_erratum_is_confirmed_rigorously(name):
    verdict = PROPERTIES[name].run()
    assert (verdict.status, verdict.evidence) == ("refuted", "rigorous")


def test_names_are_looked_up_with_help():
    assert papers.bound("regret_upper") is papers.operators.regret_upper
    for wrong, meant in [("operators.regret_uper", "operators.regret_upper"), ("operators.vc_hilbert", "margins.vc_hilbert")]:
        with pytest.raises(InputError, match=f"Did you mean {meant}\\?"):
            papers.bound(wrong)
    for wrong in ("", "zzz", None, "operators.regret_upper/repaired"):
        with pytest.raises(InputError):
            papers.bound(wrong)
