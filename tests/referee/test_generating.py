"""The generated games reach every part of the ability language."""

from collections import Counter
from itertools import product
from random import Random
from statistics import median

from hypothesis import given

from tests.referee.abilities import OPERATORS, Effect
from tests.referee.bots import seat_bots
from tests.referee.game import Game
from tests.referee.generating import COMMON_NAMES, MOMENTS, cases, examples
from tests.referee.sentences import singular
from tests.referee.table import CARD, COUNTER, DICE, LIMIT, UNBLOCKABLE

THINGS = ("life", "mana", "card", "token")
WANTED = {
    *product(("owner", "foe", "other"), ("gain", "lose"), THINGS),
    *(("owner", verb, None) for verb in ("deal", "pierce", "block", "prevent", "skip")),
    *(("owner", "steal", thing) for thing in ("mana", "token")),
    *(("owner", verb, "roll") for verb in ("gain", "lose")),
    ("owner", "gain", "wild"),
    *(("deal", sort) for sort in (DICE, CARD, UNBLOCKABLE, COUNTER)),
    *product(MOMENTS, ("game", "character", "token")),
    *(("does", kind) for kind in ("series", "card", "power", "defence")),
    *(("name", singular(name)) for name in [*COMMON_NAMES.split(), *THINGS]),
    *(("name", f"foe.{thing}") for thing in THINGS),
    *(("operator", sign) for sign in [*OPERATORS, "d6"]),
    *(("may", accepted) for accepted in (True, False)),
    *("limit", "needs", "special", "cost"),
}


class WatchedEffect(Effect):
    def see(self, *event):
        tokens = self.owner.tokens
        plain = dict.fromkeys(tokens, "token") | {f"foe.{t}": "foe.token" for t in tokens}
        self.game.seen.add(tuple(plain.get(part, part) for part in event))

    def act(self, who, verb, amount, thing):
        if (amount or verb == "skip") and self.meant_by(who):
            self.see(who, verb, thing)
            if verb == "deal":
                self.see(verb, self.sort)
        super().act(who, verb, amount, thing)

    def value(self, formula):
        value = super().value(formula)
        if isinstance(formula, tuple):
            self.see("operator", formula[0])
        elif isinstance(formula, str) and value:
            self.see("name", formula)
        if abs(value) == LIMIT:
            self.game.seen.add("limit")
        return value

    def accepted(self, actions):
        accepted = super().accepted(actions)
        self.see("may", accepted)
        return accepted


class WatchedGame(Game):
    def __init__(self, seen, *arguments):
        self.seen = seen
        super().__init__(*arguments)

    def moment(self, moment, player):
        self.latest_moment = moment
        super().moment(moment, player)

    def run(self, sentences, owner, source, sort=DICE):
        if sentences:
            kind, name = source
            carrier = {"ability": name, "token": kind}.get(kind)
            self.seen.add((self.latest_moment, carrier) if carrier else ("does", kind))
            WatchedEffect(self, owner, source, sort).run(sentences)

    def roll_for_a_series(self, player, rolls, wilds):
        name = super().roll_for_a_series(player, rolls, wilds)
        if name and player.character.series[name].needs:
            self.seen.add("needs")
        return name

    def resolve_card(self, attacker, defender, name):
        card = attacker.cards[name]
        self.seen |= {card.kind, "cost" if card.cost else None}
        super().resolve_card(attacker, defender, name)


def test_several_of_the_games_exercise_each_part_and_most_last_some_turns():
    rule_sets, lengths = Counter(), []

    @examples(60)
    @given(cases(abilities=True))
    def play(case):
        seen, seats, luck = set(), seat_bots(case.rules, case.lineup), Random(0)
        for _ in range(6):
            game = WatchedGame(seen, case.rules, seats, luck).play()
            lengths.append(game.turns)
            assert game.pool + sum(each.mana for each in game.players) == case.rules.game.mana_pool
        rule_sets.update(seen)

    play()
    assert {part for part in WANTED if rule_sets[part] < 2} == set()
    assert median(lengths) >= 6
