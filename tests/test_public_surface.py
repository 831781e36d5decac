"""docs/api.md is true, and nothing that the first release offered has gone. Never edit the files in released/."""

import importlib
import json
import pickle
import re
from pathlib import Path

import pytest

import boundcheck as bc

RELEASED = Path(__file__).with_name("released")
PAGE = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")
ROWS = {name: re.findall(r"`(\w+)`", rest.split("|")[-1]) for name, rest in re.findall(r"^\| `([\w.]+)` \|(.*)\|$", PAGE, re.M)}
MODULES = [name for name in ROWS if name.startswith("boundcheck")]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    paper = tmp_path_factory.mktemp("paper") / "short.tex"
    paper.write_text(r"\documentclass{article}\begin{document} So \[ 1 \le 2 \] \end{document}")
    bound, lemma, verdict = bc.bound("operators.regret_upper"), bc.Lemma("small", "1 < 2"), bc.check("x < x + abs(x)")
    report, ranges, suggestions = bc.verify(lemma), bc.holds_on("x <= 1", budget=60), bc.check("1 < 1").suggest()
    return {
        "Verdict": verdict,
        "Claim": verdict.claim,
        "Domain": verdict.claim.domain,
        "Term": verdict.claim.sides[0],
        "Relation": verdict.claim.links[0],
        "Chain": bc.chain(["1 < 2", "< 3"]),
        "Measurement": bc.Measurement(1, 1, 1, "rigorous"),
        "Bound": bound,
        "Evaluation": bound.evaluate({"c": 1}),
        "Property": next(iter(bound.properties().values())),
        "Lemma": lemma,
        "Report": report,
        "Result": report.results[0],
        "Declared": report.results[0].declared,
        "Review": bc.review(paper),
        "Sweep": bc.sweep(bound, {"c": 1}),
        "BestConstant": bc.best("c", "1 <= c", budget=60),
        "Threshold": bc.smallest("n", "n >= 2", "n >= 0", budget=60),
        "TrueRange": ranges,
        "Piece": ranges.pieces[0],
        "Comparison": bc.compare("1", "2"),
        "Suggestions": suggestions,
        "Suggestion": suggestions[0],
        "boundcheck": bc,
        **{name: getattr(bc, name) for name in ("geometry", "schatten", "strategies", "papers")},
    }


def missing(examples, names):
    return [f"{kind}.{name}" for kind, own in names.items() for name in own if not hasattr(examples[kind], name)]


@pytest.mark.parametrize("module", MODULES)
def test_the_page_lists_what_a_module_exports(module):
    assert sorted(ROWS[module]) == sorted(importlib.import_module(module).__all__)


def test_every_promised_attribute_is_there(examples):
    promised = {kind: names for kind, names in ROWS.items() if kind not in MODULES}
    assert "witness" in promised["Verdict"] and missing(examples, promised) == []


def test_nothing_that_the_first_release_had_is_gone(examples):
    released = json.loads((RELEASED / "attributes.json").read_text(encoding="utf-8"))
    assert missing(examples, {kind: names.split() for kind, names in released.items()}) == []


@pytest.mark.parametrize(
    "saved", json.loads((RELEASED / "verdicts.json").read_text(encoding="utf-8")), ids=lambda saved: saved["json"]["claim"]
)
def test_a_verdict_pickled_by_the_first_release_loads_whole(saved):
    verdict = pickle.loads(saved["pickle"].encode("latin-1"))
    assert str(verdict) == saved["printed"] and saved["json"].items() <= verdict.to_dict().items()
    assert bc.check(verdict.claim, budget=60).status == verdict.status
