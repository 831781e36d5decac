"""The rules and facts for integrals: what they prove, and each refusal."""

import math

import pytest

from boundcheck.kernel.constants.quadrature import enclose_integral
from boundcheck.kernel.records.interval import precision
from boundcheck.kernel.replay import replay
from boundcheck.terms import CertificateError, read_term

from .proofs import EVIDENT, certificate, refusal, step


def over(term, first, last):
    return f"integral({term}, x, {first}, {last})"


def _primitive(integral, primitive, index="t", **limits):
    return step("antiderivative", integral=integral, index=index, primitive=primitive, **limits)


def _quadrature(integral, low, high, digits=4):
    return step("quadrature", integral=integral, low=low, high=high, digits=digits)


def _on(rule, integral, **more):
    return step(rule, integral=integral, **more)


def _squeeze(chain):
    return step("squeeze", chain=chain)


def _fact(name, *at):
    return step("fact", name=name, at=list(at))


def refused(message, *steps, where=""):
    return refusal(message, "1 <= 0", where, *steps)


LINE, DECAY, POLE = over("x", 0, "b"), over("exp(-x)", 0, "oo"), over("1/x^2", -1, 1)
WAVE, ROOT, BELL = over("exp(-x)*sin(x)^2", 0, "oo"), over("1/sqrt(x)", 0, 1), over("exp(-x^2)", "-oo", "oo")
#: A hypothesis says that an integral has a value.
LEFT, RIGHT = over("1/sqrt(abs(x))", -1, 0), over("1/sqrt(abs(x))", 0, 1)

# fmt: off
PROVED = {
    "a primitive": certificate(f"{LINE} == b^2/2", "b >= 0", _primitive(LINE, "t^2/2"), *[EVIDENT] * 5),
    "a singular end": certificate(f"{ROOT} == 2", "", _primitive(ROOT, "2*sqrt(t)"), *[EVIDENT] * 5),
    "two infinite ends": certificate(
        f"{over('1/(1 + x^2)', '-oo', 'oo')} == pi", "",
        _primitive(over("1/(1 + x^2)", "-oo", "oo"), "atan(t)", low_limit=True, high_limit=True), *[EVIDENT] * 4),
    "a comparison": certificate(
        f"{WAVE} <= 1", "", _primitive(DECAY, "-exp(-t)", high_limit=True), *[EVIDENT] * 3, _squeeze(f"0 <= {WAVE} <= {DECAY}"),
        *[EVIDENT] * 3),
    "a continuous term": certificate(f"{LINE}^2 >= 0", "b >= 0", _on("continuous", LINE), *[EVIDENT] * 3),
    "an enclosure": certificate(f"{BELL} < 1.78", "", _quadrature(BELL, "1.772", "1.773"), EVIDENT),
    "two parts": certificate(
        f"{over('x', 0, 2)} == {over('x', 0, 1)} + {over('x', 1, 2)}", f"{over('x', 0, 1)} > 0, {over('x', 1, 2)} > 0",
        _on("split_range", over("x", 0, 2), at="1"), *[EVIDENT] * 4),
    "downwards": certificate(
        f"{over('exp(-x)', 'oo', 0)} == -1", f"{DECAY} == 1", _on("reverse", over("exp(-x)", "oo", 0)), EVIDENT),
    "a negative factor": certificate(
        f"{DECAY} == 1", "integral(exp(-(-2*u)), u, 0, -oo) == -1/2", _on("rescale", DECAY, factor="-2"), EVIDENT),
    "a parameter called x": certificate(
        "integral(x1^(x - 1)*(1 - x1)^(2 - 1), x1, 0, 1) == gamma(x)*gamma(2)/gamma(x + 2)", "x > 0",
        _fact("beta.integral", "x", "2"), *[EVIDENT] * 3),
}
UNDEFINED = "not shown to be defined"
REFUSED = [
    refusal(UNDEFINED, f"{LINE} == {LINE}", "b >= 0"),
    refused("is not an integral", _on("continuous", "sum(i, i, 1, 2)")),
    refused("is not an integral", _on("reverse", "1")),
    refused("runs downwards", _on("continuous", over("x", "oo", 0))),
    refused("runs downwards", _squeeze(f"0 <= {over('0', 0, '-oo')} <= 0")),
    refused(UNDEFINED, _on("continuous", over("x", 0, "1/b"))),
    # A primitive crosses no pole, corner or jump, and has a finite limit at each end.
    refused("b is not a new variable", _primitive(LINE, "b^2/2", index="b")),
    refused("c is not a new variable", _primitive(LINE, "c^2/2", index="c"), where="c > 0"),
    refused("0 <= b is not evident", _primitive(LINE, "t^2/2")),
    refused("0 < b is not evident", _primitive(LINE, "t^2/2", low_limit=True), where="b >= 0"),
    refused("t == .* is not evident", _primitive(LINE, "t^2"), where="b > 0"),
    refused(UNDEFINED, _primitive(POLE, "-1/t")),
    refused(UNDEFINED, _primitive(over("1/x", 0, 1), "log(t)")),
    refused(UNDEFINED, _primitive(over("x/abs(x)", -1, 1), "abs(t)")),
    refused("has no derivative", _primitive(over("0", 0, 2), "floor(t)")),
    refused("may be 0\\^0", _primitive(over("0", 0, "1/2"), "t^(-t)")),
    refused("only as a limit", _primitive(DECAY, "-exp(-t)")),
    refused("no finite limit", _primitive(over("1/x", 1, "oo"), "log(t)", high_limit=True)),
    refused("no finite limit", _primitive(over("x", "-oo", "oo"), "t^2/2", low_limit=True, high_limit=True)),
    refused("no limit", _primitive(over("cos(x)", 0, "oo"), "sin(t)", high_limit=True)),
    refused("no limit", _primitive(over("exp(-c*x)", 0, "oo"), "-exp(-c*t)/c", high_limit=True), where="c != 0"),
    # A comparison needs both bounds, one range, its orientation, and a length if it is strict.
    refused("not of the form", _squeeze(f"0 <= {LINE}")),
    refused("not of the form", _squeeze(f"0 >= {LINE} >= 0")),
    refused(UNDEFINED, _squeeze(f"0 <= {WAVE} <= {over('1', 0, 'oo')}")),
    refused("not a combination", _squeeze(f"0 <= {WAVE} <= 1")),
    refused("not a combination", _squeeze(f"0 <= {WAVE} <= {ROOT}"), where=f"{ROOT} == 2"),
    refused("not a combination", _squeeze(f"0 <= {WAVE} <= {DECAY}^2"), where=f"{DECAY} == 1"),
    refused("not a combination", _squeeze(f"0 <= {LINE} <= sum({LINE}, b, 1, 2)"), where=f"sum({LINE}, b, 1, 2) > 0"),
    refused("0 <= b is not evident", _squeeze(f"0 <= {LINE} <= {LINE}"), where=f"{LINE} < 9"),
    refused("0 < b is not evident", _squeeze(f"0 < {LINE} <= {LINE}"), where=f"b >= 0, {LINE} < 9"),
    refused("0 <= x1 is not evident", _squeeze(f"0 <= {over('x', -1, 1)} <= {over('1', -1, 1)}"),
            where=f"x > 0, {over('1', -1, 1)} == 2"),
    # Continuity is that of the whole closed range.
    refused("infinite end", _on("continuous", over("1", 0, "oo"))),
    refused("not known to be continuous", _on("continuous", over("1/(x - floor(x) + indicator(x >= 1))", "1/2", 2))),
    refused(UNDEFINED, _on("continuous", over("1/x", 0, 1))),
    refused("0 <= b is not evident", _on("continuous", over("1/(x + 1)", 0, "b"))),
    refused("x1 > 0 is not evident", _on("continuous", over("x^x", 0, 1))),
    refused("has a parameter", _quadrature(LINE, "0", "1")),
    refused("not made of functions", _quadrature(over("indicator(x > 0)", 0, 1), "0", "1")),
    refused("must be numbers", _quadrature(ROOT, "0", "pi")),
    refused("digits at most", _quadrature(ROOT, "0", "3", 13)),
    refused("has no value", _quadrature(over("1/x", 0, 1), "0", "1e9")),
    refused("has no value", _quadrature(over("1/sqrt(x)", 1, "oo"), "0", "1e9")),
    refused("not shown to lie", _quadrature(POLE, "-1e9", "1e9")),
    refused("not shown to lie", _quadrature(BELL, "1.773", "2")),
    refused("not shown to lie", _quadrature(over("x", 1, 0), "0", "1")),
    # What is put together has a value part by part.
    refused(UNDEFINED, _on("split_range", over("1/x", -1, 1), at="0")),
    refused(UNDEFINED, _on("split_range", over("1/sqrt(abs(x))", -1, 1), at="0"), where=f"{LEFT} == 2, {RIGHT} == 2"),
    refused("2 <= 1 is not evident", _on("split_range", over("x", 0, 1), at="2"),
            where=f"{over('x', 0, 2)} == 2, {over('x', 2, 1)} == -3/2"),
    refused(UNDEFINED, _on("reverse", POLE)),
    refused(UNDEFINED, _on("rescale", POLE, factor="2")),
    refused(UNDEFINED, _on("rescale", DECAY, factor="1/k^2")),
    refused("k < 0 is not evident", _on("rescale", DECAY, factor="k"), where="k >= 0"),
    refused("s > 0 is not evident", _fact("gamma.integral", "s", "1", "1"), where="s > -1, s != 0, floor(s) != s"),
    refused(UNDEFINED, _fact("beta.integral", POLE, "1")),
    refused(UNDEFINED, _fact("exp.tangent", POLE)),
]
# fmt: on


@pytest.mark.parametrize("proof", PROVED.values(), ids=PROVED)
def test_it_replays(proof):
    assert replay(proof).status == "proved"


@pytest.mark.parametrize(
    ("term", "first", "last", "value"),
    [
        ("log(x)", 0, 1, -1),
        ("x^x", 0, 1, 0.7834305107),
        ("sin(x)/x", 1, 0, -0.9460830704),
        ("1/sqrt(1 - x^2)", -1, 1, math.pi),
        ("abs(x - 1/3)", 0, 1, 5 / 18),
        ("floor(3*x)", 0, 1, 1),
        ("1/(x*log(x)^2)", 2, "oo", 1 / math.log(2)),
        ("x^2*exp(x)", "-oo", 0, 2),
    ],
)
def test_no_enclosure_misses_the_value(term, first, last, value):
    integral = read_term(over(term, first, last))
    with precision():
        span = enclose_integral(integral.body, integral.index, *integral.ends, 1e-2)
    assert value - 0.1 < span.lo <= value + 1e-9 and value - 1e-9 <= span.hi < value + 0.1


@pytest.mark.parametrize(("proof", "message"), REFUSED)
def test_the_refusal_says_why(proof, message):
    with pytest.raises(CertificateError, match=message):
        replay(proof)
