import math

import pytest

from boundcheck.kernel import caches
from boundcheck.kernel.evident import context
from boundcheck.kernel.replay import replay
from boundcheck.search.prove import ProofSearch
from boundcheck.terms import CertificateError, read_claim


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("a < c", "a < b, b <= c"),
        ("2*a + 1 <= 3*c - b + 2", "a <= c, b <= c"),
        ("x*(c - a) >= 0", "a <= b, b <= c, x >= 0"),
        ("1/(c - a + 1) > 0", "a <= c"),
    ],
)
def test_a_new_certificate_needs_no_chain_from_the_kernel(claim, where, monkeypatch):
    certificate = ProofSearch(read_claim(claim, where)).run(500, math.inf).certificate
    in_one_step = certificate | {"proof": [{"rule": "evident"}]}
    assert certificate["format"] == 1 and replay(in_one_step).status == "proved"
    monkeypatch.setattr(context, "CHAINED_FACTS", 0)
    caches.forget_all()
    try:
        assert replay(certificate).status == "proved"
        with pytest.raises(CertificateError):
            replay(in_one_step)
    finally:
        caches.forget_all()
