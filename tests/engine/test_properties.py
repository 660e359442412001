"""What holds in every game, whatever the rules."""

from collections import Counter
from itertools import chain

import numpy as np
from hypothesis import example, given

from choc_sim import Rules, Strategy
from choc_sim._base import limits
from choc_sim._engine.engine import DRAW, TIMEOUT, Engine, Player
from choc_sim._game.gameplay.clauses import Structure
from choc_sim._game.tally import REPLICATES, Tally
from tests.engine.translating import ABILITIES, players_of
from tests.referee.generating import Case, cases, examples
from tests.referee.stage import RULES, merged


@examples(2)
@given(cases())
@example(Case(ABILITIES, ["witch:random", "cutpurse:greedy"]))
def test_mana_and_cards_are_conserved_and_life_stays_in_bounds_after_every_turn(case):
    rules, players = case.rules, players_of(case.lineup)
    caps = [
        rules.character(seat.character).start_life + rules.readings.overheal for seat in players
    ]
    copies = Counter(dict(enumerate(card.count for card in rules.cards.values())))
    events = chain(*Engine(rules, seed=3).watch(players, range(4)))
    for now in [event.position for event in events if "position" in event.details]:
        assert sum(now.mana) + now.pool == rules.game.mana_pool
        assert min(*now.mana, now.pool) >= 0
        assert all(0 <= life <= cap for life, cap in zip(now.life, caps, strict=True))
        # The engine keeps no discard pile: a card that is nowhere else is in it.
        assert Counter(chain(now.deck, *now.hands, *now.standing)) <= copies
        if not rules.readings.standing_shield and not rules.has_abilities:
            full_hands = [rules.game.hand_size * (life > 0) for life in now.life]
            assert list(map(len, now.hands)) == full_hands


@examples(2)
@given(cases())
@example(Case(ABILITIES, ["gambler:random", "priest:greedy", "witch:hoarder", "warden:random"]))
def test_a_game_does_not_depend_on_its_batch(case):
    players = players_of(case.lineup)
    whole = Engine(case.rules, seed=3).tally(players, range(700), case.blank)
    engine = Engine(case.rules, seed=3, batch_size=150)
    splits = range(333, 700), range(1), range(1, 333)
    parts = Tally.stack([engine.tally(players, games, case.blank) for games in splits])
    assert np.array_equal(parts.counts.sum(axis=0), whole.counts)


@examples(2)
@given(cases())
@example(Case(ABILITIES, ["gambler:random", "priest:greedy", "witch:hoarder", "warden:random"]))
def test_every_game_ends_once_and_is_tallied_in_its_replicate(case):
    engine, players, games = Engine(case.rules, seed=3), players_of(case.lineup), range(5, 505)
    winner, turns = engine.outcomes(players, games)
    assert 1 <= turns.min() <= turns.max() <= case.rules.game.max_turns
    assert (turns[winner == TIMEOUT] == case.rules.game.max_turns).all()

    tally, replicate = engine.tally(players, games), np.array(games) % REPLICATES
    endings = {DRAW: tally.draws, TIMEOUT: tally.timeouts, **dict(enumerate(tally.wins))}
    assert np.array_equal(sum(endings.values()), tally.games)
    for ending, counts in endings.items():
        assert np.array_equal(counts, np.bincount(replicate, winner == ending))
    assert np.array_equal(tally.turns, np.bincount(replicate, turns))


def test_a_game_that_nobody_can_win_stops_at_the_longest_turn_limit():
    harmless = {"power": {"damage": 0}, "defence": [{"block": 99}] * 6}
    changes = {
        "game": {"max_turns": limits.TURNS, "hand_size": 0},
        "characters": {"ann": harmless},
    }
    engine = Engine(Rules.model_validate(merged(RULES, changes)), seed=3)
    tally = engine.tally(players_of(["ann:greedy"] * 4), range(100))
    assert tally.timeouts.sum() == tally.lengths[limits.TURNS] == 100
    assert tally.turns.sum() == 100 * limits.TURNS


def test_a_standing_shield_cannot_be_declined():
    class NeverShields(Strategy):
        def use_shield(self, view):
            return False

    engine = Engine(Rules.default().changed({"readings.standing_shield": True}), seed=3)
    tallies = [
        engine.tally([Player(name, bot, "bot") for name in ("brute", "rogue")], range(200))
        for bot in (Strategy(), NeverShields())
    ]
    assert np.array_equal(*(tally.counts for tally in tallies))


def test_code_shared_with_other_characters_serves_one_size_of_table_only():
    names = list(Rules.default().characters)
    everybody = Rules.default().changed({f"characters.{names[-1]}.on.attack": "deal 1"})
    rules, strategy = everybody.only(names[:3]), Strategy()
    players = [Player(name, strategy, "bot") for name in names[:3]]
    sharing = Engine(rules, seed=1, structure=Structure.of(everybody, 3))
    sharing.lineup(players)
    duels = (engine.tally(players[:2], range(32)) for engine in (sharing, Engine(rules, seed=1)))
    assert np.array_equal(*(each.counts for each in duels))
