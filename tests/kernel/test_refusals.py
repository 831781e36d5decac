"""Every refusal in the kernel. Most of these claims are false or undefined, and would be proved but for the refusal named."""

import ast
import importlib
from pathlib import Path

import pytest

from boundcheck import kernel
from boundcheck.kernel.queries import limit, simplify
from boundcheck.kernel.replay import replay
from boundcheck.terms import OO, CertificateError, read_term

from .proofs import ALGEBRA, EVIDENT, step
from .proofs import refusal as _case

WHOLE_N = "n integer, n >= 0"
ESCAPE = {"status": "refuted", "escape": {"x": "t"}, "start": "1", "growth": "t/2", "pair": 0, "integer": False}


def _box(moves, **arguments):
    return step("enclose", **{"lower": {"x": "0"}, "upper": {"x": "1"}, "moves": moves, **arguments})


def _slide(to, side=1, **arguments):
    return step("slide", variable="x", to=to, side=side, **arguments)


def _lemma(statement, conditions=(), integers=(), **at):
    return step("lemma", statement=statement, conditions=list(conditions), integers=list(integers), at=at)


def _telescope(series, primitive, index="j"):
    return step("telescope", series=series, index=index, primitive=primitive)


# fmt: off
REFUSED = [
    # The file.
    _case('must be a JSON object with "format": 1', "1 > 0", "", format=True),
    _case('must be a JSON object with "format": 1', "1 > 0", "", format=0),
    _case("format 3, which is newer", "1 > 0", "", format=3),
    _case('"kind" is neither', "1 > 0", "", kind="guess"),
    _case('"status" is \'tested\'', "1 > 0", "", status="tested"),
    _case('under "where": expected str, and found NoneType', "1 > 0", None),
    _case("damaged: this is not the plain language", "1 > ", ""),
    _case("no list of steps", "1 > 0", "", proof={}),
    _case("truncated: its proof stops before 1 > 2", "2 > 1 > 2", "", proof=[EVIDENT]),
    _case("complete before step 2", "1 > 0", ""),
    _case("damaged at step 1: it names no known rule", "0 > 1", "", step("sorry")),
    _case("cut takes lemma", "0 > 1", "", step("cut")),
    _case("evident takes no arguments", "1 > 0", "", step("evident", trust=True)),
    _case("expected int, and found bool", "x > 0", "x > 0", _slide("0", True)),
    _case("not the plain language", "x > 0", "x > 0", step("via", bound="oo")),
    _case("not the plain language", "x > 0", "x > 0", step("cut", lemma="x <~ 1")),
    _case("cannot name a variable", "x > 0", "x > 0", _lemma("1 > 0", integers=["log(x)"])),
    # Signs and definedness.
    _case("x > 0 is not evident", "x > 0", "x >= 0"),
    _case("1 <= 0 is not evident", "x > 0", "x^2 <= 0", status="vacuous"),
    _case("x/x is not shown to be defined", "x/x == 1", ""),
    _case(r"log\(x\) is not shown to be defined", "0*log(x) >= 0", "x >= 0", ALGEBRA),
    _case(r"sum\(i, i, 1, x\) is not shown to be defined", "sum(i, i, 1, x) >= 0", ""),
    _case("is not shown to be defined", "sum(1/i, i, 0, n)^2 >= 0", WHOLE_N),
    _case("is not shown to be defined", "prod(2, i, 1, oo)^2 >= 0", ""),
    _case("does not follow by polynomial arithmetic", "x^2 >= x", "x >= 0", ALGEBRA),
    _case("does not follow by polynomial arithmetic", "sum(i, i, 1, n) >= sum(n, i, 1, n)", WHOLE_N, ALGEBRA),
    # Logic.
    _case("x is not 1 times", "x > 0", "", step("rewrite", to="x^2 + 1 > 0")),
    _case("signs of x and of 1 do not give", "x > 0", "x >= 0", step("rewrite", to="1 > 0", factor="x")),
    _case("1/x is not shown to be defined", "x*(1/x) > 0", "", step("rewrite", to="1 > 0")),
    _case("is not an inequality", "x == 0", "x >= 0", step("via", bound="0")),
    _case("0 > 0 is not evident", "x > 0", "x >= 0", step("via", bound="0")),
    _case(r"log\(x\) is not shown to be defined", "x > 0", "", step("split", on="log(x) <= 0")),
    _case("x > 0 is not evident", "x > 0", "", step("restate", hypotheses=[], known=["x > 0"])),
    _case("x == 1 is not evident", "x > 0", "", step("substitute", old="x", new="1")),
    _case("y is not a new variable", "y > 0", "x > 0", step("name", variable="y", value="x")),
    _case("2 is not a new variable", "x > 1", "x > 0", step("name", variable="2", value="x")),
    _case("has a variable that the goal lacks", "x > 0", "", step("name", variable="u", value="u + 1")),
    _case(r"sqrt\(x\) is not shown to be defined", "x >= 0", "", step("name", variable="u", value="sqrt(x)")),
    _case("no fact 'exp.tangent' takes 2 terms", "x > 0", "", step("fact", name="exp.tangent", at=["x", "x"])),
    _case(r"log\(x\) is not shown to be defined", "x > 0", "", step("fact", name="log.tangent", at=["x"])),
    _case("not a finite sum or product", "1 > 0", "", step("fact", name="sum.split", at=["sum(1/2^i, i, 1, oo)", "3"])),
    _case("is not shown to be defined", "1 > 0", "", step("fact", name="exp.tangent", at=["sum(1/i, i, 1, oo)"])),
    _case(r"floor\(x\) == x is not evident", "x >= 1", "x > 0", _lemma("n >= 1", ["n > 0"], ["n"], n="x")),
    _case(r"floor\(x\) == x is not evident", "x >= 1", "x > 0", _lemma("x >= 1", ["x > 0"], ["x"])),
    _case("1/x is not shown to be defined", "x != 0", "", _lemma("u^2 >= 0", u="1/x")),
    # Calculus.
    _case("cannot move x to 2\\*x", "x >= 0", "", _slide("2*x")),
    _case("from side 0", "x >= 0", "", _slide("0", 0)),
    _case("reaches oo only as a limit", "1/x >= 0", "x > 0", _slide("oo", -1)),
    _case("reaches oo only as a limit", "1/x <= 0", "x > 0", _slide("oo", 1, limit=True)),
    _case("the limit at x = 0 is infinite", "log(x) >= 0", "x > 0", _slide("0", limit=True)),
    _case("no limit of", "sin(x) >= 0", "", _slide("oo", -1, limit=True)),
    _case(r"may be 0\^0 at x = 0", "x^(x^2) >= 1", "x > 0", _slide("0")),
    _case(r"may be 0\^0", "sum(x^(i*x), i, 1, n) >= 0", f"{WHOLE_N}, x >= 0", _slide("0")),
    _case("no derivative in x", "floor(x) <= 0", "x >= 0", _slide("0")),
    _case("has a corner under a sum", "sum(abs(x - i), i, 1, n) >= 0", WHOLE_N, _slide("0")),
    _case("1/x is not shown to be defined", "-(1/x) >= 1", "x >= -1, x != 0", _slide("-1")),
    _case("is not shown to be defined", "abs(x) >= 1", "-1 <= x <= 1", step("chord", variable="x", low="-1", high="1")),
    _case("x > 0 is not evident", "x > 0", "x >= 0", _slide("0", strict=True)),
    _case("is not an inequality", "x == 0", "x >= 0", _slide("0")),
    # Boxes.
    _case("8 bits is not a usable precision", "x >= 0", "0 <= x <= 1", _box("t0", bits=8)),
    _case("x <= 1 is not evident", "x <= 1", "0 <= x <= 2", _box("t0")),
    _case("the move 'z0' is unknown", "x >= 0", "0 <= x <= 1", _box("z0")),
    _case("comes after the last piece", "x >= 0", "0 <= x <= 1", _box("t0 t0")),
    _case("a piece of the box is left open", "x <= 1/2", "0 <= x <= 1", _box("s0 t0")),
    _case("the move t2 fails", "x > 0", "0 <= x <= 1", _box("t2")),
    _case("the move t2 fails", "abs(x - 1/3) >= x/2 - 1/9", "0 <= x <= 1", _box("t2")),
    _case("the move u0 fails", "x >= 1", "0 <= x <= 1", _box("u0 t0")),
    _case("the move h2 fails", "x >= 1", "0 <= x <= 1, x >= 1/2", _box("l0 h2")),
    _case("is not an inequality", "x == 0", "0 <= x <= 1", _box("l0 t0")),
    # Integers and sums.
    _case("x is not an integer variable", "x >= 0", "", step("induct", variable="x", start="0")),
    _case("the start n - 1 depends on it", "n >= 0", "n integer", step("induct", variable="n", start="n - 1")),
    _case("n - 1 != 3 is not evident", "n <= 2", "n integer, n != 3", step("induct", variable="n", start="2")),
    _case("does not compare two finite sums", "sum(1, i, 0, n) <= sum(1, i, 1, n)", WHOLE_N, step("termwise")),
    _case("does not compare two finite sums", "sum(0, i, 1, n) < sum(1, i, 1, n)", WHOLE_N, step("termwise")),
    _case("-2 >= 0 is not evident", "prod(-2, i, 1, n) <= prod(1, i, 1, n)", WHOLE_N, step("termwise")),
    _case("the goal has no variable j", "1 > 0", "", step("converge", series="sum(1, i, 1, oo)", bound="j", upto="1")),
    _case("is not an infinite sum", "1 > 0", "", _telescope("sum(1, i, 1, 2)", "j")),
    _case("has no finite limit", "1 > 0", "", _telescope("sum(1, i, 1, oo)", "j")),
    _case("x is not a new variable", "x > 0", "", _telescope("sum(0, i, 1, oo)", "1/x", "x")),
    # Rates.
    _case("depends on a name that the claim lacks", "x <~ 1", "x > 0", constant="y", depends_on=["y"]),
    _case("the constant x depends on more than it may", "x <~ 1", "x > 0", constant="x"),
    _case("-1 > 0 is not evident", "x <~ -x", "x > 0", constant="-1"),
    _case("must give each variable", "x <~ y", "x > 0", **ESCAPE),
    _case("fix those on which the constant depends", "x <~ 1", "x > 0", **ESCAPE, depends_on=["x"]),
    _case("a growth that tends to oo", "x <~ x", "x > 0", **ESCAPE | {"growth": "1/2"}),
    _case("a rate to refute", "x <= 1", "x > 0", **ESCAPE),
    _case("t <= 9 is not evident", "x <~ 1", "x <= 9", **ESCAPE),
    _case(r"floor\(t\) == t is not evident", "x <~ 1", "x integer", **ESCAPE),
    _case("-1 >= 0 is not evident", "-1/3 + 0*x <~ -1", "", **ESCAPE),
]
# fmt: on


@pytest.mark.parametrize(("refused", "message"), REFUSED)
def test_the_refusal_says_why(refused, message):
    with pytest.raises(CertificateError, match=message):
        replay(refused)


def _refusals_in_the_source():
    """Those that a certificate can meet. The rule for point sets, the check of z3 and `confirm` have tests of their own."""
    found = set()
    for path in Path(kernel.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        apart = [node for node in nodes if isinstance(node, ast.FunctionDef) and node.name in ("_z3", "replay_about")]
        raises = {node for node in nodes if isinstance(node, ast.Raise) and "CertificateError" in ast.dump(node)}
        found |= {(path.name, node.lineno) for node in raises.difference(*map(ast.walk, apart)) if path.name != "separation.py"}
    return found


def _all_refused():
    """Each test module here may list certificates under REFUSED."""
    modules = (importlib.import_module(f".{path.stem}", __package__) for path in Path(__file__).parent.glob("test_*.py"))
    return [case for module in modules for case in getattr(module, "REFUSED", ())]


def test_no_refusal_goes_untested():
    reached = set()
    for case in _all_refused():
        with pytest.raises(CertificateError) as caught:
            replay(case.values[0])
        error = caught.value
        while error:
            frame = error.__traceback__
            while frame.tb_next:
                frame = frame.tb_next
            reached.add((Path(frame.tb_frame.f_code.co_filename).name, frame.tb_lineno))
            error = error.__context__
    assert _refusals_in_the_source() - reached == set()


@pytest.mark.parametrize(
    "text", ["3^100000", "(x + y + z + 1)^90 + x", "(x + y + z + 1)^6*(a + b + c + 1)^6*(x + a + 2)^5 + x", "log(0)", "1/(x - x)"]
)
def test_a_term_that_has_no_small_normal_form_is_kept_whole(text):
    assert simplify(read_term(text)) is read_term(text)


@pytest.mark.parametrize(
    "text", ["1/x + log(y)", "y*x", "sum(1/x, i, 1, 3)", "binomial(x, y)", "gamma(x)", "exp(sin(x))", "exp(x)/x"]
)
def test_a_limit_that_the_expansion_does_not_settle_is_not_guessed(text):
    assert limit(read_term(text), "x", OO, -1) is None
