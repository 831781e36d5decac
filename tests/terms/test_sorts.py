"""Terms beyond real variables: their sorts, their text, and what is refused."""

import pickle

import pytest

from boundcheck.terms import InputError, Sort, read_claim, read_condition, read_domain, read_term
from boundcheck.terms.printing import identity

SCOPE = read_domain("u vector, g[t] vector, A matrix, X random, V random vector, f convex, a[i, j] real").scope


@pytest.mark.parametrize(
    ("text", "sort"),
    [
        ("2*A*u - u/3", Sort.VECTOR),
        ("sum(outer(g[t], u), t, 1, T) + A^2 - Id", Sort.MATRIX),
        ("g[t][1] + (A*u)[2] + A[1, 2]*a[k + 1, 2]", Sort.REAL),
        ("-E[V] + grad(f, u)", Sort.VECTOR),
        ("Var[X]*P[0 < X <= 1 or X > 2] + f(u)^2", Sort.REAL),
        ("norm(u, oo) + integral(piecewise(x, x > 0, indicator(x == -1)), x, -oo, oo)", Sort.REAL),
    ],
)
def test_a_term_has_its_sort_and_prints_as_it_was_written(text, sort):
    term = read_term(text, scope=SCOPE)
    assert (term.sort, str(term), term.is_scalar) == (sort, text, False)
    assert pickle.loads(pickle.dumps(term)) is term


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("a[1] > 0", "a[i] real"),
        ("sum(E[i], i, 1, n) > 0", "E[i] real, n integer"),
        ("E[X[1]*s[2]] == 0", "X[i] random, Y random vector, s[i] rademacher, independent(X, Y), all(0 <= X[i] <= 1, i, 1, 2)"),
        ("trace(B - A[1]) >= dim", "B matrix, t integer, A[t] psd, B - A[1] psd, (A[t]) pd"),
        ("f[1](x) <= h(1, 2)", "h function, x vector, f[t] smooth(L), x == 0, x == 2*x"),
        ("x[1] > 0", "x[i] integer, y < 0 or 1 < y < 2"),
    ],
)
def test_a_claim_reads_back(claim, where):
    read = read_claim(claim, where)
    assert (read.text, read.where) == (claim, where)


@pytest.mark.parametrize(
    ("claim", "where", "message"),
    [
        ("norm(u + 1) > 0", "u vector", r"\+ has no meaning for the vector u and the number 1"),
        ("norm(u*A) > 0", "u vector, A matrix", "a product has no meaning"),
        ("exp(A) > 0", "A matrix", "exp has no meaning for the matrix A"),
        ("norm(x) > 0", "x > 0", "norm has no meaning for the number x"),
        ("u == u", "u vector", "a claim compares numbers"),
        ("norm(u) > 0", "u vector, u > 0", "has no meaning"),
        ("norm(u) > 0", "u vector, u == 1", "has no meaning"),
        ("X > E[X]", "X random", "is random"),
        ("x[1] > x", "", "x is a sequence"),
        ("x[1] > 0", "x > 0", "two kinds"),
        ("x[1] > x[1, 2]", "", "takes 1 index"),
        ("1 > 0", "x vector, x psd", "two kinds"),
        ("dim > 0", "x vector, dim[i] real", "dim and Id are taken"),
        ("E[X] > P", "X random", "P is taken"),
        ("sum(x[i], i, 1, oo) > 0", "", "without end"),
        ("maxover(i, i, 1, oo) > 0", "", "expected a number"),
        ("integral(f(x), x, 0, 1) > 0", "f convex", "cannot be integrated"),
        ("grad(f, 1) > 0", "f increasing", "need not have a gradient"),
        ("f(1) > f(u)", "f convex, u vector", "arguments of two kinds"),
        ("f(u) > 0", "f increasing, u vector", "cannot be increasing"),
        ("log(2) > 0", "log function", "name of a known one"),
        ("E[X] > 0", "X random, independent(X, X)", "each once"),
        ("1 > 0", "x[i] real, independent(x)", "must name random variables"),
    ],
)
def test_what_has_no_meaning_is_refused(claim, where, message):
    with pytest.raises(InputError, match=message):
        read_claim(claim, where)


def test_relations_between_numbers_are_conditions_and_the_rest_are_assumptions():
    domain = read_domain("X random, u vector, 0 < X < 1, 0 < E[X] < 1, u == 0, norm(u) == 0")
    assert [str(condition) for condition in domain.conditions] == ["0 < E[X]", "E[X] < 1", "norm(u) == 0"]
    assert [str(assumption) for assumption in domain.assumptions] == ["0 < X < 1", "u == 0"]
    assert (domain & read_domain("y > 0")).subs({"y": 1}).assumptions == domain.assumptions


def test_only_what_must_have_a_value_is_a_subterm():
    term = read_term("piecewise(log(x), x > 0, 0) + E[1/X] + maxover(sqrt(i), i, 1, floor(n))", scope=SCOPE)
    assert {part.op for part in term.subterms()} == {"add", "piecewise", "mean", "maxover", "num", "floor", "var"}


def test_substitution_does_not_capture_under_all():
    condition = read_condition("all(a[i, n] > 0, i, 1, n)", scope=SCOPE).subs({"n": read_term("i")})
    assert str(condition) == "all(a[i1, i] > 0, i1, 1, i)"


def test_terms_that_print_alike_have_different_identities():
    of_vector, of_real = read_term("f(u)", scope=SCOPE), read_term("f(u)", scope=read_domain("f convex").scope)
    assert str(of_vector) == str(of_real) and identity(of_vector) != identity(of_real)
