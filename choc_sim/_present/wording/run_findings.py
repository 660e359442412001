"""Turns a run's facts into its findings: the caveats, the answer, and then the reasons."""

from dataclasses import replace
from typing import Literal

from ..._analysis import facts
from ..._analysis.analysis import Analysis
from ..._analysis.facts import Answer, Fact, Setting
from ..._analysis.verdicts import approximations
from ..._base.messages import say
from ..findings import Finding, Kind, reservation
from . import cards, fairness, play, variants  # noqa: F401 - they add to `stated`
from .caveats import caveat
from .phrases import MARK, Phrases, Statement, stated
from .steps import next_step

_VERDICTS = "too_strong", "too_weak", "balanced", "undecided"
_ON_CARDS = "cards", "suggestion"


def findings_of(analysis: Analysis) -> tuple[Finding, list[Finding]]:
    """The answer, and all the findings with it. With no games to go on, a warning stands for it."""
    writer, answer = _Writer(analysis), analysis.answer
    if answer is None:
        found = [caveat(fact, writer.words) for fact in analysis.caveats]
        return next(each for each in found if each.kind == "partial"), found
    told, touching = writer.answer(answer)
    caveats = [
        replace(caveat(fact, writer.words), _is_in_answer=fact in touching)
        for fact in analysis.caveats
    ]
    said = (*answer.facts, *answer.covers)
    reasons = [
        replace(writer.finding(fact), _is_in_answer=fact in said)
        for fact in filter(None, (answer.agreement, *analysis.reasons))
    ]
    return told, [*caveats, told, *reasons]


class _Writer:
    def __init__(self, analysis: Analysis) -> None:
        self.words, self._scope = Phrases(analysis.plan), analysis.scope
        self._rules = {variant.name: variant.rules for variant in analysis.plan.variants}

    def answer(self, answer: Answer) -> tuple[Finding, list[facts.Approximation]]:
        """With the designer's notes on what it names. Only its first sentence says where."""
        statements = [stated(fact, self.words) for fact in answer.facts]
        texts = [self._sentence(statements[0], scope=None)]
        texts += [_sentence(each.text) for each in statements[1:]]
        texts.append(next_step(answer.step, self.words))
        subjects = tuple(dict.fromkeys(name for each in statements for name in each.subjects))
        found = _finding("answer", " ".join(texts), subjects, answer.setting)
        sentences = tuple(_finding("answer", text) for text in texts)
        notes = [note for each in statements for note in self._notes(each)]
        return replace(found, _sentences=sentences), notes

    def finding(self, fact: Fact) -> Finding:
        """In words, followed by the designer's notes on the characters or cards that it judges."""
        statement = stated(fact, self.words)
        notes = self._notes(statement) if statement.kind in (*_VERDICTS, *_ON_CARDS) else []
        texts = self._sentence(statement, self._scope), *(reservation(n).text for n in notes)
        return _finding(statement.kind, " ".join(texts), statement.subjects, statement.setting)

    def _sentence(self, statement: Statement, scope: Setting | None) -> str:
        """It starts with whatever sets its games apart from those of the scope."""
        setting, where = statement.setting, ""
        if setting and statement.names != "everything":
            where = self.words.where(
                setting,
                strategy=scope is None or setting.strategy != scope.strategy,
                table=statement.names != "strategy"
                and (scope is None or setting.tournament != scope.tournament),
                variant=scope is None and statement.names == "nothing",
            )
        if where:
            return say("{where}, {statement}.", where=where, statement=statement.text)
        return _sentence(statement.text)

    def _notes(self, statement: Statement) -> list[facts.Approximation]:
        if statement.setting is None:
            return []
        of: Literal["card", "character"] = "card" if statement.kind in _ON_CARDS else "character"
        return [
            note
            for note in approximations(self._rules[statement.setting.variant])
            if any(note.touches(of, name) for name in statement.subjects)
        ]


def _sentence(statement: str) -> str:
    """A name at the start keeps its own case, since the mark stands before it."""
    return say("{statement}.", statement=statement[:1].upper() + statement[1:])


def _finding(
    kind: Kind, text: str, subjects: tuple[str, ...] = (), setting: Setting | None = None
) -> Finding:
    pieces = tuple(text.split(MARK))
    variant, tournament, strategy = setting or (None, None, None)
    return Finding(kind, "".join(pieces), subjects, variant, tournament, strategy or None, pieces)
