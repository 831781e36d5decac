"""The formulas of a .tex file that its comments ask to have checked."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from ...terms import InputError
from ...tex.items import Comment, End, Formula, Heading, Input, Item, Paragraph, Problem, Text
from ...tex.reader import read_file
from ..ways_in import read_where
from .directives import Assumptions, Directive, directive_in
from .displays import Display, read_display
from .inline import asserted, holds_stray_relation

__all__ = ["Display", "read_document"]


def read_document(path: str | os.PathLike[str], *, unmarked: bool = False) -> list[Display]:
    """The formulas that follow a `% boundcheck` comment, in order, and with `unmarked` all other displays too.

    What cannot be read is listed with its problem, and does not stop the rest.
    """
    items = read_file(path).items
    walk = _Walk(Path(path).parent, unmarked)
    for item, following in zip(items, [*items[1:], None], strict=False):
        walk.meet(item, following)
    walk.end_paragraph()
    return walk.displays


@dataclass
class _Walk:
    folder: Path
    unmarked: bool
    displays: list[Display] = field(default_factory=list)
    assumptions: Assumptions = field(default_factory=Assumptions)
    #: Those of each file that has input the present one.
    outer: list[Assumptions] = field(default_factory=list)
    #: The comments that wait for their formula, the file that they are in, and the prose and inline formulas since.
    waiting: list[Directive] = field(default_factory=list)
    waiting_in: str = ""
    passed: list[Text | Formula] = field(default_factory=list)
    #: How deep in a skipped input the walk is.
    skipping: int = 0
    #: The displays so far, since a restated theorem repeats its own.
    seen: set[int] = field(default_factory=set)

    def meet(self, item: Item, following: Item | None) -> None:
        if isinstance(item, Input):
            self.change_file(item)
        elif self.skipping:
            return
        elif isinstance(item, Comment):
            if self.passed and asserted(self.passed, before_display=True):
                self.end_paragraph()
            self.wait(item)
        elif isinstance(item, Problem):
            self.problem(item)
        elif isinstance(item, Formula) and (item.is_display or item.comments):
            self.formula(item)
        elif isinstance(item, Text | Formula) and self.waiting:
            self.passed.append(item)
        elif isinstance(item, Heading) or (isinstance(item, End) and item.role in ("statement", "proof")):
            self.end_paragraph()
        elif isinstance(item, Paragraph):
            is_from_a_macro = following is not None and (following.file, following.line) == (item.file, item.line)
            if not is_from_a_macro or self.passed:
                self.end_paragraph()

    def report(self, file: str, line: int, problem: object) -> None:
        self.displays.append(Display(str(self.folder / file), line, problem=str(problem)))

    def takes_skip(self) -> bool:
        return bool(self.waiting) and self.waiting[-1].verb == "skip" and bool(self.waiting.pop())

    def problem(self, problem: Problem) -> None:
        if problem.kind != "input":
            self.report(problem.file, problem.line, problem.reason)
        elif not self.takes_skip():
            self.report(problem.file, problem.line, f"{problem.reason} Or put `% boundcheck: skip` before it.")

    def change_file(self, change: Input) -> None:
        if self.skipping or (change.entering and self.takes_skip()):
            self.skipping += 1 if change.entering else -1
        elif change.entering:
            self.outer.append(self.assumptions)
            self.assumptions = Assumptions(self.assumptions)
        elif self.outer:
            self.end_paragraph()
            self.assumptions = self.outer.pop()

    def directive(self, comment: Comment) -> Directive | None:
        """What the comment asks of a formula. One that is about the assumptions is obeyed here."""
        try:
            directive = directive_in(comment.text, comment.line)
            if directive and directive.verb == "assume":
                if comment.problem:
                    raise InputError(comment.problem)
                self.assumptions.add(directive.conditions)
                read_where(directive.conditions)
            elif directive and directive.verb == "forget":
                self.assumptions = Assumptions()
            else:
                return directive and directive.doubting(comment.problem)
        except InputError as error:
            self.report(comment.file, comment.line, error)
        return None

    def wait(self, comment: Comment) -> None:
        if directive := self.directive(comment):
            self.waiting.append(directive)
            self.waiting_in = comment.file

    def formula(self, formula: Formula) -> None:
        if id(formula) in self.seen and not self.waiting:
            return
        self.seen.add(id(formula))
        directives, passed = self.waiting, self.passed
        self.waiting, self.passed = [], []
        if holds_stray_relation(passed):
            problem = "a relation after this comment is in no formula that is known. Put the comment just before its display."
            self.report(self.waiting_in, directives[0].line, problem)
        if not any(directive.verb == "erratum" for directive in directives):
            for inline in asserted(passed, before_display=True):
                self.read(inline, directives)
        directives = directives + [directive for comment in formula.comments if (directive := self.directive(comment))]
        if directives or (self.unmarked and formula.is_display):
            self.read(formula, directives)

    def end_paragraph(self) -> None:
        formulas = asserted(self.passed, before_display=False)
        for formula in formulas:
            self.read(formula, self.waiting)
        if self.waiting and not formulas:
            problem = "no display follows this comment in its paragraph, and no inline claim. Put it just before the formula."
            self.report(self.waiting_in, self.waiting[0].line, problem)
        self.waiting, self.passed = [], []

    def read(self, formula: Formula, directives: list[Directive]) -> None:
        is_reported = formula.problem and self.displays and self.displays[-1].problem.startswith(formula.problem)
        if not any(directive.verb == "skip" for directive in directives) and not (
            is_reported and formula.line <= self.displays[-1].line <= formula.last_line
        ):
            self.displays.append(read_display(formula, str(self.folder / formula.file), directives, self.assumptions))
