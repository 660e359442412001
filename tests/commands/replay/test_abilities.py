"""What a transcript says of abilities."""

import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from hypothesis import given

import choc_sim
from choc_sim import Experiment, Rules, Strategy
from choc_sim._base.messages import speaking
from choc_sim._engine.engine import Engine, Player
from choc_sim._game.gameplay.walkthrough import SingleGame
from choc_sim._present.transcript import Narrator
from tests.base.test_messages import Cyrillic, english
from tests.referee.dice import meets
from tests.referee.generating import cases, examples

HERE = Path(__file__).parent
RULES = Rules.from_file(HERE / "abilities.toml")
GAME = 60
PLAYER = r"(?P<player>\w+(?: \(seat \d\))?)"
CHANGES = [
    (re.compile(rf"{PLAYER} gains (?P<amount>\d+) (?P<stock>\S+)$"), 1),
    (re.compile(rf"{PLAYER} loses (?P<amount>\d+) (?P<stock>\S+)( to the \w+)?$"), -1),
    (re.compile(rf"{PLAYER} pays (?P<amount>\d+) (?P<stock>mana) for "), -1),
    (re.compile(rf"{PLAYER} steals (?P<amount>\d+) (?P<stock>mana) from "), 1),
    (re.compile(rf".* steals (?P<amount>\d+) (?P<stock>mana) from {PLAYER}$"), -1),
]
SEAT = re.compile(r"Seat (\d): (\w+), .* has (\d+) life and (\d+) mana")


def played(seats, games=1, bots=None, **keys):
    experiment = Experiment(rules=RULES, games=games, tournament=[{"seats": seats}], **keys)
    return choc_sim.run(experiment, bots=bots, jobs=1)


@pytest.fixture(scope="module")
def three_players():
    return played(["hexer:random", "monk:greedy", "jester:random"], games=64, title="Zorg")


def test_a_transcript_reads_as_it_did(three_players):
    expected = (HERE / "transcript_with_abilities.txt").read_text(encoding="utf-8")
    assert f"{choc_sim.replay(three_players, game=GAME)}\n" == expected


def test_no_english_is_left_in_a_transcript(three_players):
    with speaking(Cyrillic()):
        text = str(choc_sim.replay(three_players, game=GAME))
    own = [*RULES.characters, *RULES.cards, *RULES.tokens, *RULES.series, "Zorg", "vs"]
    assert english(re.sub('".*"', "", text), own) == set()


def check_the_changes_add_up(rules, seats, seed):
    """Play at random, keep accounts from the sentences alone, and compare them with the game."""
    luck, players = Random(seed), [Player(name, Strategy(), "anyone") for name in seats]
    lineup = Engine(rules, seed).lineup(players)
    asked = [seat.habits._replace(decides=frozenset({"option"})) for seat in lineup.seats]
    game = SingleGame(rules, list(zip(seats, asked, strict=True)), seed)
    while game.pending:
        game.answer(luck.choice(game.pending.legal))
    narrator = Narrator(lineup, ["anyone"] * len(seats), game.events, luck)
    *paragraphs, _ = narrator.paragraphs()
    held = {
        name if seats.count(name) == 1 else f"{name} (seat {seat})": Counter(
            life=int(life), mana=int(mana)
        )
        for seat, name, life, mana in SEAT.findall("\n".join(paragraphs[0]))
    }
    for lines, end in zip(paragraphs, narrator.positions, strict=True):
        for line in lines:
            for sentence in re.sub('".*"', "", line).split(": ")[-1].split("; "):
                apply(sentence, held)
        assert list(held.values()) == [
            Counter(dict(zip(rules.tokens, tokens, strict=True)), life=life, mana=mana)
            for life, mana, tokens in zip(end.life, end.mana, end.tokens, strict=True)
        ]


def apply(sentence, held):
    for pattern, sign in CHANGES:
        if change := pattern.match(sentence):
            account = held[change["player"]]
            account[change["stock"]] += sign * int(change["amount"])
            assert account[change["stock"]] >= 0
    if out := re.match(rf"{PLAYER} (falls to 0 life|is eliminated)", sentence):
        assert held[out["player"]]["life"] == 0
        if out[2] == "is eliminated":
            held[out["player"]].clear()


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_the_told_changes_add_up_to_the_positions(players, seed):
    check_the_changes_add_up(RULES, ["jester", "hexer", "monk", "hexer"][:players], seed)


@examples(15)
@given(cases(abilities=True).filter(lambda case: case.rules.has_abilities))
def test_they_add_up_under_any_abilities(case):
    rules = case.rules.changed({"game.max_turns": min(case.rules.game.max_turns, 8)})
    check_the_changes_add_up(rules, [seat.split(":")[0] for seat in case.lineup], seed=1)


def test_wilds_turn_dice_of_the_last_roll_into_the_series():
    changes = {"game.on.turn_start": "gain 2 wilds", "game.max_turns": 12, "game.start_life": 99}
    text = str(choc_sim.replay(played(["hexer:greedy", "monk:greedy"], set=changes)))
    uses = re.findall(
        r"(.{9})\n  \w+ turns (?:a )?(.*) with (a|2) wilds?, and has (.*)\n(.*)", text
    )
    assert {wilds for _, _, wilds, *_ in uses} == {"a", "2"}
    for rolled, turned, wilds, dice, claim in uses:
        assert Counter(rolled.split()) - Counter(dice.split()) == Counter(turned.split())
        assert len(turned.split()) == (1 if wilds == "a" else 2)
        assert meets(list(map(int, dice.split())), claim.split()[2])


class Refusing(Strategy):
    def use_option(self, view):
        return False


def test_options_and_an_ending_in_the_set_up_are_told_but_no_failed_condition():
    setup = (
        "if seat = 3: gain 1 life; may lose 9 mana; may gain 1 hex; foe loses 3 luck; lose 99 life"
    )
    changes = {"game.on.setup": setup, "characters.monk.on.setup": "if life: gain 1 halo"}
    results = played(["monk:no", "hexer:greedy"], bots={"no": Refusing()}, set=changes)
    told = choc_sim.replay(results)
    assert (told.outcome, told.turns, told.life) == ("draw", 0, ((0, 0),))
    lines = [line.strip() for line in str(told).splitlines()]
    first = lines.index("The pool has 8 mana") + 1
    assert lines[first : first + 4] == [
        "The game's rule for monk: monk cannot pay for the option; monk declines the option; "
        "hexer has no luck to lose; monk loses 9 life; monk falls to 0 life",
        "The game's rule for hexer: hexer cannot pay for the option; hexer takes the option; "
        "hexer gains 1 hex; monk has no luck to lose; hexer loses 9 life; hexer falls to 0 life",
        "monk is eliminated",
        "hexer is eliminated",
    ]
