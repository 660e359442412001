"""The findings that bear on how all the others should be read."""

from ..._analysis import facts
from ..._base.messages import say, say_count
from ..findings import Finding, reservation
from .phrases import Phrases, points


def caveat(fact: facts.Caveat, words: Phrases) -> Finding:
    match fact:
        case facts.Assumed():
            text = say(
                "These rules use assumed values, so the results describe a stand-in for the "
                "printed game."
            )
            return Finding("assumed", text)
        case facts.Unfinished():
            text = say_count(
                "This run is partial, with {count:,} game played. Pooled figures are given only "
                "where every line-up has games. Run it again to finish.",
                "This run is partial, with {count:,} games played. Pooled figures are given only "
                "where every line-up has games. Run it again to finish.",
                fact.games_played,
            )
            return Finding("partial", text)
        case facts.Timeouts():
            text = say(
                "{where}, {share:.1%} of games time out. Nobody wins those: raise game.max_turns, "
                "or look for healing that outruns damage.",
                where=words.where(fact.setting),
                share=fact.share,
            )
            return Finding("timeouts", text, (), *fact.setting)
        case facts.Learning():
            text = say(
                "The expert's learning could move a win rate by up to {margin} more than its "
                "interval shows. Verdicts and differences allow for that.",
                margin=points(fact.margin),
            )
            if fact.lacks_practice:
                text += " " + say("More practice can move it further: confirm with veteran.")
            return Finding("learning", text)
    return reservation(fact)
