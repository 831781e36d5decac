"""proofs/ loads, covers the catalogue and depends on its formulas. CI checks every step, by `boundcheck verify proofs`."""

import json
import re
import runpy
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from pathlib import Path
from unittest import mock

import pytest

import boundcheck as bc
from boundcheck.entries.theorem import CERTIFICATES
from boundcheck.papers import CATALOGUES, catalogue
from boundcheck.targets.scripts import entries_in

ROOT = Path(__file__).parent.parent
PROOFS = ROOT / "proofs"
FILES = sorted(PROOFS.rglob("*.py"))
ERRATA = (ROOT / "docs" / "papers" / "errata.md").read_text(encoding="utf-8")


def lemmas_of(file):
    """Read afresh, with the catalogue as it now is."""
    with mock.patch.object(sys, "path", [*sys.path, str(file.parent)]):
        return [entry for entry in entries_in(runpy.run_path(str(file)).values()) if isinstance(entry, bc.Lemma)]


@cache
def as_written():
    return {file: lemmas_of(file) for file in FILES}


def all_lemmas():
    return [lemma for lemmas in as_written().values() for lemma in lemmas]


def with_repairs(lemmas):
    return [each for lemma in lemmas for each in (lemma, lemma.repair) if each is not None]


def errata():
    return [lemma for lemma in all_lemmas() if lemma.expect not in ("proved", "assumed")]


def with_variants(bound):
    return [bound, *(each for variant in (bound.repaired, bound.explicit) if variant for each in with_variants(variant))]


def test_every_file_has_steps_and_is_listed():
    index = (PROOFS / "README.md").read_text(encoding="utf-8")
    for file, lemmas in as_written().items():
        assert any(lemma.claims for lemma in lemmas), file
        assert f"({file.relative_to(PROOFS).as_posix()})" in index


def test_names_are_unique_across_files():
    counts = Counter(lemma.name for lemma in with_repairs(all_lemmas()))
    assert [name for name, count in counts.items() if count > 1] == []


def test_the_steps_support_just_the_catalogue():
    assert {name for lemma in all_lemmas() if lemma.claims for name in lemma.supports} <= set(catalogue(*CATALOGUES))
    assert set(catalogue()) <= {name for lemma in all_lemmas() if lemma.claims for name in lemma.supports}


def test_the_stored_theorems_assume_just_what_is_written_here():
    """A stored certificate would outlive a change to an assumed lemma."""
    written = [
        {"name": lemma.name, **lemma.claim.to_dict(), "exists": sorted(lemma.exists)}
        for lemma in all_lemmas()
        if lemma.assumption and lemma.claim
    ]
    stored = [lemma for file in CERTIFICATES.glob("*.json") for lemma in json.loads(file.read_bytes()).get("lemmas", ())]
    assumed = [{key: lemma.get(key, []) for key in written[0]} for lemma in stored if lemma.get("assumed")]
    assert len(assumed) > 10 and [lemma for lemma in assumed if lemma not in written] == []


def test_show_can_find_every_step():
    """It opens only the files that spell out the bound's name."""
    for file, lemmas in as_written().items():
        text = file.read_text(encoding="utf-8")
        assert [name for lemma in lemmas for name in lemma.supports if name not in text] == [], file


def test_every_erratum_has_a_note_and_is_in_the_manual():
    assert len(errata()) > 30
    assert [lemma.name for lemma in errata() if not lemma.note or f"`{lemma.name}`" not in ERRATA] == []


def test_the_manual_names_only_what_exists():
    named = set(re.findall(r"`((?:thm|lem|sec|B\.)[\d.]+/\w+)`", ERRATA))
    assert named <= {lemma.name for lemma in all_lemmas()}
    targets = [target for line in re.findall(r"^boundcheck verify (.*)", ERRATA, re.MULTILINE) for target in line.split()]
    assert {bound.name for bound in catalogue().values() if bound.standing == "false"} <= set(targets)
    assert [target for target in targets if target not in catalogue() and not (ROOT / target.partition(":")[0]).is_file()] == []


@pytest.mark.parametrize("file", ["operators/theorem_4_1.py", "margins/theorem_5.py"])
def test_a_file_verifies_rigorously(file):
    report = bc.verify(PROOFS / file, require="proved")
    assert report.exit_code == 0, report
    assert {result.verdict.evidence for result in report} == {"rigorous"}


def test_a_typo_in_the_catalogue_fails_the_run(tmp_path, monkeypatch):
    typo = bc.Bound("typo", "c^2*T^(1 - 2/p)", where="c > 0, T >= 1, p >= 1")
    monkeypatch.setattr(bc.bound("operators.regret_lower"), "term", typo.term)
    copy = tmp_path / "theorem_4_1.py"
    copy.write_bytes((PROOFS / "operators" / copy.name).read_bytes())
    report = bc.verify(copy)
    assert report.exit_code == 1
    assert [(result.name, result.verdict.status) for result in report.needing_attention] == [("thm4.1/regret", "refuted")]


def changed_steps(file):
    """The claims that are declared true and now read otherwise."""
    before = {claim for lemma in with_repairs(as_written()[file]) for claim in lemma.claims.values()}
    now = [claim for lemma in with_repairs(lemmas_of(file)) if lemma.expect == "proved" for claim in lemma.claims.values()]
    return [claim for claim in now if claim not in before]


@pytest.mark.parametrize("bound", [each for bound in catalogue().values() for each in with_variants(bound)], ids=lambda b: b.name)
def test_even_a_weaker_formula_breaks_a_proof(bound, monkeypatch):
    """No instance can catch a typo that leaves a bound true. An equality in its derivation does."""
    name = bound.name.partition("/")[0]
    files = [file for file, lemmas in as_written().items() if any(name in lemma.supports for lemma in lemmas)]
    files += [file for file in FILES if file not in files and name in file.read_text(encoding="utf-8")]
    monkeypatch.setattr(bound, "term", bound.term * Fraction(101 if bound.side == "upper" else 99, 100))
    equalities = (claim for file in files for claim in changed_steps(file) if claim.ops == ("==",))
    assert any(bc.check(claim).status == "refuted" for claim in equalities)
