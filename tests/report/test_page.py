import math
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import boundcheck as bc
from boundcheck.report.html.mathml import formula
from boundcheck.report.terminal.report_tables import report_text
from boundcheck.terms import read_term

MARKUP = '<b id="theirs">[bold]a[i] & $x$</b>'


@pytest.fixture(scope="module")
def report():
    bound = bc.Bound(MARKUP, "2*n", where="n >= 1", quantity=MARKUP, source="<b>Lemma 1</b>", note=MARKUP, standing="false")
    bound.repair("10*n")

    @bound.test(extremal=[{"n": 1}, {"n": 10}])
    def square(n):
        return n * n, {"n": n}

    long = " + ".join(f"x^{2 * power}" for power in range(1, 25))
    return bc.verify(
        bound,
        bc.Lemma(f"{MARKUP} 1", "x^2 >= x", expect="refuted", source=MARKUP, note=MARKUP, repair=f"{long} >= 0"),
        bc.Lemma(f"{MARKUP} 2", "1 <= 0"),
        bc.Lemma("cited", f"As shown in {MARKUP}.", expect="assumed"),
    )


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_page_fetches_nothing_and_keeps_text_as_text(report):
    page = Page(report.to_html())
    assert {"math", "svg", "table"} <= page.tags and not page.tags & {"script", "link", "img", "b"}
    assert all(value.startswith("#") for name, value in page.attributes if name in ("href", "src"))
    assert (
        all(text in page.text for text in (MARKUP, "x = 1/2", "Errata", "Needs attention", "Assumed")) and "url(" not in page.text
    )


def test_the_chart_puts_an_instance_at_its_ratio(report):
    chart = ElementTree.fromstring(re.search("<svg.*?</svg>", report.to_html())[0])
    one, ten = (float(line.get("x1")) for line in chart.findall("line")[-2:])
    (failing,) = chart.findall("circle[@class='failing']")
    assert (float(failing.get("cx")) - one) / (ten - one) == pytest.approx(math.log10(100 / 20), abs=0.01)


@pytest.mark.parametrize("width", [80, 120])
def test_the_terminal_text_fits_and_loses_nothing(report, width):
    text = report_text(report, width, colour=False)
    assert max(map(len, text.split("\n"))) <= width
    assert all(part in " ".join(text.split()) for part in (MARKUP, "x^46 + x^48 >= 0", "At n = 10 the quantity is 100"))
    assert re.sub("\x1b\\[[0-9;]*m", "", report_text(report, width, colour=True)) == text


def as_read(node):
    """The formula as an eye reads it: only what the layout itself groups gets brackets of its own."""
    parts = [as_read(child) for child in node]
    shapes = {"mfrac": "(({})/({}))", "msup": "{}^({})", "msqrt": "sqrt({})"}
    if (tag := node.tag.rpartition("}")[2]) in shapes:
        return shapes[tag].format(*parts)
    side_by_side = re.sub(r"(?<=[\w)]) (?=[\w(])", "*", re.sub(" +", " ", " ".join(parts))).replace(" ", "")
    return (node.text or "").translate({ord("−"): "-", ord("·"): "*", ord("⋅"): "*"}) + side_by_side


@pytest.mark.parametrize(
    "text",
    ["a - (b - a)", "(a + b)*a", "-(a + b)", "(-a)^2", "-a^2", "(a^b)^a", "a^(b^a)", "a*(-b)", "a - (-2)", "(a/b)^2", "2*(1/3)",
     "(1e-9)^a", "a/(b*a)", "(a*b)^2", "-a*b + sqrt(a + 1)", "2.5e30*a", "(-2)^2", "a*(b/(a + 1))"],
)  # fmt: skip
def test_a_typeset_formula_reads_as_the_same_number(text):
    def value(plain):
        return eval(plain.replace("^", "**"), {"a": 1.7, "b": 0.6, "sqrt": math.sqrt})

    assert value(as_read(ElementTree.fromstring(formula(read_term(text))))) == pytest.approx(value(text), rel=1e-12, abs=0)


def test_letters_and_special_shapes():
    markup = formula(read_term("sum(floor(ell*Delta_1)/factorial(i), i, 0, oo) + binomial(lambda, 2) + log(c1, 3)"))
    assert "".join(ElementTree.fromstring(markup).itertext()) == "∑i=0∞⌊ℓΔ1⌋i!+(λ2)+log3(c1)"
    assert all(fence.get("stretchy") == "true" for fence in ElementTree.fromstring(markup).iter() if fence.text in ("⌊", "⌋"))


def test_each_row_has_its_conditions_and_keeps_its_sides_whole():
    sides = ["x + 2*y + 3*z + 4*u + 5*v + 6*w + 7*x*y + 8*z*u", "2*x + 2*y + 3*z + 4*u + 5*v + 6*w + 7*x*y + 8*z*u"]
    text = report_text(bc.verify(bc.Lemma("steps", [" <= ".join(sides), f"<= x + {sides[1]}"], "x >= 0")), 80, colour=False)
    assert text.count("where x >= 0") == 3 and (text.count(sides[0]), text.count(sides[1])) == (6, 4)


def test_a_heading_names_its_place_once(tmp_path):
    (tmp_path / "slip.tex").write_text("% boundcheck: where x > 0\n\\[ x \\le 1 \\]\n")
    (heading,) = re.findall("<h3>.*?</h3>", bc.verify(tmp_path / "slip.tex").to_html())
    assert heading.count("slip.tex") == 1
