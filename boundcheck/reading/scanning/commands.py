"""What is known about LaTeX's commands and environments, beyond the signs in `symbols`."""

from __future__ import annotations

import re
from difflib import get_close_matches

from .spelling import LETTERS
from .symbols import SIGNS


def _names(text: str) -> list[str]:
    return text.split()


#: Spacing and style, which change nothing that is claimed.
IGNORED = {
    *",;:!>/",
    *_names("""displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere thinspace medspace
        thickspace negthinspace negmedspace negthickspace enspace enskip allowbreak displaybreak mathstrut strut relax xspace
        small footnotesize scriptsize normalsize protect MoveEqLeft"""),
}
FUNCTIONS = set(_names("log ln exp sin cos tan sec csc cot sinh cosh tanh coth arcsin arccos arctan min max erf erfc"))
#: What a bar is after each sizing command.
SIZES = {"left": "FENCE", "right": "UNFENCE", "mleft": "FENCE", "mright": "UNFENCE", "middle": "BAR"}
SIZES |= {
    size + side: kind for size in _names("big Big bigg Bigg") for side, kind in (("", "BAR"), ("l", "FENCE"), ("r", "UNFENCE"))
}
NEGATIONS = {"==": "!=", "<": ">=", ">": "<=", "<=": ">", ">=": "<", "in": "not in"}

FRACTIONS = dict.fromkeys(_names("frac dfrac tfrac cfrac nicefrac sfrac"), "frac") | dict.fromkeys(
    _names("binom dbinom tbinom"), "binom"
)
ACCENTS = {name: name for name in _names("hat bar tilde check dot underline")} | {
    "widehat": "hat",
    "overline": "bar",
    "widetilde": "tilde",
}
RAISED_MARKS = {"*": "star", r"\star": "star", r"\ast": "star", r"\prime": "prime"}
FONTS = {
    font: style
    for style, fonts in {
        "text": "text textrm textit textbf textsf texttt textsc textup textnormal emph mbox hbox",
        "upright": "mathrm mathit mathsf mathtt mathnormal",
        "operator": "operatorname operatorname* mathop",
        "bold": "mathbf boldsymbol bm pmb vec",
        "script": "mathcal mathscr mathfrak",
        "blackboard": "mathbb mathbbm mathds Bbb",
    }.items()
    for font in _names(fonts)
}
SWITCHES = {"rm": "mathrm", "it": "mathit", "sf": "mathsf", "tt": "mathtt", "bf": "mathbf", "cal": "mathcal"}
STACKS = ("overset", "underset", "stackrel")
DEFINING = re.compile(r"(?<![A-Za-z])(?:def|triangle|Delta)(?![A-Za-z])")
WRAP_A_LINE = _names("boxed lefteqn shoveleft shoveright ensuremath")
#: Commands that show their last argument unchanged.
WRAPPERS = [*WRAP_A_LINE, *_names("underbrace overbrace smash mathrel mathbin mathord mathopen mathclose mathinner textcolor")]
_UNSEEN = _names("label tag tag* color phantom hphantom vphantom hspace hspace* vspace vspace* mspace intertext shortintertext")
#: How many arguments each command takes.
ARGUMENTS = dict.fromkeys([*ACCENTS, *FONTS, *WRAPPERS, *_UNSEEN, "sqrt", "abs", "norm", "begin", "end"], 1)
ARGUMENTS |= dict.fromkeys([*FRACTIONS, *STACKS, "textcolor"], 2)

KNOWN = {*FUNCTIONS, *ARGUMENTS, *LETTERS, *SIZES, *(sign[1:] for sign in SIGNS if sign[0] == "\\")}

#: What a line break means in each environment: one formula a line, one formula in all, or as the alignment shows.
ENVIRONMENTS = {
    **dict.fromkeys(_names("gather gathered"), "gather"),
    **dict.fromkeys(_names("multline multlined split"), "multline"),
    **dict.fromkeys(_names("equation displaymath math dmath subequations"), ""),
    **dict.fromkeys(_names("align aligned flalign alignat alignedat eqnarray IEEEeqnarray"), "align"),
}
CASES = _names("cases dcases")
BLACKBOARD = {"E": "mean", "P": "probability", "V": "variance", "1": "indicator", "I": "indicator"}
TRANSPOSES = re.compile(r"\{*(?:\\top|\\intercal|⊤|\\(?:math(?:sf|rm)|text(?:sf|rm)?)\{?T\}?|\\(?:rm|sf)T)\}*")
WITH_COLUMNS = ("alignat", "alignedat", "IEEEeqnarray")

#: Text that starts outside mathematics: there is a dollar or its like, and no command before it.
HAS_PROSE = re.compile(r"[^\\$^_]*(?:\$|\\[(\[])")
REMARK = re.compile(r"\W*(?:by|since|because|using|from|see|due|via|as(?! long)|cf|recall)\b", re.IGNORECASE)
QUALIFIES = re.compile(
    r"\b(?:for|if|when|where|unless|otherwise|or|not|some|large|small|probability|surely|eventually|up to|w\.?h?\.?p|a\.s)\b",
    re.IGNORECASE,
)

_MISSET = re.compile(r"[0-9]+\.[0-9]+|[0-9]{2,}|[-+]\s*\\?[A-Za-z0-9.]*|\([^()]*\)?")
_MISSET_BELOW = re.compile(r"[a-z]{3,}(?![_^])|[i-n]{2}(?![A-Za-z_^])")


def misset_script(sign: str, text: str, start: int, end: int) -> str | None:
    """The script that was probably meant, if it lacks its braces and so sets otherwise: 10 in 2^10, -x in e^-x."""
    found = _MISSET.match(text, start, end) or (sign == "_" and _MISSET_BELOW.match(text, start, end))
    return found[0] if found else None


def set_script(content: str) -> str:
    return re.sub(r"\\geq?(?:slant)?|≥", ">=", content).replace(r"\gt", ">").replace(r"\ast", "*").replace(r"\star", "*")


def bare_letters(content: str) -> str:
    r"""A script without its fonts, braces and backslashes: op for \mathrm{op}."""
    return re.sub(r"\\(?:math(?=cal)|math[a-z]{2}|text[a-z]*|operatorname|rm)|[\s{}\\]", "", content)


def remedy_for(name: str) -> str:
    if name == "lg":
        return r"Authors use it for base 2 and for base 10. Write \log_2 or \log_{10}."
    nearest = get_close_matches(name[:40], sorted(KNOWN), n=1, cutoff=0.8)
    return (f"Did you mean \\{nearest[0]}? " if nearest else "") + "If it is a macro, write what it stands for."
