"""The last sentence of an answer: what to do next."""

from ..._analysis.facts import Action, Step
from ..._base.messages import any_of, say, to_say
from ..findings import listed
from .cards import mends_of
from .phrases import Phrases, marked

_PARTS = {
    "life": to_say("the starting life of {name}"),
    "power": to_say("the power of {name}"),
    "defence": to_say("the defence of {name}"),
    "series": to_say("the series of {name}"),
    "abilities": to_say("the abilities of {name}"),
}
USE_EXPERT = to_say(
    "Next, play this again with expert before you change anything: {names} plays these rules "
    "too badly to go by."
)
_STEPS: dict[Action, str] = {
    "use_expert": USE_EXPERT,
    "more_games": to_say("Next, play more games: try {number:,} for each line-up."),
    "wider_tolerance": to_say("Next, accept a wider tolerance, or settle it at a real table."),
    "more_turns": to_say("Next, raise the turn limit or the damage, so that games have a winner."),
    "unmix": to_say("Next, take out mix = true, so that each bot meets its equal."),
    "rotate": to_say(
        "Next, list characters in place of seats, to tell a character's edge from its seat's."
    ),
    "check_with_expert": to_say("Next, check that this holds under expert, the strongest bot."),
    "playtest": to_say("Next, try it at a real table: people may play otherwise."),
    "measure_causes": to_say("Next, add causes = true to the experiment, to measure why."),
    "weaken": to_say(
        "Next, weaken {part}, or let choc-sim tune find the smallest change that evens the game."
    ),
    "strengthen": to_say(
        "Next, strengthen {part}, or let choc-sim tune find the smallest change that evens the "
        "game."
    ),
    "set_life": to_say(
        "Next, try {names} with {number} starting life, which by the price of life should bring "
        "it near a fair share."
    ),
    "tune": to_say("Next, let choc-sim tune find the smallest change that evens the game."),
    "adopt": to_say("Next, settle on {variant}, and try it at a real table."),
    "confirm": to_say("Next, confirm {variant} under expert, the strongest bot, and settle on it."),
    "adopt_and_tune": to_say(
        "Next, settle on {variant}, and change the characters themselves: choc-sim tune finds the "
        "smallest change that evens them."
    ),
    "extend_sweep": to_say(
        "Next, extend the sweep beyond {variant}: the game is still getting fairer there."
    ),
    "other_remedy": to_say(
        "Next, look for another remedy: even {variant} leaves the seats outside your tolerance."
    ),
    "sweep_mana": to_say(
        'Next, sweep "game.start_mana.{number}" to find the starting mana that makes up for '
        "seat {number}."
    ),
    "settle_readings": to_say("Next, get a ruling on {variants} before you balance anything."),
    "any_reading": to_say("Next, go on to balance the game: these readings need no ruling first."),
    "measure_worth": to_say(
        "Next, run the experiment with card_worth = true, to learn which cards are dead or "
        "overpowered."
    ),
    "mend_cards": to_say("Next, try {mends}."),
    "redesign_cards": to_say(
        "Next, rethink or remove {names}: no amount or cost was shown to be a cure."
    ),
    "try_cures": to_say(
        "Next, play this again with {names} alone: cures for cards are tried only under the "
        "strongest bot."
    ),
    "keep_card_fine": to_say(
        "Next, choose {variant}, where {names} is neither dead nor overpowered."
    ),
    "sweep_life": to_say('Next, sweep "game.start_life" to make games shorter or longer.'),
    "choose_length": to_say(
        "Next, choose a length, and give it to choc-sim tune as the goal mean_turns."
    ),
    "trust_bot": to_say("Next, go by {names} wherever the bots disagree about the rules."),
    "vary_options": to_say(
        "Next, sweep the numbers behind what they give up, to make it matter more or less."
    ),
    "other_seed": to_say(
        "Next, confirm {variant} with another seed: the best of several tries looks a little "
        "better than it is."
    ),
}
_MOST_ALTERNATIVES = 3


def next_step(step: Step, words: Phrases) -> str:
    names = listed(map(marked, step.names))
    variants = [marked(words.variant(name)) for name in step.variants]
    fields = {
        "names": names,
        "variant": any_of(variants[:_MOST_ALTERNATIVES]),
        "variants": listed(variants),
        "part": step.part and say(_PARTS[step.part], name=names),
        "number": step.number,
        "mends": mends_of(step.mends, words),
    }
    return say(_STEPS[step.action], **fields)
