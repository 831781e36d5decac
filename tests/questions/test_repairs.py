import pytest

from boundcheck.checking.check import check
from boundcheck.checking.replaying import replay
from boundcheck.terms import InputError


@pytest.mark.parametrize(
    ("claim", "where", "kind", "repair"),
    [
        ("cosh(x) > 1", "", "relation", "cosh(x) >= 1"),
        ("n^2 <= 2^n", "n integer, n >= 1", "range", "n^2 <= 2^n   where n integer, n >= 4"),
        ("a*x <= a*y", "x - y <= 0", "condition", "a*x <= a*y   where x - y <= 0, a >= 0"),
        ("sqrt(x - y) >= 0", "", "condition", "sqrt(x - y) >= 0   where x - y >= 0"),
        ("(a + b)^2 <= 1.9*(a^2 + b^2)", "", "constant", "(a + b)^2 <= 2*(a^2 + b^2)"),
    ],
)
def test_each_kind_of_repair(claim, where, kind, repair):
    suggestions = check(claim, where).suggest(budget=60)
    assert (kind, repair) in [(suggestion.kind, str(suggestion.claim)) for suggestion in suggestions]
    assert all(replay(suggestion.verdict.certificate).claim == suggestion.claim for suggestion in suggestions)
    assert repair in str(suggestions) and len(suggestions.to_dict()["suggestions"]) == len(suggestions)


def test_a_true_claim_needs_no_repair():
    with pytest.raises(InputError, match="nothing to repair"):
        check("x^2 >= 0").suggest()
