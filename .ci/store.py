"""Prove the catalogues' theorems afresh, and store their certificates: python .ci/store.py [NAME ...]

A theorem's proof is the lemma in proofs/ that states its claim, or else comes from its own `uses`.
"""

import json
import sys

from boundcheck import InputError, papers
from boundcheck.entries.lemma import Lemma
from boundcheck.entries.theorem import Theorem
from boundcheck.results import Verdict
from boundcheck.targets.folders import files_in
from boundcheck.targets.naming import proofs_folder
from boundcheck.targets.scripts import Script, entries_in


def afresh(theorem: Theorem) -> Verdict:
    name, claim = theorem.bound.as_printed().name, theorem.claim
    for file in files_in(proofs_folder()):
        if file.suffix == ".py" and name.partition(".")[2].encode() in file.read_bytes():
            for entry in entries_in(vars(Script.at(file).module()).values()):
                if isinstance(entry, Lemma) and claim in entry.claims.values():
                    return entry.as_source().verdict()
    return theorem.search()


def main(names: list[str]) -> int:
    bounds = [bound for paper in papers.CATALOGUES for bound in getattr(papers, paper).BOUNDS]
    theorems = [each for bound in bounds for each in bound.properties().values() if isinstance(each, Theorem)]
    chosen = [each for each in theorems if not names or each.name.startswith(tuple(names))]
    failures = 0 if chosen else 1
    for theorem in chosen:
        try:
            verdict = afresh(theorem)
        except InputError as error:
            print(f"{theorem.name}: {error}", flush=True)
            failures += 1
            continue
        print(f"{theorem.name}: {verdict.standing}", flush=True)
        if verdict.status == "proved":
            theorem.file.parent.mkdir(exist_ok=True)
            theorem.file.write_text(json.dumps(verdict.certificate, separators=(",", ":")) + "\n")
        else:
            failures += 1
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
