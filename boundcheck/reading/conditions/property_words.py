"""Words such as `psd`, `random` and `L-smooth`, and spaces such as R^d, as conditions on their subject."""

from __future__ import annotations

import re

from ..drafts import ONE, Draft, draft, num, var
from ..formulas.names import Context
from ..scanning.descriptions import WITH_A_CONSTANT
from ..scanning.spelling import LETTERS
from ..scanning.tokens import Source, Span, Token

_SIZE = r"\\?([A-Za-z]+|[0-9]+)"
_SPACE = re.compile(rf"(R|S)(?:_?(\+\+?))?\^\(?{_SIZE}(?:(?:×|\\times){_SIZE})?\)?(?:_(\+\+?))?")


def described(
    subject: Draft, words: list[tuple[str, Draft | Token | None]], place: Span, source: Source, context: Context
) -> list[Draft]:
    """The conditions that the words state. Independence is said of all subjects together, so it is left to the caller."""
    conditions = []
    said = [word for word, _ in words]
    for word, constant in words:
        if isinstance(constant, Token):
            space = in_space(subject, constant, source) if constant.value != "R" else [draft("real", subject)]
            if not space or space[0].op not in ("vector", "real"):
                raise source.unreadable(
                    constant, "a function is of one real or one vector", r"Write f: R^d -> R, or `f function`."
                )
            conditions += [draft(f"of {space[0].op}", subject), *space[1:]]
        elif word in WITH_A_CONSTANT:
            if constant is None:
                example = f"`f {word}(L)`"
                raise source.unreadable(place, "this property needs its constant", f"Write it as in {example}.")
            conditions.append(draft(word, subject, constant))
        elif word == "iid" and "rademacher" not in said:
            remedy = r"Write `independent`, and state what is the same, as in E[X_i] = mu."
            raise source.unreadable(place, "no condition can say that distributions are identical", remedy)
        elif word == "unit":
            conditions += [draft("vector", subject), draft("==", draft("norm", subject), ONE)]
        elif word == "differentiable":
            context.notes.append("`differentiable` was not used: a convex function's gradient is any one subgradient")
            conditions.append(draft("function", subject))
        elif word not in ("iid", "independent"):
            conditions.append(draft(word, subject, name="word"))
    if subject.key:
        context.declare(subject, shaped=True)
    return conditions


def in_space(subject: Draft, space: Token, source: Source) -> list[Draft]:
    """Membership of R^d, R^(d x d) or the cone S^d_+. For any other set, nothing."""
    found = _SPACE.fullmatch(space.value.replace("{", "").replace("}", ""))
    if not found:
        return []
    letter, rows, columns, cone = found[1], found[3], found[4], found[2] or found[5]
    if (letter == "R") == bool(cone) or (len(rows) > 1 and not rows.isdigit() and rows not in LETTERS) or rows in ("0", "1"):
        return []
    if columns and columns != rows:
        raise source.unreadable(space, "only square matrices are read", "Pad it with zeros to a square one.")
    word = {"+": "psd", "++": "pd"}[cone] if cone else "matrix" if columns else "vector"
    return [draft(word, subject), draft("dimension", num(int(rows[:9])) if rows.isdigit() else var(rows))]
