"""A report as one page to send to a co-author: no script, and nothing fetched."""

from __future__ import annotations

import html
from collections.abc import Sequence
from importlib.resources import files
from typing import TYPE_CHECKING

from ...entries.runs.outcome import FAILURES, Result
from ...terms import Claim, Domain
from ...version import __version__
from ..safe_text import counted, printable
from ..wording import INFORMATIVE, TIGHTNESS, Digest, all_passed, by_entry, findings, made_explicit, witness_lines
from .charts import tightness_chart
from .mathml import formula

if TYPE_CHECKING:
    from ...entries.bound_statement import BoundStatement
    from ..tally import Tally

_RELATIONS = {"<=": "≤", ">=": "≥", "<": "&lt;", ">": "&gt;"}
_LEGEND = (
    '<span class="status proved">proved</span>: a small kernel accepted a proof. '
    '<span class="status">refuted</span>, <span class="status">undefined</span>: it fails at the witness shown. '
    '<span class="status tested">tested</span>: no failure was found, which is not a proof. '
    "Rigorous evidence is exact or ball arithmetic; floating evidence allows for rounding; "
    "statistical evidence has an error probability."
)
_CAPTION = (
    f"{TIGHTNESS} Each dot is an instance, and the bar is the tightest informative one. "
    f"{INFORMATIVE} In the shade the bound fails."
)


def page(report: Tally) -> str:
    sections = [
        ("Needs attention", "".join(map(_attention, report.needing_attention))),
        (
            "Could not be read",
            "".join(_card(unread.name, "", f"<pre>{_text(unread.reason)}</pre>", unmet=True) for unread in report.unread),
        ),
        ("Errata", "".join(_erratum(failures, report.repairs_of(failures[0])) for failures in report.errata)),
        *((title or "Results", _group(results)) for title, results in report.groups.items()),
        ("Assumed", _assumed(report)),
    ]
    shown = [(f"section-{number}", _text(title), body) for number, (title, body) in enumerate(sections) if body]
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    links = "".join(f'<a href="#{key}">{title.partition(": ")[0]}</a> ' for key, title, _ in shown)
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">",
            f"<title>boundcheck report</title>\n<style>\n{style}</style>",
            "</head>\n<body>\n<h1>boundcheck report</h1>",
            f'<p class="summary{"" if report else " unmet"}">{_text(report.summary)}</p>',
            f'<p class="faint">{_LEGEND}</p>\n<nav class="faint">{links}</nav>',
            *(f'<h2 id="{key}">{title}</h2>\n{body}' for key, title, body in shown),
            f"<footer>Made by boundcheck {__version__} with seed {report.seed}.</footer>\n</body>\n</html>\n",
        ]
    )


def _text(text: object) -> str:
    return html.escape(printable(str(text)))


def _faint(markup: str) -> str:
    return f'<div class="faint">{markup}</div>' if markup else ""


def _lines(lines: Sequence[str]) -> str:
    return "".join(f'<div class="lines">{_text(line)}</div>' for line in lines if line)


def _status(results: Sequence[Result]) -> str:
    digest = Digest.of(results)
    return f'<span class="status {digest.status}">{digest.standing}</span> <span class="faint">{digest.evidence}</span>'


def _where(domain: Domain) -> str:
    return _faint(f"where {formula(domain)}") if domain.variables else ""


def _claim(claim: Claim | None) -> str:
    return "" if claim is None else formula(claim) + _where(claim.domain)


def _bound(bound: BoundStatement) -> str:
    stated = f"<div>{_RELATIONS[bound.relation]} {formula(bound.term)}</div>"
    if (printed := made_explicit(bound)) is not None:
        return _bound(printed) + _faint("No number can refute a free factor, so this explicit form is tested:") + stated
    return f"<div>{_text(bound.quantity)}</div>{stated}{_where(bound.domain)}"


def _group(results: list[Result]) -> str:
    entries = by_entry([result for result in results if result.declared.bound is not None])
    claims = [result for result in results if result.declared.bound is None]
    parts = []
    if entries:
        parts.append(
            _table(("bound", "statement", "verdict", "tightness"), [_bound_row(name, own) for name, own in entries.items()])
        )
    if chart := tightness_chart(entries):
        parts.append(f"<figure>{chart}<figcaption>{_CAPTION}</figcaption></figure>")
    if claims:
        parts.append(_table(("step", "claim", "verdict"), [_claim_row(result) for result in claims]))
    return "\n".join(parts)


def _table(titles: Sequence[str], rows: list[str]) -> str:
    head = "".join(f'<th class="{"number" if title == "tightness" else ""}">{title}</th>' for title in titles)
    return '<div class="scroll"><table>\n<thead><tr>{}</tr></thead>\n{}\n</table></div>'.format(head, "\n".join(rows))


def _row(name: str, source: str, statement: str, verdict: str, more: str = "") -> str:
    named = f"<code>{_text(name)}</code>{_faint(_text(source))}"
    return f'<tr><td>{named}</td><td class="statement">{statement}</td><td class="verdict">{verdict}</td>{more}</tr>'


def _standing(results: Sequence[Result]) -> str:
    return _faint(
        "needs attention"
        if any(result.remark for result in results)
        else "a declared erratum" * any(result.is_erratum for result in results)
    )


def _bound_row(name: str, results: list[Result]) -> str:
    declared, digest = results[0].declared, Digest.of(results)
    assert declared.bound is not None
    each = "".join(
        f"<div><code>{_text(result.name)}</code> {_status([result])}"
        f"{_lines([str(result.verdict.claim or ''), *findings(result.verdict)])}</div>"
        for result in results
    )
    statement = f"{_bound(declared.bound)}<details><summary>{counted(len(results), 'result')}</summary>{each}</details>"
    verdicts = [_status(results)] if all_passed(results) else dict.fromkeys(_status([result]) for result in results)
    informative = _faint(digest.informative_text and f"{digest.informative} informative")
    tightness = f'<td class="number">{digest.tightness_text}{informative}</td>'
    return _row(name, declared.source, statement, "<br>".join(verdicts) + _standing(results), tightness)


def _claim_row(result: Result) -> str:
    verdict = result.verdict
    reasons = _lines([line.removeprefix("  ") for line in verdict.explain().split("\n")[1:]])
    if reasons and verdict.status not in FAILURES:
        reasons = (
            f"<details><summary>{'proof' if verdict.status == 'proved' else 'details'}</summary><div>{reasons}</div></details>"
        )
    return _row(result.name, result.declared.source, _claim(verdict.claim) + reasons, _status([result]) + _standing([result]))


def _card(name: str, place: str, body: str, unmet: bool = False) -> str:
    title = f'<h3><code>{_text(name)}</code> <span class="faint">{_text("" if place == name else place)}</span></h3>'
    return f'<div class="card{" unmet" * unmet}">{title}{body}</div>\n'


def _fields(fields: Sequence[tuple[str, str]]) -> str:
    return "<dl>{}</dl>".format("".join(f"<dt>{label}</dt><dd>{content}</dd>" for label, content in fields if content))


def _erratum(failures: list[Result], repairs: list[Result]) -> str:
    first = failures[0].declared
    fields = [("printed", _bound(first.bound) if first.bound else "")]
    for failure in failures:
        fields.append(("claim", _claim(failure.verdict.claim)))
        fields.append(("witness", _lines(witness_lines(failure)) + _status([failure])))
    if first.bound is not None:
        repair = _bound(repaired) if (repaired := first.bound.as_printed().repaired) else ""
    else:
        repair = "".join(
            f"<div>{_claim(result.verdict.claim)}</div>" for result in repairs if not result.name.endswith("/conclusion")
        )
    fields += [("repair", repair + (_status(repairs) if repairs else "")), ("note", _text(first.note))]
    return _card(first.entry if first.bound or len(failures) > 1 else first.name, first.source, _fields(fields))


def _attention(result: Result) -> str:
    declared, verdict = result.declared, result.verdict
    stated = _claim(verdict.claim) or (_bound(declared.bound) if declared.bound else "")
    fields = [("problem", _text(result.remark)), ("claim", stated), ("verdict", _status([result]) + _lines(findings(verdict)))]
    return _card(result.name, declared.source or declared.location, _fields(fields), unmet=True)


def _assumed(report: Tally) -> str:
    rows = [_row(step.name, step.source, _text(step.statement), _faint("not checked")) for step in report.assumed]
    return _table(("step", "taken on trust", ""), rows) if rows else ""
