"""The kernel says nothing of what it has no record for, and the last step trusts nothing that came before it."""

import pytest
import z3

from boundcheck.kernel.evident.context import context_of
from boundcheck.kernel.evident.forms import NOTHING
from boundcheck.kernel.queries import enclose_value, limit, sign_of, simplify
from boundcheck.kernel.records.interval import precision
from boundcheck.kernel.replay import confirm, replay
from boundcheck.kernel.rules import algebra
from boundcheck.kernel.witness import examine
from boundcheck.symbolic import to_sympy
from boundcheck.terms import (
    OO,
    SIGNATURES,
    CertificateError,
    Claim,
    Domain,
    E,
    InputError,
    apply,
    num,
    read_claim,
    read_term,
    var,
)

from .proofs import ALGEBRA, EVIDENT, certificate, step


@pytest.fixture
def median(monkeypatch):
    """A binder with a signature and no Fold."""
    monkeypatch.setitem(SIGNATURES, "medianover", SIGNATURES["sum"])
    return read_term("medianover(i, i, 1, 3)")


def test_a_binder_without_a_fold_has_no_sign_range_value_or_limit(median):
    assert sign_of(median) is None and not enclose_value(median).is_finite and simplify(median) is median
    assert limit(median.rebound(last=var("n")), "n", OO, -1) is None
    with precision():
        assert not context_of().shows(median >= 0) and not context_of().shows(median.ne(0))
    assert examine(Claim.of(median.eq(0)), {}).state == "unsure"
    with pytest.raises(InputError, match="medianover"):
        to_sympy(median)


@pytest.mark.parametrize("claim", ["M == 0", "M == 6", "M >= 0", "M == M", "M <= M"])
@pytest.mark.parametrize("first", [EVIDENT, ALGEBRA, step("termwise"), step("fact", name="sum.shift", at=["M"])])
def test_a_binder_without_a_fold_has_no_proof(median, claim, first):
    first = first | {"at": [str(median)]} if "at" in first else first
    with pytest.raises(CertificateError, match=r"step 1 \(\w+\) fails"):
        replay(certificate(claim.replace("M", str(median)), "", first, EVIDENT))


def test_an_operation_without_a_signature_cannot_be_built():
    with pytest.raises(InputError, match="no operation 'softsign'"):
        apply("softsign", 1)


@pytest.mark.parametrize("name", ["e", "pi"])
def test_an_index_is_not_taken_for_the_constant_of_its_name(name):
    index, constant = var(name), read_term(name)
    # The high power keeps both sums as they are written.
    of_constant, of_index = (apply("sin", (2 * apply("sum", body, index, 1, 3)) ** 20000) for body in (constant, index))
    assert str(of_constant) == str(of_index)
    with precision():
        assert not context_of().shows(of_constant.eq(of_index))
    claim = Claim.of(of_constant.ne(of_index))
    assert examine(claim, {}).state != "false"
    left, right = read_claim(claim.text, claim.where).sides
    assert left is not right


def test_a_witness_must_meet_the_conditions_that_are_no_relations():
    assert examine(read_claim("x > 0", "x > 1 or x > 2"), {"x": num(0)}).state != "false"


def test_an_old_z3_is_refused(monkeypatch):
    monkeypatch.setattr(z3, "get_version", lambda: (4, 15, 1, 0))
    algebra._z3.cache_clear()
    with pytest.raises(CertificateError, match=r"can prove false claims.*z3-solver>=4\.15\.3"):
        confirm(certificate("x^2 + y^2 >= x*y", "", ALGEBRA), read_claim("x^2 + y^2 >= x*y"))


@pytest.mark.parametrize(
    ("claim", "where"),
    [("x^2 > 0", "x > 1"), ("x >= 0", "x > 1"), ("x > 0", "x > -1"), ("x > 0", "x > 1, x integer"), ("x > 0", "")],
)
def test_a_proof_of_another_claim_is_not_confirmed(claim, where):
    proof = certificate("x > 0", "x > 1", EVIDENT)
    assert confirm(proof, read_claim("x > 0", "x > 1")).status == "proved"
    with pytest.raises(CertificateError, match="and not about"):
        confirm(proof, read_claim(claim, where))


def test_a_claim_is_confirmed_although_its_text_respells_it():
    e = var("e")
    asked = Claim.of(apply("sum", e**2, e, 1, 2) * E + e > 0, Domain((e > 0,)))
    assert confirm(certificate(asked.text, asked.where, EVIDENT), asked).status == "proved"


def test_what_the_search_left_in_a_cache_does_not_count():
    asked = read_claim("sin(y) == y", "y > 7")
    proof = certificate(asked.text, asked.where, EVIDENT)
    with precision():
        context_of(asked.domain.conditions, frozenset())._signs[asked.links[0].gap] = context_of().form_signs(NOTHING)
    assert replay(proof).status == "proved"
    with pytest.raises(CertificateError, match="not evident"):
        confirm(proof, asked)
