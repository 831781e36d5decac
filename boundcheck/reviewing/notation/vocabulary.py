"""The commands of LaTeX's mathematics, by what they do."""

from __future__ import annotations


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _spelt(spellings: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in spellings.items() for other in others.split()}


SPELLINGS = _spelt(
    {
        "<=": r"\le \leq \leqslant \leqq ≤",
        ">=": r"\ge \geq \geqslant \geqq ≥",
        "<": r"\lt",
        ">": r"\gt",
        "!=": r"\ne \neq ≠",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \equiv \defeq \eqdef ≔",
        "=:": r"\eqqcolon",
        ":": r"\colon \vcentcolon",
        "-": "−",
        "|": r"\vert",
        r"\|": r"\Vert \parallel",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "*": r"\ast \star",
        "^": r"\sp",
        "_": r"\sb",
        r"\preceq": r"\preccurlyeq",
        r"\succeq": r"\succcurlyeq",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \vdots \ddots \hdots",
        r"\implies": r"\Rightarrow \Longrightarrow \therefore",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow",
        r"\to": r"\rightarrow \longrightarrow",
        r"\gets": r"\leftarrow \longleftarrow",
        r"\quad": r"\qquad \hfill",
        r"\overset": r"\stackrel",
        r"\top": r"\intercal",
        r"\hat": r"\widehat",
        r"\tilde": r"\widetilde",
        r"\bar": r"\overline",
        r"\mathbf": r"\bm \boldsymbol \pmb \mathbold \mathbfit \symbf",
        r"\mathbb": r"\mathbbm \mathds \Bbb",
        r"\mathrm": r"\operatorname \operatornamewithlimits \mathsf \mathit \mathtt \mathup",
        r"\setminus": r"\backslash \smallsetminus",
        r"\wedge": r"\land",
        r"\vee": r"\lor",
        r"\subseteq": r"\subset",
    }
)
DROPPED = _set(
    r"""\, \; \: \! \> ~ \/ \limits \nolimits \displaystyle \textstyle \scriptstyle \scriptscriptstyle \nonumber \notag \qed
    \qedhere \allowbreak \displaybreak \thinspace \enspace \medspace \thickspace \negthinspace \strut \mathstrut \relax \protect
    \hline \small \footnotesize \scriptsize \normalsize \large \Large \tiny \MoveEqLeft \xspace \nobreak \boldmath \leanok $
    \noindent"""
)
DROPPED_WITH_ARGUMENT = _set(
    r"\hspace \vspace \phantom \hphantom \vphantom \color \textcolor \label \tag \mspace \footnote \cite \index \raisebox"
)
UNWRAPPED = _set(
    r"""\lefteqn \ensuremath \mathop \mathrel \mathbin \mathord \mathopen \mathclose \mathinner \boxed \smash \mathclap \mathllap
    \mathrlap \shoveleft \shoveright \substack \cancel \mathnormal"""
)
TEXTS = _set(r"\text \textrm \mbox \hbox \textnormal \textup \textit \textbf \textsf \texttt \textsc \emph")
FONT_SWITCHES = {r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\rm": r"\mathrm", r"\sf": r"\mathrm", r"\it": r"\mathrm"}
#: On which side of its contents each size puts a bracket, where it says so.
SIZES: dict[str, str | None] = {
    r"\left": "left",
    r"\right": "right",
    r"\mleft": "left",
    r"\mright": "right",
    r"\middle": None,
} | {
    size + end: side
    for size in (r"\big", r"\Big", r"\bigg", r"\Bigg")
    for end, side in (("", None), ("m", None), ("l", "left"), ("r", "right"))
}

#: The relations that can be decided. The Loewner order is read as an order like any other.
ORDERS = {"=": "==", ":=": "==", "=:": "==", "<=": "<=", ">=": ">=", "<": "<", ">": ">"}
ORDERS |= {r"\preceq": "<=", r"\succeq": ">=", r"\prec": "<", r"\succ": ">"}
RELATIONS = frozenset(ORDERS) | _set(
    r"""!= \approx \simeq \sim \nsim \cong \asymp \propto \lesssim \gtrsim \ll \gg \in \notin \ni \subseteq \supseteq \supset
    \subsetneq \to \gets \mapsto \xrightarrow \leftrightarrow"""
)
#: Signs that bind more loosely than + and -, and more tightly than a relation.
SET_SIGNS = (r"\cup", r"\cap", r"\setminus", r"\oplus", r"\vee", r"\wedge", r"\pm", r"\mp", r"\bmod", r"\mod", r"\sqcup")
#: Products that do not commute, or are none.
OTHER_PRODUCTS = (r"\circ", r"\otimes", r"\odot", r"\bullet", "*")
OPERATORS = frozenset({"+", "-", "/", r"\cdot", r"\times", *SET_SIGNS, *OTHER_PRODUCTS})
CONNECTIVES = (r"\implies", r"\iff", r"\Leftarrow", r"\Longleftarrow")
QUANTIFIERS = (r"\forall", r"\exists")

DECORATIONS = _set(
    r"""\hat \tilde \bar \vec \dot \ddot \check \breve \underline \mathring \overrightarrow
    \mathbf \mathbb \mathcal \mathscr \mathfrak \mathrm"""
)
#: Names that are often typed without a backslash.
SHORT_NAMES = _set(
    "Var var Cov cov Reg vol dist diag rank loss Loss gap err span sign sgn cost prox dom conv det dim exp log max min sup"
)
FUNCTIONS = _set("exp log ln lg sin cos tan sinh cosh tanh")
BIG_OPERATORS = {
    "sum": "sum",
    "prod": "prod",
    "int": "int",
    "sup": "sup",
    "max": "sup",
    "inf": "inf",
    "min": "inf",
} | dict.fromkeys(
    _set("lim limsup liminf argmin argmax arg bigcup bigcap bigoplus bigotimes bigvee bigwedge oint iint esssup"), "big"
)
MEANS = _set(r"\mathbb{E} \mathbf{E} \mathrm{E} \mathrm{Ex}")
PROBABILITIES = _set(r"\mathbb{P} \Pr \mathrm{Pr} \mathrm{P} \mathbf{Pr} \mathrm{Prob} \mathbb{Pr}")
INDICATORS = _set(r"\mathbb{1} \mathbf{1} \mathbb{I} \mathrm{1}")
TRACES = _set(r"\mathrm{tr} \mathrm{Tr} \mathrm{trace} \mathrm{Trace}")
#: A term with one of these at its head stands for no one number.
ORDERS_OF_GROWTH = _set(r"O o \mathcal{O} \Omega \Theta \tilde{O} \tilde{\mathcal{O}} \tilde{\Omega} \tilde{\Theta} \mathrm{O}")
