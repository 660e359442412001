from collections import defaultdict, deque
from functools import reduce

import numpy as np
import pytest

from choc_sim import Rules, Strategy, View
from choc_sim._engine.engine import Engine, Player
from tests.engine.shadowing import Follower, Shadow
from tests.engine.translating import ABILITIES, OPTIONS
from tests.referee.generating import Case
from tests.referee.sentences import read
from tests.referee.table import CARD, DICE, UNBLOCKABLE

RULES = Rules.default()
STANDING = RULES.changed({"readings.standing_shield": True, "readings.card_optional": True})
DECISIONS = ("use_power", "choose_aim", "choose_card", "use_shield", "choose_victim", "use_option")
FIELDS = [
    name
    for name, member in vars(View).items()
    if isinstance(member, property) and not name.startswith("_")
]


def spy(look):
    """A bot with the default decisions, which shows each view to `look` first."""

    def decision(name):
        def decide(self, view):
            look(name, view)
            return view.default

        return decide

    return type("Spy", (Strategy,), {name: decision(name) for name in DECISIONS})()


def seated(strategy, players, rules=RULES):
    return [Player(name, strategy, "bot") for name in list(rules.characters)[:players]]


class Witness(Shadow):
    """At each decision, it holds the view that the engine gave against its own table."""

    def __init__(self, case, events, views):
        self.views = views
        super().__init__(case, events)
        for player in self.players:
            player.bot = Looking(player.bot.bot)

    def run(self, sentences, *others):
        self.sentences = sentences
        super().run(sentences, *others)

    def roll_for_a_series(self, player, rolls, wilds):
        view = self.look("choose_aim", player)
        assert (view["rolls"], view["wilds"]) == (rolls, wilds)
        assert view["extra_dice"] == (self.unused["dice"][0].way == 0)
        return super().roll_for_a_series(player, rolls, wilds)

    def look(self, decision, me):
        view, foe, players = self.views.popleft(), self.foe_of(me), self.players
        hidden = [name for other in self.opponents(me) for name in other.hand]
        expected = {
            "decision": decision,
            "seat": me.seat,
            "character": me.character,
            "characters": tuple(player.character for player in players),
            "turn": self.now.number,
            "life": me.life,
            "mana": me.mana,
            "tokens": list(me.tokens.values()),
            "pool": self.pool,
            "all_life": [player.life for player in players],
            "all_mana": [player.mana for player in players],
            "all_tokens": [list(player.tokens.values()) for player in players],
            "all_cards": [len(player.hand) for player in players],
            "in_game": [player.in_game for player in players],
            "opponent": foe.seat,
            "opponent_life": foe.life,
            "opponent_mana": foe.mana,
            "hand": self.by_card(me.hand),
            "unseen": self.by_card(self.deck + hidden),
            "discards": self.by_card(self.discards),
            "standing_shields": [len(player.standing) for player in players],
            "dice_damage": self.now.total(DICE),
            "unblockable_damage": self.now.total(UNBLOCKABLE),
            "card_damage": self.now.total(CARD),
        }
        if decision != "use_option":
            expected |= {"option": None, "option_step": None}
        if decision == "use_shield":  # The referee adds the card's damage once no shield comes.
            expected["card_damage"] = self.now.attacker.cards[self.discards[-1]].amount
        assert {name: view[name] for name in expected} == expected
        return view

    def by_card(self, names):
        return [names.count(name) for name in self.card_names]


class Looking(Follower):
    def use_power(self, game, me):
        game.look("use_power", me)
        return super().use_power(game, me)

    def choose_card(self, game, me):
        game.look("choose_card", me)
        return super().choose_card(game, me)

    def choose_shield(self, game, me):
        game.look("use_shield", me)
        return super().choose_shield(game, me)

    def choose_victim(self, game, me):
        game.look("choose_victim", me)
        return super().choose_victim(game, me)

    def use_option(self, game, me):
        view = game.look("use_option", me)
        assert at_path(game.rules, view["option"]) == game.sentences
        assert read(game.sentences)[view["option_step"] - 1].optional
        view["is_third"] = game.turns > 0 and me not in (game.now.attacker, game.now.defender)
        return super().use_option(game, me)


def at_path(rules, path):
    def part(table, key):
        return table[int(key) - 1] if key.isdecimal() else table[key]

    return reduce(part, path.split("."), rules.model_dump())


def witnessed(rules, players, games):
    """Every view of these games, each having been found true."""
    views = defaultdict(deque)

    def look(decision, view):
        fields = {name: getattr(view, name) for name in FIELDS} | {"decision": decision}
        for game in np.flatnonzero(view.asked).tolist():
            views[game].append(
                {
                    name: field[..., game].tolist() if isinstance(field, np.ndarray) else field
                    for name, field in fields.items()
                }
            )

    lineup = seated(spy(look), players, rules)
    stories = Engine(rules, seed=3).watch(lineup, range(games))
    seen = [view for game in views.values() for view in game]
    case = Case(rules, [f"{player.character}:greedy" for player in lineup])
    for game, events in enumerate(stories):
        assert not Witness(case, events, views[game]).play().views
    return seen


@pytest.mark.parametrize(
    ("rules", "players", "never_asked"),
    [
        (RULES, 4, {"use_option"}),
        (STANDING, 3, {"use_option", "use_shield"}),
        (ABILITIES, 2, set()),
    ],
)
def test_every_view_shows_the_game_as_the_referee_has_it(rules, players, never_asked):
    views = witnessed(rules, players, games=6)
    assert {view["decision"] for view in views} == set(DECISIONS) - never_asked


def test_options_are_offered_in_the_set_up_at_no_life_and_to_a_third_player():
    views = [view for view in witnessed(OPTIONS, 3, games=16) if view["option"]]
    assert {view["option"] for view in views if view["turn"] == 0} == {"game.on.setup"}
    falls = [view for view in views if view["option"] == "tokens.soul.on.fall"]
    assert all(view["life"] == 0 and view["in_game"][view["seat"]] for view in falls)
    assert {view["is_third"] for view in falls} == {False, True}
    assert {(view["option"], view["option_step"]) for view in views} == {
        ("game.on.setup", 2),
        ("tokens.soul.on.fall", 1),
        ("series.pair.does", 1),
        ("characters.ann.defence.6.does", 1),
        ("cards.gamble.does", 1),
        ("cards.wager.does", 1),
        ("cards.quake.does", 2),
        ("cards.mirror.does", 1),
    }


@pytest.mark.parametrize("rules", [RULES, OPTIONS])
def test_writing_to_the_view_or_drawing_luck_changes_no_game(rules):
    def meddle(decision, view):
        assert (view.random() != view.random()).any()
        view.rollouts([0, 1], 2)
        for name in FIELDS:
            if isinstance(field := getattr(view, name), np.ndarray):
                field[...] = 0

    meddled, plain = (
        Engine(rules, seed=1).tally(seated(strategy, 3, rules), range(50))
        for strategy in (spy(meddle), Strategy())
    )
    assert meddled.counts.tolist() == plain.counts.tolist()


def test_a_view_that_is_kept_still_knows_its_table_but_refuses_to_show_games():
    kept = []
    Engine(RULES, seed=1).tally(seated(spy(lambda _, view: kept.append(view)), 2), range(1))
    view, (first, second, *others) = kept[0], RULES.characters
    # These games take over the memory of the first.
    Engine(RULES, seed=1).tally([Player(name, Strategy(), "bot") for name in others[:2]], range(1))
    assert [character.name for character in view.characters] == [first, second]
    assert (view.character.name, set(view.rules.characters)) == (first, {first, second})
    for look in (lambda: view.life, lambda: view.hand, view.random, lambda: view.rollouts([0], 1)):
        with pytest.raises(RuntimeError, match="decision is over"):
            look()


def test_the_set_up_shows_nothing_of_the_games_that_were_played_before():
    rules = RULES.changed(
        {"game.on.setup": "may gain 1 mana", "game.on.turn_start": "gain 1 roll, gain 1 wild"}
    )
    seen = set()

    def look(decision, view):
        if decision == "use_option":
            seen.update(zip(view.rolls.tolist(), view.wilds.tolist(), strict=True))

    Engine(rules, seed=1, batch_size=32).tally(seated(spy(look), 2, rules), range(64))
    assert seen == {(rules.game.rolls, 0)}
