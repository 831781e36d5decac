"""Random terms, printed in each notation and read back. SymPy's own printers serve as printers that we did not write."""

import random
from fractions import Fraction

import mpmath
import pytest
import sympy

from boundcheck.reading import read, read_expression
from boundcheck.symbolic import from_sympy, latex, to_sympy
from boundcheck.terms import PI, Claim, Domain, E, InputError, apply, num, read_term, var
from boundcheck.terms.printing import ATOM, POWER, PRODUCT, SUM, level

NAMES = ("x", "n", "T", "delta", "lambda", "gamma", "c_1")
KNOWN = f"{', '.join(NAMES)} real"
UNARY = ("exp", "log", "log2", "sqrt", "abs", "floor", "ceil", "sin", "tanh", "atan", "erf", "gamma", "factorial", "neg")
BINARY = ("add", "sub", "mul", "mul", "mul", "div", "pow", "max", "min", "binomial", "log")
GREEK = {"delta": "δ", "lambda": "λ", "gamma": "γ", "c_1": "c₁", "pi": "π"}


def random_term(rng, depth, names=NAMES):
    choice = rng.random()
    if depth == 0 or choice < 0.1:
        numbers = [num(rng.choice([2, 3, 10, 128, -2])), num(Fraction(rng.choice([1, -3, 1234]), rng.choice([2, 7, 1000])))]
        return rng.choice([*numbers, rng.choice([E, PI]), *(var(rng.choice(names)) for _ in range(4))])
    if choice < 0.14 and "k" not in names:
        return apply(rng.choice(["sum", "prod"]), random_term(rng, depth - 1, (*names, "k", "k")), var("k"), 1, 3)
    if choice < 0.4:
        return apply(rng.choice(UNARY), random_term(rng, depth - 1, names))
    return apply(rng.choice(BINARY), random_term(rng, depth - 1, names), random_term(rng, depth - 1, names))


def terms(seed, count=250):
    rng = random.Random(seed)
    return [random_term(rng, rng.randint(1, 4)) for _ in range(count)]


OPERATIONS = {
    "add": mpmath.fadd,
    "sub": mpmath.fsub,
    "mul": mpmath.fmul,
    "div": mpmath.fdiv,
    "neg": mpmath.fneg,
    "pow": mpmath.power,
    "abs": abs,
    "max": max,
    "min": min,
    "log2": lambda x: mpmath.log(x, 2),
}


def value(term, point):
    if term.op == "num":
        return mpmath.mpf(term.value.numerator) / term.value.denominator
    if not term.args:
        return point[term.name] if term.op == "var" else +getattr(mpmath, term.name)
    if term.op in ("sum", "prod"):
        body, index, first, last = term.args
        parts = [value(body, point | {index.name: mpmath.mpf(k)}) for k in range(int(first.value), int(last.value) + 1)]
        return mpmath.fsum(parts) if term.op == "sum" else mpmath.fprod(parts)
    arguments = [value(argument, point) for argument in term.args]
    if term.op in ("floor", "ceil") and abs(arguments[0] - mpmath.nint(arguments[0])) < 1e-20:
        raise ValueError("rounding would decide")
    result = (OPERATIONS.get(term.op) or getattr(mpmath, term.op))(*arguments)
    if not isinstance(result, mpmath.mpf) or not abs(result) < 1e6:
        raise ValueError("undefined, or too large to compare")
    return result


def same_values(term, other):
    """True or False; None if the first has no value at the points tried."""
    rng, verdict = random.Random(0), None
    with mpmath.workdps(40):
        for _ in range(3):
            point = {name: mpmath.mpf(rng.uniform(0.3, 3)) for name in NAMES}
            try:
                expected = value(term, point)
                found = value(other, point)
            except (ValueError, ZeroDivisionError):
                continue
            if not mpmath.almosteq(expected, found, 1e-20, 1e-20):
                return False
            verdict = True
    return verdict


def spell(term, style):
    """The term as a person would type it: style is python, mathematica, unicode or casual."""
    parts = [spell(argument, style) for argument in term.args]

    def operand(index, least):
        return parts[index] if level(term.args[index]) >= least and parts[index][0] not in "-−" else f"({parts[index]})"

    minus = "−" if style == "unicode" else "-"
    if term.op == "num":
        return str(term).replace("-", minus)
    if not term.args:
        constants = {"python": {"e": "math.e", "pi": "np.pi"}, "mathematica": {"e": "E", "pi": "Pi"}, "unicode": GREEK}
        return constants.get(style, {}).get(term.name, term.name)
    if term.op == "neg":
        return minus + operand(0, POWER)
    if term.op in ("add", "sub"):
        return f"{operand(0, SUM)} {'+' if term.op == 'add' else minus} {operand(1, PRODUCT)}"
    if term.op in ("mul", "div"):
        sign = "/" if term.op == "div" else {"unicode": "·", "mathematica": " "}.get(style, "*")
        is_coefficient = (
            term.op == "mul" and parts[0].isdigit() and term.args[1].op in ("var", "add", "sub") and style != "python"
        )
        return operand(0, PRODUCT) + ("" if is_coefficient else sign) + operand(1, POWER)
    if term.op == "pow":
        if style == "unicode" and parts[1].lstrip("−").isdigit():
            return operand(0, ATOM) + parts[1].translate(str.maketrans("−0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return operand(0, ATOM) + ("**" if style == "python" else "^") + operand(1, ATOM)
    return spell_call(term.op, parts, style)


def spell_call(op, parts, style):
    inside = ", ".join(parts)
    if style == "mathematica":
        name = {"ceil": "Ceiling", "atan": "ArcTan", "prod": "Product"}.get(op, op.title())
        inside = f"{parts[0]}, {{{', '.join(parts[1:])}}}" if op in ("sum", "prod") else inside
        return f"{name}[{', '.join(parts[::-1]) if op == 'log' else inside}]"
    if style == "python":
        if op in ("sum", "prod"):
            return f"math.{op}({parts[0]} for k in range(1, 4))".replace("math.sum", "sum")
        names = {"binomial": "math.comb", "max": "np.maximum", "min": "min", "atan": "np.arctan", "abs": "np.abs"}
        return f"{names.get(op, f'math.{op}')}({inside})"
    forms = {"factorial": "(({})!)", "abs": "(|{}|)", "log": "ln({})" if len(parts) == 1 else "log({})"}
    if style == "unicode":
        forms |= {"sqrt": "√({})", "floor": "⌊{}⌋", "ceil": "⌈{}⌉", "gamma": "Γ({})", "log2": "log₂({})"}
    return forms.get(op, op + "({})").format(inside)


def test_the_plain_language_reads_as_the_strict_reader_reads_it():
    for term in terms(1, 600):
        assert read_expression(str(term), KNOWN)[0] is read_term(str(term)) is term


@pytest.mark.parametrize("style", ["python", "mathematica", "unicode", "casual"])
def test_a_typed_term_reads_back_as_the_very_same_term(style):
    for term in terms(style):
        text = spell(term, style) if style != "mathematica" else f"Abs[{spell(term, style)}]"
        found = read_expression(text, KNOWN)[0]
        assert (found.args[0] if style == "mathematica" else found) is term, text


def test_our_latex_reads_back_to_the_same_value():
    outcomes = {latex(term): same_values(term, read_expression(f"${latex(term)}$")[0]) for term in terms(2, 500)}
    assert [text for text, same in outcomes.items() if same is False] == []
    assert sum(same is True for same in outcomes.values()) > 250


def test_a_claim_in_latex_keeps_its_conditions():
    x, y, n = var("x"), var("y"), var("n_max")
    claim = Claim((x, y + 1, n), ("<", "<="), Domain((num(0) < x, y < 1, num(1) <= n, n <= 9), frozenset(["n_max"])))
    assert str(read(latex(claim))) == "x < y + 1 <= n_max   where n_max integer, x > 0, y < 1, 1 <= n_max <= 9"


def sympy_cases(seed):
    for term in terms(seed, 150):
        if same_values(term, term):
            expression = to_sympy(term)
            if not expression.has(sympy.I, sympy.zoo, sympy.nan):
                yield term, expression


def test_sympy_objects_and_their_printed_form_read_back():
    for term, expression in sympy_cases(3):
        assert same_values(term, from_sympy(expression)) is not False, term
        printed = read_expression(str(expression), KNOWN)[0].subs({"E": E})
        assert same_values(term, printed) is not False, str(expression)


@pytest.mark.parametrize("printer", [lambda e: f"${sympy.latex(e)}$", lambda e: f"Abs[0] + {sympy.mathematica_code(e)}"])
def test_sympys_printers_are_read_rightly_or_refused(printer):
    right = total = 0
    for term, expression in sympy_cases(4):
        if expression.has(sympy.binomial, sympy.Product):  # mathematica_code misprints the first, and lacks the second
            continue
        total += 1
        try:
            found = read_expression(printer(expression), KNOWN)[0]
        except InputError:
            continue
        assert same_values(term, found) is not False, printer(expression)
        right += 1
    assert right > 0.85 * total > 50
