"""The answer to "how far can this be believed?"."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..terms import Claim, Term
from .latex_proofs import PACKAGES, document
from .rendering import FORMAT, block, html_block, jsonable, lemma_text, point_text, printable
from .status import Evidence, Status
from .witness_tables import numbers_text, place_text

#: A longer proof is cut to its first line when a verdict is printed; `explain` gives it whole.
PRINTED_PROOF_LINES, PRINTED_PROOF_LETTERS = 6, 600


@dataclass(frozen=True, repr=False)
class Verdict:
    """A status, the evidence that it rests on, and what shows it.

    `bool(verdict)` is True for a proof and False for a failure. A claim that was only tested is neither, so `bool` raises:
    ask for `verdict.survived` to accept it.

    >>> print(Verdict(Status.TESTED, Evidence.FLOATING, subject="Jensen", cases=500, tightness=0.98, seed=0))
    tested (floating)    Jensen
      Not a proof. No failure in 500 instances (seed 0).
      Tightest: ratio 0.980.
    """

    status: Status
    evidence: Evidence
    claim: Claim | None = None
    #: What was checked, in words, when it is not a Claim: a function, a property, a point set.
    subject: str = ""
    #: Why, in a sentence or two, beyond what the other fields say.
    reason: str = ""
    #: The failing point or instance: exact Terms for a claim, the function's own arguments for a test.
    point: dict[str, Any] | None = None
    #: Both sides' values at `point`, as text.
    values: tuple[str, str] | None = None
    subterm: Term | None = None
    certificate: dict[str, Any] | None = None
    #: The proof in words, a line a step.
    proof: tuple[str, ...] = ()
    rate_constant: Term | None = None
    rate_escape: dict[str, Term] | None = None
    cases: int | None = None
    informative: int | None = None
    tightness: float | None = None
    tightest: dict[str, Any] | None = None
    #: The parts that stayed unproved.
    open: tuple[str, ...] = ()
    error_probability: float | None = None
    seed: int | None = None
    out_of_time: bool = False
    notes: tuple[str, ...] = ()
    #: Further JSON-ready fields for `to_dict`.
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def survived(self) -> bool:
        """Proved, or tested without a failure."""
        return self.status in (Status.PROVED, Status.TESTED)

    @property
    def assumes(self) -> tuple[str, ...]:
        """The names of the assumed lemmas on which a proof rests."""
        return tuple(self.details.get("assumes", ()))

    @property
    def standing(self) -> str:
        """The status, and what it is given."""
        return f"{self.status}, given {', '.join(self.assumes)}" if self.assumes else str(self.status)

    @property
    def witness(self) -> dict[str, Any] | None:
        """Where it fails: exact SymPy numbers for a claim, the function's own arguments for a test."""
        convert = _nested_sympy if self._structured_claim else as_sympy
        return None if self.point is None else {name: convert(value) for name, value in self.point.items()}

    @property
    def _structured_claim(self) -> Claim | None:
        return None if self.claim is None or self.claim.is_scalar else self.claim

    @property
    def constant(self) -> Any:
        """For a proved `f <~ g`, a K with f <= K*g, in SymPy."""
        return as_sympy(self.rate_constant)

    @property
    def escape(self) -> dict[str, Any] | None:
        """For a refuted `f <~ g`, a path in `t` along which f/g is unbounded, in SymPy."""
        return None if self.rate_escape is None else {name: as_sympy(value) for name, value in self.rate_escape.items()}

    def __bool__(self) -> bool:
        if self.status in (Status.TESTED, Status.UNKNOWN):
            raise TypeError(
                f"this verdict is {self.status}, which is neither true nor false. "
                f"Use `.survived` to accept a claim that was tested but not proved.\n{self}"
            )
        return self.status == Status.PROVED

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Exact numbers are text in the plain language."""
        stated = self.claim.to_dict() if self.claim else {"claim": None, "where": None}
        always = {"witness": self.point, "escape": self.rate_escape, "constant": self.rate_constant}
        optional = {
            "subject": self.subject,
            "values": self.values and dict(zip(("left", "right"), self.values, strict=True)),
            "subterm": self.subterm,
            "proof": self.proof,
            "cases": self.cases,
            "informative": self.informative,
            "tightness": self.tightness,
            "tightest": self.tightest,
            "open": self.open,
            "error_probability": self.error_probability,
            "seed": self.seed,
            "notes": self._all_notes(),
        }
        present = {key: value for key, value in optional.items() if value not in (None, "", ())}
        head = {"format": FORMAT, "status": self.status, "evidence": self.evidence, **stated}
        data = head | {"reason": " ".join(self._findings()), "out_of_time": self.out_of_time} | always | present
        extra = {key: value for key, value in self.details.items() if key not in data}
        return {**jsonable(data | extra), "certificate": self.certificate}

    def explain(self, *, latex: bool = False) -> str:
        """The verdict in full: every step of the proof and what it trusts, or the witness, or what stayed open.

        With `latex`, the same as LaTeX to paste into a paper.
        """
        if latex:
            return f"{PACKAGES}\n{self._latex()}"
        lines = [*self._findings(), *self.proof, *self._remarks(), *self._trusts()]
        return block(self.standing, self.evidence, self._title(), lines)

    def _trusts(self) -> list[str]:
        trusts = self.details.get("trusts")
        return [f"Trusts: {', '.join(trusts)}."] if trusts else []

    def _latex(self) -> str:
        findings, is_proof = self._findings(), self.status == Status.PROVED and bool(self.proof)
        proof, remarks = ([*findings, *self.proof], []) if is_proof else ([], [*findings, *self.proof])
        # How the text was read is for the author, and not for the paper.
        readings = [f"Note: {_ended(note)}" for note in self.claim.notes] if self.claim else []
        remarks += [remark for remark in self._remarks() if remark not in readings]
        text = document(self.standing, self.claim, self.subject, proof, remarks)
        return "\n".join([text, *(f"% {printable(line)}" for line in (*readings, *self._trusts()))])

    def suggest(self, *, budget: float = 10, seed: int = 0) -> Any:
        """For a claim that fails, nearby claims that were checked and hold."""
        from ..questions.repairs import suggest

        return suggest(self, budget=budget, seed=seed)

    def plot(self, **options: Any) -> Any:
        """Both sides of the claim around the witness. Needs the `plot` extra."""
        from ..report.pictures.plots import plot_verdict

        return plot_verdict(self, **options)

    def __repr__(self) -> str:
        return block(self.standing, self.evidence, self._title(), self._lines())

    def _repr_html_(self) -> str:
        return html_block(self.standing, self.evidence, self._title(), self._lines())

    def _title(self) -> str:
        return "   ".join(part for part in (self.subject, str(self.claim or "")) if part)

    def _lines(self) -> list[str]:
        proof = list(self.proof)
        if len(proof) > PRINTED_PROOF_LINES or (len(proof) > 1 and sum(map(len, proof)) > PRINTED_PROOF_LETTERS):
            # A line that only opens a case says nothing by itself.
            opening = [] if proof[0].endswith(":") or len(proof[0]) > PRINTED_PROOF_LETTERS / 2 else proof[:1]
            proof = [*opening, f"All {len(proof)} lines of the proof: explain(), or --explain."]
        return [*self._findings(), *proof, *self._remarks()]

    def _findings(self) -> list[str]:
        lines = [self._testing_line(), self.reason, self.witness_text()]
        if self.rate_constant is not None:
            lines.append(f"It holds with the constant K = {self.rate_constant}.")
        return [line for line in lines if line]

    def _testing_line(self) -> str:
        if self.status != Status.TESTED:
            return ""
        if self.cases is None:
            return "Not a proof."
        settings = [] if self.seed is None else [f"seed {self.seed}"]
        if self.details.get("tolerance"):
            settings.append(f"relative tolerance {self.details['tolerance']}".replace("e-0", "e-"))
        count = f"{self.cases} {'point' if self.claim and self.evidence == Evidence.RIGOROUS else 'instance'}"
        count += "s" * (self.cases != 1)
        if self.informative not in (None, self.cases):
            count += f", {self.informative} of them informative"
        return f"Not a proof. No failure in {count}" + (f" ({', '.join(settings)})." if settings else ".")

    def witness_text(self) -> str:
        """Where and how it fails, in a sentence; "" if it does not."""
        if self.rate_escape is not None:
            return f"The ratio is unbounded along {point_text(self.rate_escape)} as t grows."
        place = f"At {point_text(self.point)} " if self.point else ""
        if self.point and self._structured_claim:
            place = place_text(self._structured_claim, self.point)
        the = f"{place}the" if place else "The"
        if self.subterm is not None:
            return f"{the} term {self.subterm} has no value."
        if self.values is not None:
            return f"{the} left is {self.values[0]} and the right is {_ended(self.values[1])}"
        return place and f"{place.rstrip()}."

    def _remarks(self) -> list[str]:
        assumed = [lemma for lemma in (self.certificate or {}).get("lemmas", ()) if lemma.get("assumed") is True]
        lines = [f"Assumed, {lemma['name']}: {lemma_text(lemma)}" for lemma in assumed]
        if self.status == Status.TESTED and self.tightness is not None:
            point = self.tightest or {}
            numbers = numbers_text(self._structured_claim, point) if self._structured_claim else point_text(point)
            place = numbers and f" at {numbers}"
            ratio = format(self.tightness, ".3f" if abs(self.tightness) >= 0.01 else ".3g")
            lines.append(f"Tightest: ratio {ratio}{place}.")
        if self.error_probability is not None:
            lines.append(f"Wrong with probability at most {self.error_probability:g}.")
        lines += [f"Open: {_ended(part)}" for part in self.open]
        if any("z3" in trusted for trusted in self.details.get("trusts", ())):
            lines.append("A polynomial step rests on z3's word, with no proof that the kernel could check.")
        if self.out_of_time:
            lines.append("The time budget ran out, so a larger budget or another machine may decide it.")
        return lines + [f"Note: {_ended(note)}" for note in self._all_notes()]

    def _all_notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*(self.claim.notes if self.claim else ()), *self.notes)))


def as_sympy(value: Any) -> Any:
    """A Term as SymPy; anything else as it is."""
    if not isinstance(value, Term):
        return value
    from ..symbolic import to_sympy

    return to_sympy(value)


def _nested_sympy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _nested_sympy(item) for key, item in value.items()}
    return [_nested_sympy(item) for item in value] if isinstance(value, list) else as_sympy(value)


def _ended(sentence: str) -> str:
    return sentence if sentence.endswith(".") else f"{sentence}."
