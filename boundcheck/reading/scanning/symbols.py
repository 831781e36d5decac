"""The signs and words of every notation, as (token type, value)."""

from __future__ import annotations

import re

from .tokens import NAME_IT


def _spelt(kind: str, spellings: dict[str, str]) -> dict[str, tuple[str, str]]:
    return {sign: (kind, value) for value, signs in spellings.items() for sign in signs.split()}


SIGNS = {
    **_spelt(
        "RELATION",
        {
            "<=": r"<= =< ≤ ⩽ ≦ ≯ \le \leq \leqslant \leqq \ngtr \[LessEqual]",
            ">=": r">= ≥ ⩾ ≧ ≮ \ge \geq \geqslant \geqq \nless \[GreaterEqual]",
            "<": r"< ＜ ≱ \lt \lneq \lneqq \ngeq",
            ">": r"> ＞ ≰ \gt \gneq \gneqq \nleq",
            "==": r"== = ＝ ≡ \equiv \[Equal]",
            "!=": "!= <> =/= ≠ =\u0338 \u0338= \\ne \\neq \\[NotEqual]",
            "=>": "=>",
            "<~": r"<~ ≲ ⪅ \lesssim \lessapprox",
            ">~": r">~ ≳ ⪆ \gtrsim \gtrapprox",
            "~~": r"~~ ≍ \asymp",
            ":=": r":= ≔ ≜ ≝ \coloneqq \coloneq \triangleq \doteq",
            "=:": r"=: ≕ \eqqcolon",
            "in": r"∈ ∊ \in \[Element]",
            "not in": r"∉ /∈ \notin",
            "without": r"∖ \setminus \smallsetminus \backslash",
            "within": r"∩ \cap",
            "union": r"∪ \cup",
            "psd <=": r"⪯ ≼ \preceq \preccurlyeq",
            "psd >=": r"⪰ ≽ \succeq \succcurlyeq",
            "pd <=": r"≺ \prec",
            "pd >=": r"≻ \succ",
            "over": r"\over",
            "choose": r"\choose",
        },
    ),
    **_spelt("SIGN", {"+": "+ ＋", "-": "- − – ‐ ‑ ﹣ －"}),
    **_spelt(
        "TIMES",
        {"*": r"* .* · ⋅ × ∗ ∙ • \cdot \times \ast \cdotp \[Times]", "/": r"/ ./ ÷ ∕ ⁄ \div \slash", "//": "//", "@": "@"},
    ),
    **_spelt("CARET", {"^": "^ ** .^ ˆ"}),
    **_spelt("POSTFIX", {"!": "!"}),
    **_spelt("OPEN", {"(": r"( （ \lparen", "[": r"[ \lbrack", "{": r"{ \{ \lbrace"}),
    **_spelt("CLOSE", {")": r") ） \rparen", "]": r"] \rbrack", "}": r"} \} \rbrace"}),
    **_spelt("FENCE", {"floor": r"⌊ \lfloor", "ceil": r"⌈ \lceil", "abs": r"\lvert"}),
    **_spelt("UNFENCE", {"floor": r"⌋ \rfloor", "ceil": r"⌉ \rceil", "abs": r"\rvert"}),
    **_spelt("BAR", {"abs": r"| ∣ \vert"}),
    **_spelt("FUNCTION", {"sqrt": "√", "cbrt": "∛", "fourth root": "∜"}),
    **_spelt("BIG", {"sum": r"∑ \sum", "prod": r"∏ \prod"}),
    **_spelt("CONSTANT", {"oo": r"∞ \infty \[Infinity]", "e": r"ℯ ⅇ \[ExponentialE]"}),
    **_spelt("SET", {"R": "ℝ", "Z": "ℤ", "N": "ℕ", "Q": "ℚ", "C": "ℂ"}),
    **_spelt("DOTS", {"...": r"... .. … ⋯ \dots \ldots \cdots \dotsc \dotsb"}),
    **_spelt(
        "SEP",
        {
            ",": ", ，",
            ";": "; .",
            ":": r": \colon",
            "&": r"& && ∧ \land \wedge \& \[And]",
            "or": r"∨ \lor \vee \[Or]",
            "for": r"∀ \forall",
            "then": r"==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow",
            "gap": r"\quad \qquad \hfill",
        },
    ),
}
#: The signs for what is no real number, or is made of such things.
STRUCTURAL = {
    **_spelt("BAR", {"norm": r"‖ ∥ \| \Vert"}),
    **_spelt("FENCE", {"norm": r"\lVert", "inner": r"⟨ 〈 \langle"}),
    **_spelt("UNFENCE", {"norm": r"\rVert", "inner": r"⟩ 〉 \rangle"}),
    **_spelt("FUNCTION", {"mean": "𝔼", "probability": r"ℙ \Pr", "indicator": "𝟙 𝕀", "det": r"\det", "trace": r"\tr \Tr"}),
    **_spelt("BIG", {"maxover": r"\sup", "minover": r"\inf"}),
    **_spelt("INTEGRAL", {"": r"∫ \int"}),
    **_spelt("NABLA", {"": r"∇ \nabla"}),
    **_spelt("POSTFIX", {"transpose": "^⊤ ⊤"}),
}
SIGNS |= STRUCTURAL

_NO_PRECISE_MEANING = ("this relation has no precise meaning", r"Write <= or ==, or <~ (\lesssim) for up to a constant.")
#: Signs that are understood well enough to say why they cannot be checked.
REFUSED = {
    sign: complaint
    for signs, complaint in {
        r"≪ ≫ << >> ≈ ∼ ≃ ~ ~= ∝ \ll \gg \approx \sim \simeq \propto \cong": _NO_PRECISE_MEANING,
        r"± ∓ +/- \pm \mp": ("this stands for two claims", "Check each sign on its own."),
        r"\lim \limsup \liminf \partial": ("this has no formula", NAME_IT),
        r"\mid": ("conditioning is not read", "Write P[X > 0 and Y > 0]/P[Y > 0], or a letter for the whole quantity."),
        r"⊥ \perp": ("this may be independence or a right angle", "Write independent(X, Y), or inner(x, y) == 0."),
        r"⇔ ⟺ <=> \iff \Leftrightarrow \Longleftrightarrow": ("an equivalence is two claims", "Check each direction on its own."),
        r"⊗ ⊂ ⊆ \otimes \subset \subseteq \mapsto \circ \top": ("this is not read", NAME_IT),
        r"→ -> \to \rightarrow": ("limits are not read", "State an inequality that holds at every point of a domain."),
        r"∃ \exists": ("every variable is universally quantified", "For an unknown constant write <~, or ask bc.best."),
        r"% \% \mod \bmod \pmod": ("remainders and percentages are not read", "Write a - b*floor(a/b), or a fraction."),
        "!!": ("this may be a double factorial or a repeated one", "Write (n!)!, or a product."),
    }.items()
    for sign in signs.split()
}

SIGN_PATTERN = re.compile(
    "|".join(
        r"!=(?!=)" if sign == "!=" else re.escape(sign)
        for sign in sorted({*SIGNS, *REFUSED}, key=len, reverse=True)
        if sign[0] != "\\"
    )
)

_END = r"(?![A-Za-z0-9_])"
FOR = (
    r"(?:[Ff]or(?:\s+(?:all|every|each|any))?|forall|[Ww]here|[Ww]hen(?:ever)?|[Ii]f|with|given|[Aa]ssum(?:e|ing)|[Ll]et|[Ss]uppose"
    r"|provided|such|subject\s+to|as\s+long\s+as|s\.\s?t\.?)(?:\s+that)?" + _END
)
_ADJECTIVE = (
    r"(?:strictly\s+)?(?:(?:non-?\s?)?(?:positive|negative)|non-?zero|reals?|integers?|naturals?|whole(?=\s+n)|even|odd)" + _END
)
#: Each group's name is the token's type and value.
WORDS = re.compile(
    rf"(?P<SEP_for>{FOR})|(?P<SEP_and>and{_END})|(?P<SEP_then>(?:[Tt]hen|implies)(?:\s+we\s+have)?{_END})"
    rf"|(?P<RELATION_in>(?:is\s+|are\s+)?in{_END})|(?P<RELATION_choose>choose{_END})|(?P<RELATION_not_in>not\s+in{_END})"
    rf"|(?P<KIND_>(?:(?:is|are|be)\s+(?:an?\s+)?)?(?:any\s+)?{_ADJECTIVE}(?:\s+{_ADJECTIVE})*(?:\s+(?:numbers?|constants?){_END})?)"
    rf"|(?P<SEP_or>or{_END})|(?P<CONSTANT_otherwise>(?:otherwise|else(?:where)?){_END})|(?P<UNKNOWN_>not{_END})"
)

#: The subscripts that name a norm. Any other is an exponent p, or a matrix.
NORMS = {
    written: name
    for name, spellings in {
        "frobenius": "F Fro fro Frob HS",
        "operator": "op Op spec sp 2to2",
        "nuclear": "* ast star tr Tr nuc",
        "hilbert": "calH",
        "largest": "inf oo infty ∞",
    }.items()
    for written in spellings.split()
}

#: Sets by name. After `in`, the letters R, Z and N name sets too.
SET_NAMES = {"Reals": "R", "Integers": "Z", "Naturals": "N", "Naturals0": "N0", "PositiveReals": "R>0", "PositiveIntegers": "Z>0"}
SET_NAMES |= {"NonNegativeReals": "R>=0", "NonNegativeIntegers": "N0"}
SUPERSCRIPTS = dict(
    zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᐟ⸍ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴺᵀᴷᵅᵝᵞᵟᶿ", "0123456789+-()//abcdefghijklmnoprstuvwxyzNTKαβγδθ", strict=True)
)
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "0123456789+-=aehijklmnoprstuvx", strict=True))
COMBINING_MARKS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "'": "prime", "′": "prime", "’": "prime"}
