import mpmath
import pytest

from boundcheck.numerics.digits import decimal_text, sides_text
from boundcheck.terms import read_term


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("0", "0"),
        ("2/3", "0.666666..."),
        ("-1/8", "-0.125"),
        ("1e-30", "1e-30"),
        ("log(6) - log(2) - log(3)", "0"),
        ("1234567.25", "1234567.2..."),
    ],
)
def test_digits_are_cut_off_not_rounded(text, shown):
    assert decimal_text(read_term(text)) == shown


@pytest.mark.parametrize("power", [-100_000, -700, -3, 1, 25, 9000, 10**9])
def test_digits_agree_with_mpmath_at_any_size(power):
    with mpmath.workdps(40):
        ratio = mpmath.mpf(decimal_text(read_term(f"exp({power})"), 10).replace("...", "")) / mpmath.exp(power)
        assert 1 - 1e-9 < ratio <= 1


def test_close_sides_are_told_apart():
    assert sides_text(read_term("pi"), read_term("355/113")) == ("pi = 3.14159265...", "355/113 = 3.14159292...")
    assert sides_text(read_term("pi"), read_term("pi + 1e-40"))[1].endswith("which is more by 1e-40")
