"""What the reader knows of LaTeX and its common packages, by name."""

from __future__ import annotations

from collections.abc import Container
from functools import cache
from importlib.resources import files


def _commands(names: str) -> str:
    return " ".join(f"\\{name}" for name in names.split())


DISPLAYS = frozenset(
    """equation align gather multline eqnarray flalign alignat xalignat xxalignat displaymath dmath IEEEeqnarray empheq
    numcases subnumcases""".split()
)
#: They belong inside a display. One that stands alone is taken as a display.
INNER_DISPLAYS = frozenset({"split", "aligned", "gathered", "multlined", "alignedat"})
ALIGNMENTS = INNER_DISPLAYS | frozenset("tabular tabularx longtable array cases dcases matrix pmatrix bmatrix vmatrix".split())
VERBATIM = "verbatim verbatim* Verbatim BVerbatim lstlisting minted comment filecontents filecontents* alltt CCSXML".split()
TEXT_BOXES = _commands("text mbox hbox fbox textrm textit textbf textsf texttt textsc textup textsl textnormal emph")
ONE_ARGUMENT = _commands("""mathbb mathbf mathcal mathrm mathit mathsf mathtt mathfrak mathscr boldsymbol operatorname hat bar
    tilde vec dot ddot check breve overline underline underbrace overbrace boxed pmod pmb""")
TWO_ARGUMENTS = _commands("frac dfrac tfrac cfrac binom dbinom tbinom overset underset stackrel")

LEVELS = {"\\title": -2, "\\part": -1, "\\chapter": 0, "\\section": 1, "\\subsection": 2, "\\subsubsection": 3}
LEVELS |= {"\\paragraph": 4, "\\subparagraph": 5}
REFERENCES = _commands("ref eqref cref Cref autoref Autoref vref nameref pageref labelcref prettyref crefrange Crefrange zcref")
CITATIONS = _commands("""cite citep citet Citep Citet citealp citealt citeauthor citeyear citeyearpar parencite textcite autocite
    footcite fullcite""")
#: A style's own version of these is not followed.
STRUCTURAL = frozenset(
    f"""{" ".join(LEVELS)} {REFERENCES} {CITATIONS} {TEXT_BOXES} \\[ \\] \\( \\) \\\\
    {_commands("label item begin end input include footnote footnotetext thanks caption maketitle par tag url href proof")}
    {_commands("endproof newtheorem document enddocument abstract endabstract itemize enumerate description algorithmic")}
    {" ".join(_commands(f"{name} {name}* end{name} end{name}*") for name in DISPLAYS)}""".split()
)

#: These keep their meaning whatever a package, or a branch that may not be taken, makes of them.
PINNED = frozenset(
    _commands("label ref eqref cite").split()
    + [f"\\{end}{name}{star}" for name in DISPLAYS for end in ("", "end") for star in ("", "*")]
)
#: A macro that uses these draws a symbol, whose name says more than its expansion would.
DRAWING = frozenset(_commands("setbox sbox ooalign mathaccent mathpalette vcenter vbox rlap llap ialign halign wd tikz").split())
#: TeX sets these only in a formula.
ONLY_IN_FORMULAS = frozenset(_commands("le leq ge geq leqslant geqslant lesssim gtrsim frac sum sqrt left").split())

#: The statements that a class may have declared, by their usual names.
STATEMENTS = {
    name: names.split()[0]
    for names in """theorem thm theo, lemma lem, proposition prop, corollary cor, definition defn dfn, remark rem rmk, claim,
        assumption assum, hypothesis, condition, example, exercise, fact, conjecture, observation, property, notation""".split(
        ","
    )
    for name in names.split()
}
ROLES = dict.fromkeys("itemize enumerate description compactitem compactenum inparaenum list".split(), "list")
ROLES |= dict.fromkeys("algorithm algorithmic algorithm2e procedure".split(), "algorithm")
ROLES |= dict.fromkeys("figure table wrapfigure tikzpicture tikzcd thebibliography".split(), "float")
#: How many arguments in braces an environment takes that are not text.
LAYOUT_ARGUMENTS = dict.fromkeys("tabular longtable minipage subfigure multicols spacing thebibliography adjustbox".split(), 1)
LAYOUT_ARGUMENTS |= {"tabularx": 2, "tabular*": 2, "wrapfigure": 2, "list": 2, "tcolorbox": 0, "mdframed": 0}
_STEPS = {"State": "", "Statex": "", "For": "for", "ForAll": "for all", "ForEach": "for each", "While": "while", "If": "if"}
_STEPS |= {"ElsIf": "else if", "ElseIf": "else if", "Else": "else", "Repeat": "repeat", "Until": "until", "Return": "return"}
_STEPS |= {"Require": "Require:", "Ensure": "Ensure:", "KwIn": "Input:", "KwOut": "Output:", "KwData": "Data:"}
ALGORITHM_WORDS = {f"\\{spelling}": word for name, word in _STEPS.items() for spelling in (name, name.upper())}

#: Commands that print nothing of interest, by the arguments that they take, in xparse's letters.
LAYOUT = {
    "": _commands("maketitle noindent centering immediate @bsphack @esphack phantomsection"),
    "o": _commands("allowdisplaybreaks displaybreak pagebreak nopagebreak linebreak footnotemark"),
    "m": _commands("""bibliography bibliographystyle pagestyle thispagestyle pagenumbering theoremstyle usetikzlibrary tikzset
        pgfplotsset hypersetup graphicspath geometry lstset includeonly nocite typeout message newlength newsavebox cline
        tcbset lean uses proves NeedsTeXFormat date @onelevel@sanitize"""),
    "om": _commands("color index author bibitem captionsetup setlist addbibresource pagecolor rowcolor cellcolor affil"),
    "som": _commands("includegraphics vspace includepdf lstinputlisting"),
    "mo": _commands("ProvidesPackage ProvidesClass ProvidesFile"),
    "mm": _commands("""setlength addtolength settowidth numberwithin counterwithin PackageWarning PackageInfo
        ClassWarning fontsize markboth addtocontents colorlet write not@math@alphabet"""),
    "mmm": _commands("definecolor addcontentsline crefname Crefname PackageError ClassError @setfontsize protected@write"),
    "ommm": _commands("newacronym newabbreviation"),
    "omoom": _commands("newtcolorbox"),
    "mmmmmmmmm": _commands("newtheoremstyle"),
}
#: As LAYOUT, but they stay in a formula, where space can separate two statements.
SPACING = {"sm": _commands("hspace"), "m ": _commands("phantom hphantom vphantom")}

#: Copies of these are often shipped with a paper. They define nothing of the author's.
DISTRIBUTED_PACKAGES = frozenset(
    """amsmath amssymb amsthm amsfonts amsart article natbib fancyhdr algorithm algorithmic algorithmicx algorithm2e algpseudocode
    hyperref url cleveref etoolbox xcolor color graphicx mathtools bm nicefrac booktabs caption subcaption subfigure subfig times
    microtype enumitem eso-pic forloop lineno xspace ifthen IEEEtran IEEEtrantools llncs acmart revtex4-1 revtex4-2 elsarticle
    thmtools thm-restate todonotes wrapfig multirow comment environ xparse geometry verbatim theorem amsopn amsbook amsproc
    showkeys physics commath refstyle""".split()
)
DISTRIBUTED_INPUTS = frozenset("glyphtounicode epsf xy xypic amssym amssym.def pdfcolor insbox binhex".split())
#: A class or another package may have loaded these.
LOADED_BY_OTHERS = frozenset("amsmath amssymb amsfonts amsthm hyperref natbib graphicx xcolor color url etoolbox".split())


@cache
def stand_in(name: str) -> str:
    """The reader's own short version of a package, or ""."""
    folder = files(__package__) / "stand_ins"
    return next((entry.read_text(encoding="utf-8") for entry in folder.iterdir() if entry.name == f"{name}.tex"), "")


@cache
def _names() -> dict[str, str]:
    """Each standard command, and the package that it needs or ""."""
    sections = (section.split() for section in (files(__package__) / "standard.txt").read_text(encoding="utf-8").split("\n["))
    return {f"\\{name}": words[0].strip("[]").removeprefix("latex") for words in sections for name in words[1:]}


def is_standard(name: str, packages: Container[str]) -> bool:
    package = _names().get(name)
    return package is not None and (not package or package in packages)
