"""What the words round a formula make of it. The words are in lower case, and § stands for each formula among them."""

from __future__ import annotations

import re
from enum import StrEnum


class Role(StrEnum):
    #: It is said to follow.
    DEDUCED = "deduced"
    #: It is put forward with no word on why.
    SHOWN = "shown"
    DEFINED = "defined"
    #: It holds until its case ends.
    SUPPOSED = "supposed"
    #: It holds to the end of the sentence.
    PASSING = "passing"
    #: It is wanted, denied or only spoken of, so that nothing may rest on it.
    MENTIONED = "mentioned"


_CUES = {
    Role.DEDUCED: r"""then | thus | hence | therefore | so | consequently | yields? | yielding | gives? | giving | gets?
        | obtains? | obtained | have | has | implies | imply | implying | follows? | conclude | deduce | finds? | see | leads?
        | becomes? | means | holds | note | noting | notice | observe | observation | recall | recalling | since | because
        | combining | finally | shows | showing | rearranging | compute | computation | verify | equivalently | rewrite
        | rewritten | simplifies | expand | fact | know | derive | arrive | reduces | moreover | furthermore | use | using
        | (?:can|may)\ (?:\w+\ )?(?:write|written|bound|bounded) | bounded\ (?:by|as) | at\ (?:most|least)""",
    Role.DEFINED: r"""let | letting | define[sd]? | defining | denote[sd]? | denoting | set | setting | put | where | with
        | choose | choosing | chosen | pick | picking | take | taking | fix | given\ by | updates? | consider | called
        | introduce | write | form | iterations? | substituting | plugging""",
    Role.SUPPOSED: r"suppose | supposing | assume[sd]? | assuming | case",
    Role.PASSING: r"""if | when | whenever | for | provided | such\ that | s\.t | so\ that | satisf(?:y|ying|ies) | given | at
        | as\ long\ as | as\ soon\ as | subject\ to | constraints? | conditions?""",
    Role.MENTIONED: r"""(?:to|we|will|now|first|next|must|us)\ (?:show|prove|establish|check|solve|ensure|guarantee) | claim
        | want | wish | needs? | requires? | suffices | goal | would | unless | whether | until | iff | only\ if | not | cannot
        | never | either | or | instead\ of | rather\ than | solving | event | hope | seek | problem | might | may""",
}
_CUE = re.compile("|".join(rf"\b(?P<{role.name}>{words})\b" for role, words in _CUES.items()), re.VERBOSE)
#: These rule an inline formula that follows them at once, but say nothing of a display.
_WEAK = ("with", "take", "taking", "for", "at", "given", "case", "not", "or", "never", "substituting", "plugging", "event", "may")
_PREMISE = re.compile(r" ?(always |would |then )?(impl(y|ies)|or|if|iff|only if|is (false|impossible|not))\b")
_NEW_CASE = re.compile(r"\b(case|otherwise|conversely|converse|on the other hand|other direction|induct\w+ step|contradict\w+)\b")
_SENTENCE_END = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!\beq)(?<!\bcf)(?<!\bresp)(?<!\bw\.r\.t)[.?!](?=\s|$)")
_GROUNDS = re.compile(
    r"[\s,.(]*(where|since|because|as(?! long| soon)|using|by|for|with|here|provided|due|thanks|in which"
    r"|the (first|second|last))\b"
)


def role_of(sentence: str, is_display: bool, after: str = "") -> Role:
    """By the last cue in the sentence so far. A display is not ruled by a cue that an inline formula has used up."""
    if not is_display and _PREMISE.match(after) and not re.search(r"\b(since|because|as|that) $", sentence):
        return Role.MENTIONED
    for cue in reversed(list(_CUE.finditer(sentence))):
        role, since = Role[cue.lastgroup or ""], sentence[cue.end() :]
        is_used_up = "§" in since and not re.search(r"\b(and|as|by|be|that)\W*$", since)
        is_remote = is_used_up or cue[0] in _WEAK or (role in (Role.PASSING, Role.MENTIONED) and len(since.split()) > 6)
        if is_display and is_remote and role != Role.DEDUCED:
            continue
        if cue[0] in ("have", "has", "holds") and not is_used_up:
            outer = role_of(sentence[: cue.start()], True)
            is_condition = re.search(r"\bif (we|one) $", sentence[: cue.start()])
            return Role.PASSING if is_condition else outer if outer in (Role.SUPPOSED, Role.MENTIONED) else role
        if role == Role.PASSING and not is_display and re.search(r"\b(let|fix|choose|pick|take)\b", sentence):
            return Role.DEFINED
        return role
    return Role.SHOWN


def last_sentence(prose: str) -> str:
    return _SENTENCE_END.split(prose)[-1]


def first_sentence(prose: str) -> str:
    return _SENTENCE_END.split(prose)[0]


def ends_sentence(prose: str) -> bool:
    return _SENTENCE_END.search(prose) is not None


def opens_case(prose: str) -> bool:
    return _NEW_CASE.search(prose) is not None


def gives_grounds(prose: str) -> bool:
    """Whether the words after a display go on to say what it rests on."""
    return _GROUNDS.match(prose) is not None
