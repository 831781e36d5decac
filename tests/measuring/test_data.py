import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from scipy import sparse

from boundcheck.measuring.arrays import as_array, as_numbers
from boundcheck.terms import InputError

ROWS = [[1, 0.5], [0, -2]]


@pytest.mark.parametrize(
    "data",
    [
        ROWS,
        tuple(map(tuple, ROWS)),
        [np.array(row) for row in ROWS],
        np.array(ROWS, dtype=np.float32),
        np.array(ROWS, dtype=complex),
        np.ma.array(ROWS),
        np.array([(1, 0.5), (0, -2)], dtype=[("x", int), ("y", float)]),
        sparse.csr_matrix(ROWS),
        sp.Matrix([[1, sp.Rational(1, 2)], [0, -2]]),
        [[True, Fraction(1, 2)], [sp.log(6) - sp.log(2) - sp.log(3), Decimal(-2)]],
    ],
)
def test_every_kind_of_table(data):
    assert as_array(data).tolist() == ROWS and as_numbers(data).term(0, 1).value == Fraction(1, 2)


def test_entries_stay_exact():
    assert [term.value for term in as_numbers([[2**60 + 1, 0.1]]).terms(0)] == [2**60 + 1, Fraction(1, 10)]
    assert as_numbers(np.float32([[0.1]])).term(0, 0).value == Fraction(1, 10)
    assert as_array([[sp.sqrt(2)]])[0, 0] == pytest.approx(math.sqrt(2), rel=3e-16)


def test_data_frames():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"n": [2**60 + 1, 2], "x": np.float32([0.1, 2]), "flag": [True, False]}, index=["a", "b"])
    assert [term.value for term in as_numbers(frame).terms(0)] == [2**60 + 1, Fraction(1, 10), 1]
    assert as_array(frame["x"], ndim=1).shape == (2,)
    for column, problem in [
        (["u", "v"], "row 0, column 'more' is the text 'u'"),
        ([1.0, None], "row 1, column 'more' is NaN"),
        (pd.array([1, None], dtype="Int64"), "row 1, column 'more' is NaN"),
        (pd.to_datetime(["2020-01-01", "2020-01-02"]), "row 0, column 'more'"),
    ]:
        with pytest.raises(InputError, match=problem):
            as_array(frame.assign(more=column))


def looped():
    rows = []
    rows.append(rows)
    return rows


@pytest.mark.parametrize(
    "data, message",
    [
        ([[1, 2], [3, math.nan]], "row 1, column 1 is NaN"),
        ([[1, None]], "row 0, column 1 is NaN or missing"),
        ([[1, -math.inf]], "row 0, column 1 is infinite"),
        ([[10**400]], "beyond the range"),
        ([[Fraction(1, 10**400)]], "too close to 0"),
        ([[1, 2], [3]], "row 1 has 1 entry"),
        ([[1, 2], 3], "row 1 is 3"),
        ([[1, [2]], [3, 4]], "row 0, column 1"),
        ([[1, "2"]], "row 0, column 1 is the text '2'"),
        ([[1, 2j]], "row 0, column 1 .* not a real number"),
        ([[sp.Symbol("x")]], "not a real number"),
        ([[sp.I]], "not a real number"),
        (np.ma.array(ROWS, mask=[[0, 0], [1, 0]]), "row 1, column 0 is masked"),
        ([1, 2, 3], r"x\[:, None\]"),
        (np.zeros((2, 2, 2)), r"shape is \(2, 2, 2\)"),
        (3, "shape is"),
        ([], "empty"),
        ([[]], "empty"),
        ("X.npy", "geometry.load"),
        ({"x": [1]}, "must be an array"),
        (iter(ROWS), "Make it a list"),
        (looped(), "nested"),
        (np.broadcast_to(0.0, (10**6, 10**6)), "limit is 50,000,000"),
        ([[0] * 10**5] * 10**5, "limit is 50,000,000"),
        (sparse.eye(10**5), "limit is 50,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_place(data, message):
    with pytest.raises(InputError, match=message):
        as_array(data)
