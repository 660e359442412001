"""What an answer advises a designer to do next."""

import math

from .._play.bots.built_in import BEST_PLAYERS
from . import facts
from .conclusions import Conclusions
from .evidence import Evidence
from .facts import Fact, Measure, Step
from .verdicts import Contest

# A price holds for small changes only.
_MOST_CHANGE_OF_LIFE = 0.25


class NextSteps:
    def __init__(self, evidence: Evidence, conclusions: Conclusions) -> None:
        self._evidence, self._conclusions, self._plan = evidence, conclusions, evidence.plan

    def when_fair(self, contest: Contest, *variants: str) -> Step:
        if self._evidence.variant.bots[contest.strategy].strategy not in BEST_PLAYERS:
            return Step("confirm", variants=variants) if variants else Step("check_with_expert")
        return Step("adopt" if variants else "playtest", variants=variants)

    def to_decide(self, contest: Contest, verdict: facts.Undecided) -> Step:
        if verdict.too_few == "learnings":
            return Step("wider_tolerance")
        if verdict.too_few == "games":
            return self.more_games(contest)
        return Step("unmix" if contest.layout.mixed else "more_turns")

    def more_games(self, contest: Contest, doubtful: Measure | None = None) -> Step:
        """Enough for margins of half the tolerance, and at least to halve them; a round number.

        The margins are those of the verdicts, unless another figure is the `doubtful` one.
        """
        if not contest.known[self._evidence.at]:  # The run has yet to reach some line-ups.
            return Step("more_games", number=contest.layout.tournament.games)
        wanted = max(self._plan.tolerance, 0.01) / 2
        margin = (doubtful.high - doubtful.low) / 2 if doubtful else self._evidence.margin(contest)
        factor = max(4, (margin / wanted) ** 2)
        games = self._evidence.rows("matchups", contest)["games"].min() * factor
        unit = 10 ** int(math.log10(games))
        return Step("more_games", number=math.ceil(games / unit) * unit)

    def remedy(self, contest: Contest) -> Step:
        """For the character that is furthest off, from the most that was measured."""
        evidence, name = self._evidence, self._evidence.furthest_off(contest)
        edge = contest.edges.value[evidence.at, contest.names.index(name)]
        life = evidence.variant.rules.character(name).start_life
        prices = evidence.rows("prices", contest)
        of_life = prices[prices["path"] == f"characters.{name}.start_life"]
        for price in of_life.loc[of_life["in_life"].notna(), "points"]:
            if 0 < abs(change := round(-edge / price)) <= _MOST_CHANGE_OF_LIFE * life:
                return Step("set_life", (name,), number=life + change)
        for cause in self._conclusions.causes_of_furthest(contest):
            part = next(iter(cause.because))
            return Step("weaken" if cause.strong else "strengthen", (name,), part=part)
        return Step("tune" if self._plan.causes else "measure_causes")

    def help_for_seats(self, contest: Contest) -> Step:
        worst = contest.rates.value[self._evidence.at].argmin()
        return Step("sweep_mana", number=int(contest.names[worst]))

    def after_choosing(self, contest: Contest, found: facts.Choice) -> Step:
        verdict = self._evidence.verdict(contest, self._evidence.positions[found.chosen])
        if isinstance(verdict, facts.Balanced):
            return self.when_fair(contest, found.chosen)
        if isinstance(verdict, facts.Undecided):
            return self.to_decide(contest, verdict)
        if not (found.helps or self._evidence.has_enough_games(contest)):
            return self.more_games(contest)
        if found.helps and not found.is_close and self._is_at_an_end(found.chosen):
            return Step("extend_sweep", variants=(found.chosen,))
        action: facts.Action = "adopt_and_tune" if contest.of == "character" else "other_remedy"
        return Step(action, variants=(found.chosen,))

    def for_cards(self, contest: Contest, found: list[Fact]) -> Step:
        match found:
            case [*_, facts.Mends(mends=mends)]:
                return Step("mend_cards", mends=mends)
            case [facts.CardVerdicts() as verdicts, *_] if verdicts.overpowered or verdicts.dead:
                strongest = min(contest.layout.strategies, key=self._evidence.strongest_first.index)
                if contest.strategy != strongest:
                    return Step("try_cures", (contest.strategy,))
                return Step("redesign_cards", (*verdicts.overpowered, *verdicts.dead))
            case [facts.CardVerdicts() as verdicts, *_] if verdicts.undecided:
                return self.more_games(contest)
        return self.when_fair(contest)

    def _is_at_an_end(self, variant: str) -> bool:
        """Whether a sweep over one number stops at it, and could go on."""
        if len(self._plan.swept_paths) != 1:
            return False
        [path] = self._plan.swept_paths
        values = [each.swept[path] for each in self._plan.variants]
        own = values[self._evidence.positions[variant]]
        return (
            all(type(each) is int for each in values)
            and own in (min(values), max(values))
            and own > 1
        )
