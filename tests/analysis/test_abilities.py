"""Abilities and tokens as sources, and the caveats that come with a designer's own rules."""

import numpy as np
import pytest

from choc_sim import Experiment, Results
from choc_sim._analysis.verdicts import reservations
from choc_sim._game.tally import (
    CHARACTER_ABILITY,
    DAMAGE,
    FIRST_CARD,
    FIRST_TOKEN,
    GAME_ABILITY,
    REPLICATES,
    USES,
    Tally,
)
from choc_sim._play.planning import make_plan
from choc_sim._present.findings import reservation
from tests.analysis.runs import results_of, texts

GAMES = 100 * REPLICATES
TOKENS = {"tokens.ward": {}, "tokens.poison": {"on": {"turn_start": "lose 2 life"}}}
VENOM = {"characters.rogue.on.attack": "deal 1, foe gains 1 poison"}
DUEL = {"characters": ["brute", "rogue"]}


class Scripted:
    """A `Played` in which rogue wins three games in four, by its ability and its poison."""

    partial, games_played, seconds = False, GAMES, 0.5

    def __init__(self, tournament=DUEL, **experiment):
        experiment = {"add": TOKENS, "set": VENOM} | experiment
        self.plan = make_plan(Experiment(games=GAMES, tournament=tournament, **experiment))

    def tallies(self, variant, tournament, blank=None, lineups=slice(None)):
        return Tally.stack([scripted(variant.rules, each) for each in tournament.lineups[lineups]])


def scripted(rules, lineup):
    abilities = FIRST_TOKEN + len(rules.tokens) if rules.has_abilities else 0
    tally = Tally.empty(2, len(rules.cards), longest=10, abilities=abilities)
    rogue, brute = map(lineup.characters.index, ("rogue", "brute"))
    tally.games[:], tally.turns[:], tally.lengths[10] = 100, 1_000, GAMES
    tally.wins[rogue], tally.wins[brute] = 75, 25
    tally.actions[:, FIRST_CARD : tally.first_ability, USES] = GAMES
    if abilities:
        tally.actions[:, tally.first_ability + GAME_ABILITY, USES] = 5 * GAMES
        tally.actions[rogue, tally.first_ability + CHARACTER_ABILITY, DAMAGE] = 3 * GAMES
    if rules.tokens:
        tally.life_lost[brute, tally.first_ability + FIRST_TOKEN + 1] = 8 * GAMES
    return tally


def test_abilities_and_tokens_are_sources_where_they_exist():
    actions = Results(Scripted()).actions.query("kind in ('ability', 'token')")
    columns = ["character", "kind", "source", "damage_per_game", "life_lost_per_game"]
    assert actions[columns].to_numpy().tolist() == [
        ["brute", "token", "ward", 0, 0],
        ["brute", "token", "poison", 0, 8],
        ["rogue", "ability", "rogue", 3, 0],
        ["rogue", "token", "ward", 0, 0],
        ["rogue", "token", "poison", 0, 0],
    ]


def test_one_variant_with_abilities_gives_the_run_the_further_column():
    variants = {"rain": {"game.on.turn_end": "gain 1 life"}}
    results = Results(Scripted(add={}, set={}, variants=variants))
    rows = results.actions.query("kind == 'ability'")
    assert (
        rows[["variant", "source", "uses_per_game"]].to_numpy().tolist()
        == [["rain", "game", 5]] * 2
    )
    assert "life_lost_per_game" in results.actions
    assert "life_lost_per_game" not in Results(Scripted(add={}, set={})).actions


def test_the_cards_stop_where_the_abilities_begin():
    played = Scripted()
    cards = Results(played).cards
    assert cards["card"].tolist() == list(played.plan.variants[0].rules.cards)
    assert set(cards["plays_per_game"]) == {2}


def test_a_change_to_a_token_that_went_unseen_is_not_called_nothing():
    table = Results(Scripted(variants={"capped": {"tokens.poison.max": 3}})).characters
    assert (table.query("variant == 'capped'")["delta_high"] > 0).all()


def test_bots_that_misplay_are_marked_under_any_name_but_only_on_rules_with_abilities():
    keys = {
        "bots": {"miser": {"strategy": "hoarder"}},
        "tournament": DUEL | {"strategies": ["expert", "monte_carlo", "miser", "random"]},
    }
    (marked,) = (f for f in Results(Scripted(**keys)).findings if f.kind == "misplayed")
    assert marked.is_caveat
    assert marked.subjects == ("miser", "random")
    assert marked.text.endswith("go by expert.")
    assert list(Results(Scripted(**keys)).strongest_first[:2]) == ["expert", "monte_carlo"]
    assert not texts(Results(Scripted(add={}, set={}, **keys)), "misplayed")


def test_it_asks_for_the_expert_only_where_that_has_not_played():
    elsewhere = {"characters": ["healer", "rogue"], "strategies": ["expert"]}
    for tournaments in [DUEL], [DUEL, elsewhere]:
        [misplay] = reservations(
            make_plan(Experiment(add=TOKENS, set=VENOM, tournament=tournaments))
        )
        assert "confirm them with expert" in reservation(misplay).text


def test_a_note_stands_beside_the_verdicts_on_its_character_and_no_others():
    notes = {
        "characters.rogue.approximate": "no fourth roll",
        "characters.healer.approximate": "not seated",
        "tokens.poison.approximate": "never wears off",
    }
    results = Results(Scripted(set=VENOM | notes))
    assert texts(results, "approximate") == [
        'The character rogue is approximate: "no fourth roll".',
        'The token poison is approximate: "never wears off".',
    ]
    assert "no fourth roll" in texts(results, "too_strong")[0]
    assert "approximate" not in texts(results, "too_weak")[0]
    assert results.verdicts["approximate"].tolist() == ["", "no fourth roll"]


def test_a_note_on_a_card_stands_beside_the_finding_on_cards():
    keys = {"cards.jab.amount": 30, "cards.jab.approximate": "no range"}
    results = results_of(games=1_000, set=keys, tournament=DUEL)
    assert texts(results, "cards")[0].endswith('The card jab is approximate: "no range".')
    assert "approximate" not in results.verdicts


@pytest.mark.parametrize("thing", ["cards.jab", "series.full_house", "characters.brute"])
def test_a_note_alone_changes_exactly_nothing(thing):
    variants = {"noted": {f"{thing}.approximate": "roughly"}}
    table = results_of(games=50, variants=variants, tournament=DUEL).characters
    assert not np.any(table[["delta_low", "delta_high"]].to_numpy())
