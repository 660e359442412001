"""The answer to the question that an experiment asks: two facts, a next step and a figure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from .._play.experiment_file import Focus
from . import facts
from .cards import FINE
from .changes import HARMLESS, MATTERS, Moves, agreement_on, choice
from .conclusions import Conclusions, usual_turns
from .evidence import Evidence, furthest_first
from .facts import Answer, Fact, Figure, Measure, Row, Step
from .figures import MOST_ROWS, Figures, with_ends
from .focus import inferred_focus, varied_in
from .next_steps import NextSteps
from .skill import POOR_PLAYERS, SOUND_PLAYERS
from .verdicts import TOO_STRONG, TOO_WEAK, UNDECIDED, Contest

_RATE = "win_rate", "ci_low", "ci_high"
_LIFT = "opening_lift", "opening_lift_low", "opening_lift_high"
_WORTH = "worth_per_copy", "worth_per_copy_low", "worth_per_copy_high"
# Steps that change no rule, which any strategy's games may call for.
_NO_ADVICE = "more_turns", "unmix", "rotate"


def answer_of(evidence: Evidence, conclusions: Conclusions) -> Answer | None:
    """On the focus if the games allow it, or else on what they do. None before any is played."""
    return _Answering(evidence, conclusions).answer()


class _Answering:
    def __init__(self, evidence: Evidence, conclusions: Conclusions) -> None:
        self._evidence, self._conclusions, self._plan = evidence, conclusions, evidence.plan
        self._varied = varied_in(self._plan)
        self._figures, self._steps = Figures(evidence), NextSteps(evidence, conclusions)

    def answer(self) -> Answer | None:
        leader = self._evidence.leader
        if leader is None:
            return None
        ways: dict[Focus, Callable[[Contest], Answer | None]] = {
            "characters": self._characters,
            "skill": self._skill,
            "seats": self._seats,
            "cards": self._cards,
            "length": self._length,
        }
        focus = self._plan.focus or inferred_focus(
            self._plan, self._varied, list(self._evidence.details)
        )
        tried = [way for name, way in ways.items() if name == focus]
        tried += [self._characters, self._skill, self._seats]
        answer = next(filter(None, (way(leader) for way in tried)), None) or self._seating(leader)
        if answer.focus in ("length", "skill") and leader.even:
            agreement = self._evidence.agreement_in(leader, "character", self._evidence.opinion)
            return replace(answer, agreement=agreement)
        if answer.setting.strategy in self._evidence.weak and answer.step.action not in _NO_ADVICE:
            step = Step("use_expert", (answer.setting.strategy,))
            return replace(answer, step=step, figure=replace(answer.figure, chosen=""))
        return answer

    # Characters

    def _characters(self, leader: Contest) -> Answer | None:
        if not leader.even:
            return None
        if self._varied.tables == {"readings"} and (answer := self._readings(leader)):
            return answer
        if found := choice(self._evidence, leader):
            return self._fairest_for_characters(leader, found)
        return self._table_sizes(leader) or self._balance(leader)

    def _balance(self, leader: Contest) -> Answer:
        evidence, conclusions = self._evidence, self._conclusions
        verdict = evidence.verdict(leader, evidence.at)
        more: list[Fact] = [f for f in conclusions.exploitability() if f.setting == verdict.setting]
        if isinstance(verdict, facts.Unfair):
            causes = conclusions.causes_of_furthest(leader)
            champions = (f for f in conclusions.picks(leader) if isinstance(f, facts.Champion))
            more, step = [*causes, *more, *champions], self._steps.remedy(leader)
        elif isinstance(verdict, facts.Undecided):
            step = self._steps.to_decide(leader, verdict)
        else:
            seats = evidence.beside(leader, "seat")
            on_seats = conclusions.seat_verdict(seats)
            step = self._steps.when_fair(leader)
            if seats.even and isinstance(on_seats, facts.Unfair):
                more, step = [on_seats], self._steps.help_for_seats(seats)
            elif seats.even and isinstance(on_seats, facts.Balanced):
                more.append(on_seats)
        return Answer(
            "characters",
            verdict.setting,
            (verdict, *more[:1]),
            step,
            self._figures.standings(leader),
            evidence.agreement_in(leader, "character", evidence.opinion),
            covers=tuple(conclusions.character_verdicts(leader)),
        )

    def _table_sizes(self, leader: Contest) -> Answer | None:
        """Where one strategy leads at several."""
        evidence = self._evidence
        contests = sorted(evidence.by_table_size(leader.of), key=lambda each: each.players)
        if len(contests) == 1 or any(each.strategy != leader.strategy for each in contests):
            return None
        groups = [contests]
        seats = [evidence.beside(each, "seat") for each in contests]
        if leader.of == "character" and all(each.even for each in seats):
            groups.append(seats)
        verdicts = [
            (each, evidence.verdict(each, evidence.at)) for group in groups for each in group
        ]
        unfair = [each for each, verdict in verdicts if isinstance(verdict, facts.Unfair)]
        unsure = [
            self._steps.to_decide(each, v) for each, v in verdicts if isinstance(v, facts.Undecided)
        ]
        if not unfair:
            step = unsure[0] if unsure else self._steps.when_fair(leader)
        elif unfair[0].of == "character":
            step = self._steps.remedy(unfair[0])
        else:
            step = self._steps.help_for_seats(unfair[0])
        return Answer(
            "characters" if leader.of == "character" else "seats",
            evidence.setting(leader),
            tuple(map(self._by_size, groups)),
            step,
            Figure("edges", tuple(self._figures.widest_edge(each) for each, _ in verdicts)),
            evidence.agreement_in(leader, leader.of, evidence.opinion),
            covers=tuple(self._conclusions.seats()) if groups[-1][0].of == "seat" else (),
        )

    def _by_size(self, contests: Sequence[Contest]) -> facts.TableSizes:
        evidence, furthest = self._evidence, []
        for each in contests:
            at, rates = furthest_first(each, evidence.at)[0], each.rates.value[evidence.at]
            furthest.append(facts.Furthest(each.players, each.names[at], rates[at], rates.mean()))
        verdicts = {each.players: evidence.verdict(each, evidence.at) for each in contests}
        balanced, unfair = (
            tuple(players for players, verdict in verdicts.items() if isinstance(verdict, kind))
            for kind in (facts.Balanced, facts.Unfair)
        )
        first = contests[0]
        return facts.TableSizes(
            evidence.setting(first), first.of, tuple(furthest), balanced, unfair
        )

    # Variants

    def _fairest_for_characters(self, leader: Contest, found: facts.Choice) -> Answer:
        evidence = self._evidence
        chosen = evidence.positions[found.chosen]
        verdict, known = evidence.verdict(leader, chosen), np.flatnonzero(leader.known)
        verdicts = evidence.judges["character"].verdicts(leader)[known]
        is_hopeless = ((verdicts == TOO_STRONG) | (verdicts == TOO_WEAK)).any(axis=1).all()
        covers = self._conclusions.character_verdicts(leader) if chosen == evidence.at else ()
        return Answer(
            "characters",
            verdict.setting,
            (found, facts.Enough(verdict.setting, verdict, len(known) if is_hopeless else 0)),
            self._steps.after_choosing(leader, found),
            self._figures.gaps(leader, found),
            agreement_on(evidence, leader, chosen),
            covers=tuple(covers),
        )

    def _readings(self, leader: Contest) -> Answer | None:
        """A reading is not the designer's to choose, so the question is which ones matter."""
        evidence, setting = self._evidence, self._evidence.setting(leader)
        moves = Moves(evidence, leader)
        if not (judged := list(moves.judged())):
            return None
        matter, harmless, unsure = (
            tuple(move.setting.variant for move, _, verdict in judged if verdict == each)
            for each in (MATTERS, HARMLESS, UNDECIDED)
        )
        large = tuple(move for move, _, verdict in judged if verdict == MATTERS)
        found: list[Fact] = [facts.Readings(setting, large, len(judged))]
        if unsure or (matter and harmless):
            found.append(facts.OtherReadings(setting, harmless, unsure))
        step = self._steps.more_games(leader) if unsure else Step("any_reading")
        rows = [
            Row(measure, verdict, move.character, variant=move.setting.variant)
            for move, measure, verdict in judged[:MOST_ROWS]
        ]
        return Answer(
            "characters",
            setting,
            tuple(found),
            Step("settle_readings", variants=matter) if matter else step,
            Figure("moves", tuple(rows), left_out=len(judged) - len(rows)),
            evidence.agreement_in(leader, "reading", lambda each: Moves(evidence, each).opinion()),
            covers=(*moves.largest(), *filter(None, [choice(evidence, leader)])),
        )

    # Seats

    def _seats(self, _: Contest) -> Answer | None:
        evidence = self._evidence
        leader = next(iter(evidence.judged("seat")), None)
        if leader is None:
            return None
        verdict, found = self._conclusions.seat_verdict(leader), choice(evidence, leader)
        if found:
            return Answer(
                "seats",
                evidence.setting(leader, evidence.positions[found.chosen]),
                (verdict, replace(found, repeats_reference=False)),
                self._steps.after_choosing(leader, found),
                self._figures.first_seat(leader, found) or self._figures.gaps(leader, found),
                agreement_on(evidence, leader, evidence.positions[found.chosen]),
                covers=(found,),
            )
        if answer := self._table_sizes(leader):
            return answer
        if isinstance(verdict, facts.Undecided):
            step = self._steps.to_decide(leader, verdict)
        else:
            is_fair = isinstance(verdict, facts.Balanced)
            step = self._steps.when_fair(leader) if is_fair else self._steps.help_for_seats(leader)
        agreement = evidence.agreement_in(leader, "seat", evidence.opinion)
        return Answer(
            "seats", verdict.setting, (verdict,), step, self._figures.standings(leader), agreement
        )

    def _seating(self, leader: Contest) -> Answer:
        """All that one exact line-up shows."""
        evidence, setting = self._evidence, self._evidence.setting(leader)
        table = evidence.tables["matchups"]
        table = table[table["tournament"] == setting.tournament]
        table = table[table["lineup"] == leader.layout.lineup_names[0]]
        own = table[table["variant"] == setting.variant]
        seats = zip(own["character"], own["strategy"], own["win_rate"], strict=True)
        found: list[Fact] = [facts.Seating(setting, tuple(seats))]
        rows = map(Row, _measures(own, *_RATE), [""] * len(own), own["character"], own["seat"])
        figure = Figure("seating", tuple(rows), own["win_rate"].mean())
        by_variant = _by_variant(table[table["seat"] == 1], *_RATE)
        if swing := self._figures.swing(leader, "seat", by_variant, line=figure.line):
            found, figure = [*found, swing[0]], swing[1]
        covers = self._conclusions.meetings()
        return Answer("seats", setting, tuple(found), Step("rotate"), figure, covers=tuple(covers))

    # Cards

    def _cards(self, leader: Contest) -> Answer | None:
        evidence, conclusions = self._evidence, self._conclusions
        if len(self._varied.cards) == 1:
            if answer := self._one_card(leader):
                return answer
            # A card that is taken out has no worth to compare, but the game without it has a gap.
            if not self._plan.focus and leader.even and (fairest := choice(evidence, leader)):
                return self._fairest_for_characters(leader, fairest)
        found, judged = list(conclusions.cards(leader)), conclusions.judged_cards(leader)
        setting = evidence.setting(leader)
        if judged.empty:
            table = evidence.rows("cards", leader).dropna(subset="opening_lift")
            if table.empty:
                return None
            rows = map(Row, _measures(table, *_LIFT), [""] * len(table), table["card"])
            found = found or [facts.CardEffects(setting, {}, against_blank=False)]
            figure = with_ends(Figure("lifts", tuple(rows)))
            return Answer("cards", setting, tuple(found), Step("measure_worth"), figure)
        rows = map(Row, _measures(judged, *_WORTH), judged["verdict"], judged["card"])
        return Answer(
            "cards",
            setting,
            tuple(fact for fact in found if not isinstance(fact, facts.Mends)),
            self._steps.for_cards(leader, found),
            with_ends(Figure("worths", tuple(rows))),
            evidence.agreement_in(leader, "card", conclusions.opinion_on_cards),
            covers=tuple(found),
        )

    def _one_card(self, leader: Contest) -> Answer | None:
        """The only card that the variants change, in each of them."""
        [card], evidence = self._varied.cards, self._evidence
        table = evidence.rows("cards", leader, every_variant=True)
        table = table[table["card"] == card]
        if self._plan.card_worth and not self._plan.has_old_blanks:
            judged = zip(_by_variant(table, *_WORTH), table["verdict"], strict=True)
            rows = [row._replace(verdict=verdict) for row, verdict in judged]
            swing = self._figures.swing(leader, "worth", rows, card)
            fine = tuple(row.variant for row in rows if row.verdict == FINE)
            step = (
                Step("keep_card_fine", (card,), fine) if fine else Step("redesign_cards", (card,))
            )
            if not fine and any(row.verdict == UNDECIDED for row in rows):
                step = self._steps.more_games(leader)
        else:
            swing = self._figures.swing(leader, "lift", _by_variant(table, *_LIFT), card)
            step = Step("measure_worth")
        return swing and self._with_fairest("cards", leader, swing, step)

    def _with_fairest(
        self, focus: Focus, leader: Contest, swing: tuple[facts.Swing, Figure], step: Step
    ) -> Answer:
        """Whatever a sweep is for, a designer must know what it does to the characters."""
        found = choice(self._evidence, leader) if leader.even else None
        said = (swing[0], found) if found else swing[:1]
        return Answer(focus, swing[0].setting, said, step, swing[1])

    # Length

    def _length(self, leader: Contest) -> Answer:
        evidence = self._evidence
        summary = evidence.rows("summary", leader, every_variant=True)
        means = dict(zip(summary["variant"], summary["mean_turns"], strict=True))
        lengths = evidence.rows("lengths", leader, every_variant=True)
        rows = [
            Row(Measure(means[name], *usual_turns(each)), variant=str(name))
            for name, each in lengths.groupby("variant", sort=False)
        ]
        if swing := self._figures.swing(leader, "turns", rows):
            return self._with_fairest("length", leader, swing, Step("choose_length"))
        found = tuple(self._conclusions.pace(leader))
        figure = Figure("turns", tuple(rows))
        return Answer("length", evidence.setting(leader), found, Step("sweep_life"), figure)

    # Skill

    def _skill(self, _: Contest) -> Answer | None:
        evidence, conclusions = self._evidence, self._conclusions
        if not (bouts := conclusions.best_bouts()):
            return None
        if answer := self._skill_by_variant(bouts[0]):
            return answer
        best, even = bouts[0].strategy, 1 / bouts[0].players
        setting = facts.Setting(evidence.variant.name, bouts[0].tournament, best)
        beaten, everyone = {best}, {bout.strategy for bout in evidence.bouts}
        while more := {b.rival for b in evidence.bouts if b.wins and b.strategy in beaten} - beaten:
            beaten |= more
        below = self._below(bouts)
        shown = [*bouts, *(b for f in below if isinstance(f, facts.Ladder) for b in f.bouts)]
        rows = [Row(bout.rival_rate, name=bout.rival, rival=bout.strategy) for bout in shown]
        has_handicaps = any(isinstance(fact, facts.Handicaps) for fact in below)
        step = Step("vary_options") if has_handicaps else Step("trust_bot", (best,))
        if not all(bout.wins for bout in bouts):
            close = next(bout for bout in bouts if not bout.wins)
            step = self._steps.more_games(self._contest(close), close.rate)
        elif best in evidence.weak:
            step = Step("use_expert", (best,))
        return Answer(
            "skill",
            setting,
            (facts.BestBot(setting, tuple(bouts), beaten == everyone), *below),
            step,
            with_ends(Figure("rivals", tuple(rows), even)),
            covers=tuple(self._beside_the_point(best)),
        )

    def _beside_the_point(self, best: str) -> Iterator[Fact]:
        """The meetings that the answer gives, and verdicts that mostly measure a gap in skill."""
        evidence, conclusions = self._evidence, self._conclusions
        yield from (m for m in conclusions.meetings() if best in m.rates and len(m.rates) == 2)
        for leader in evidence.judged("character"):
            for contest in evidence.peers(leader):
                if contest.layout.mixed and contest.strategy == leader.strategy:
                    yield from conclusions.character_verdicts(contest)
        yield from (conclusions.seat_verdict(c) for c in evidence.judged("seat") if c.layout.mixed)

    def _below(self, bouts: Sequence[facts.Bout]) -> list[Fact]:
        """What is most worth adding about the strategies that are not the best."""
        evidence, met = self._evidence, {bouts[0].strategy, *(bout.rival for bout in bouts)}
        unmet: dict[str, facts.Bout] = {}
        for bout in sorted(evidence.bouts, key=lambda bout: bout.rate.value):
            if bout.wins and bout.rival not in met:
                unmet.setdefault(bout.rival, bout)
        if unmet:
            rank = evidence.strongest_first.index
            return [facts.Ladder(tuple(sorted(unmet.values(), key=lambda b: rank(b.rival))))]
        built_in = {
            name
            for name in met
            if evidence.variant.bots[name].strategy in SOUND_PLAYERS | POOR_PLAYERS
        }
        if built_in == {bouts[0].strategy}:
            *others, last = bouts
            if not others or not all(bout.wins for bout in bouts):
                return []
            is_worst = all(last.rival_rate.high < bout.rival_rate.low for bout in others)
            return [facts.Handicaps(last.rival if is_worst else None)]
        return list(self._conclusions.luck_against_skill())

    def _skill_by_variant(self, bout: facts.Bout) -> Answer | None:
        """Of the bot that the variants change, or else of the strongest."""
        varied = (each for each in self._evidence.bouts if each.strategy in self._varied.bots)
        bout = next(varied, bout)
        contest = self._contest(bout)
        rows = _by_variant(self._evidence.rows("strategies", contest, every_variant=True), *_RATE)
        swing = self._figures.swing(contest, "wins", rows, bout.strategy, 1 / bout.players)
        if not swing:
            return None
        step = Step("other_seed", variants=(swing[0].highest[0],))
        return Answer("skill", swing[0].setting, swing[:1], step, swing[1])

    def _contest(self, bout: facts.Bout) -> Contest:
        return next(
            contest
            for contest in self._evidence.judges["character"].contests
            if (contest.layout.tournament.name, contest.strategy)
            == (bout.tournament, bout.strategy)
        )


def _measures(table: pd.DataFrame, *columns: str) -> list[Measure]:
    return [Measure(*row) for row in table[list(columns)].to_numpy().tolist()]


def _by_variant(table: pd.DataFrame, *columns: str) -> list[Row]:
    named = zip(_measures(table, *columns), table["variant"], strict=True)
    return [Row(measure, variant=name) for measure, name in named]
