"""When the expert of earlier rules can play new ones. `strategies/_stand_in.py` is that bot."""

from ..._game.rules import Rules
from ..._play.bots.bot import Bot
from ..._play.bots.built_in import BUILT_IN
from .league import League


def can_stand_in(known: Rules, rules: Rules) -> bool:
    """Whether every answer for the known rules is a legal one under these."""
    return (
        (list(known.cards), list(known.tokens)) == (list(rules.cards), list(rules.tokens))
        and (known.readings, known.game.hand_size) == (rules.readings, rules.game.hand_size)
        and all(
            name in known.characters
            and list(known.character(name).series) == list(rules.character(name).series)
            for name in rules.characters
        )
    )


def stand_in(learnt: League) -> Bot:
    given = {"known": learnt.rules, "origin": learnt.origin}
    return Bot(
        strategy="expert",
        parameters={name: rules.model_dump_json() for name, rules in given.items()},
        fingerprint=" ".join(rules.fingerprint for rules in given.values()),
        module=f"{BUILT_IN}._stand_in",
        class_name="StandIn",
    )
