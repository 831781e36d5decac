"""What opens under a relation: what was read, what was used, and the proof or the witness."""

from __future__ import annotations

import json
import re
from typing import Any

from ...reviewing.findings import Finding, Kind
from ..review_record import MEANINGS
from .paper_formulas import from_latex
from .safe_mathml import escaped


def finding_card(number: int, finding: Finding, sign: str) -> str:
    fields = [
        ("step", from_latex(finding.latex) if finding.latex else ""),
        ("why", sentence(finding.reason or MEANINGS[finding.finding])),
        ("witness", _witness(finding)),
        ("repair", _repair(finding)),
        (
            "uses",
            "".join(f"<div>{_source(use.source, use.hypothesis)} {place(use.file, use.line)}</div>" for use in finding.uses),
        ),
        ("read as", _claim(finding.claim, finding.where)),
        (
            "names",
            _names(finding.names),
        ),
        ("proof", _proof(finding.proof, finding.certificate)),
    ]
    rows = "".join(f"<dt>{label}</dt><dd>{content}</dd>" for label, content in fields if content)
    summary = f"<summary>{sign} <b>{finding.finding}</b> {place(finding.file, finding.line)}</summary>"
    state = " open" if finding.finding == Kind.ERROR else ""
    return f'<details class="finding {finding.finding}"{state}>{summary}<dl id="f{number}">{rows}</dl></details>'


def place(file: str, line: int) -> str:
    return f'<span class="faint" title="{escaped(file)}">{escaped(file.rpartition("/")[2])}:{line}</span>'


def _source(source: str, hypothesis: str) -> str:
    """A relation of the paper is in LaTeX, and a law has a name."""
    if any(character in source for character in "\\<=>"):
        latex, *words = re.split(r"(?=, [a-z]{3,} )", source, maxsplit=1)
        return from_latex(latex) + escaped("".join(words))
    return f"{escaped(source)} <code>{escaped(hypothesis)}</code>"


def sentence(text: str) -> str:
    """Words with formulas between dollar signs."""
    parts = re.split(r"\$([^$]+)\$", text)
    return "".join(from_latex(part, display=False) if at % 2 else escaped(part) for at, part in enumerate(parts))


def _names(names: dict[str, str]) -> str:
    unclear = {name: latex for name, latex in names.items() if name != latex.lstrip("\\")}
    return "".join(f"<div><code>{escaped(name)}</code> is {from_latex(latex)}</div>" for name, latex in unclear.items())


def _claim(claim: str, where: str) -> str:
    conditions = f'<div><span class="faint">where</span> <code>{escaped(where)}</code></div>' if where else ""
    return f"<code>{escaped(claim)}</code>{conditions}" if claim else ""


def _witness(finding: Finding) -> str:
    return "".join(
        f'<span class="value">{from_latex(finding.names[name]) if name in finding.names else f"<var>{escaped(name)}</var>"}'
        f" = {escaped(value)}</span> "
        for name, value in (finding.witness or {}).items()
    )


def _repair(finding: Finding) -> str:
    repair = finding.repair
    if repair is None:
        return ""
    proof = _proof(repair.proof, repair.certificate)
    return f"{sentence(repair.change)} Then it is proved:<div>{from_latex(repair.latex)}</div>{proof}"


def _proof(lines: tuple[str, ...], certificate: dict[str, Any] | None) -> str:
    told = "".join(f'<div class="lines">{escaped(line)}</div>' for line in lines)
    if certificate is None:
        return told
    summary = "<summary>The certificate, for <code>boundcheck replay</code></summary>"
    return f'{told}<details>{summary}<pre class="lines">{escaped(json.dumps(certificate))}</pre></details>'
