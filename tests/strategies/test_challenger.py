"""The challenger, on rules that the expert's tests have compiled already."""

import numpy as np
import pytest

import choc_sim
from choc_sim import Experiment
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies._expert import replying
from choc_sim.strategies.challenger import Challenger
from choc_sim.strategies.expert import Expert
from choc_sim.strategies.greedy import Greedy
from choc_sim.strategies.monte_carlo import MonteCarlo
from tests.strategies.haste import forget, learning_hastily
from tests.strategies.test_learning import BAD_OPTION, DUEL, mirror, win_rate


class Overawed(Expert):
    """It hurts itself whenever its opponent can pay for the power."""

    def use_option(self, view):
        return view.opponent_mana >= 3 if view.option == BAD_OPTION else True


def games(players, batch_size=None):
    outcomes = Engine(DUEL, 1, batch_size).outcomes(players, range(150))
    return outcomes.winner.tolist(), outcomes.turns.tolist()


@pytest.fixture
def courses(monkeypatch):
    """Those that challengers take."""
    taken, practise = [], replying.practise

    def noting(known, lineups, course, chance):
        taken.append(course)
        return practise(known, lineups, course, chance)

    monkeypatch.setattr(replying, "practise", noting)
    return taken


def test_it_finds_a_planted_weakness_that_the_expert_passes_by():
    experiment = Experiment(
        rules=DUEL.changed({"game.start_life": 50}),
        games=2000,
        exploitability=True,
        tournament={"seats": ["ann:overawed"] * 2},
    )
    with learning_hastily(rounds=32):
        results = choc_sim.run(experiment, bots={"overawed": Overawed()}, jobs=1)
        seated = mirror(Expert(), Overawed())
        rates = [win_rate(results.rules, seated[::way], seat) for seat, way in enumerate((1, -1))]
    [(strategy, gain_low)] = results.exploitability[["strategy", "gain_low"]].to_numpy()
    assert strategy == "overawed"
    assert gain_low > np.mean(rates) - 0.5 + 0.05


@pytest.mark.usefixtures("hasty_expert")
def test_it_plays_as_the_expert_if_what_it_learnt_is_worse(monkeypatch):
    def ruining(known, *_):
        return known._replace(fine_weights=-known.fine_weights)

    monkeypatch.setattr(replying, "practise", ruining)
    rival = Overawed()
    assert games(mirror(Challenger(), rival)) == games(mirror(Expert(), rival))


@pytest.mark.usefixtures("hasty_expert")
def test_one_training_serves_every_seating_whatever_the_order_and_the_batch(courses, monkeypatch):
    monkeypatch.setattr(replying, "_beats", lambda *_: True)
    seated = mirror(Challenger(), Overawed())
    first, second = games(seated), games(seated[::-1])
    assert len(courses) == 1
    assert first != games(mirror(Expert(), Overawed()))
    forget()
    assert (games(seated[::-1], batch_size=40), games(seated)) == (second, first)


@pytest.mark.usefixtures("hasty_expert")
@pytest.mark.parametrize(("rival", "trainings"), [(Greedy, 1), (Overawed, 2)])
def test_only_the_reply_to_a_built_in_bot_is_kept_on_disk(rival, trainings, courses, monkeypatch):
    disk = {}
    monkeypatch.setattr(
        replying,
        "cached",
        lambda _, key, build: disk[key] if key in disk else disk.setdefault(key, build()),
    )
    for _ in range(2):
        games([*mirror(Challenger()), Player("ann", rival(), "rival", "the same fingerprint")])
        replying._kept.cache_clear()
    assert len(courses) == trainings


@pytest.mark.usefixtures("hasty_expert")
def test_it_takes_another_challenger_for_an_expert_even_inside_another_bot(courses):
    class Wrapping(Expert):
        def use_power(self, view):
            return Challenger().use_power(view)

    games(mirror(Challenger(), Challenger()))
    assert len(courses) == 1
    games(mirror(Challenger(), Wrapping()))
    assert len(courses) == 2


@pytest.mark.usefixtures("hasty_expert")
def test_a_slow_rival_is_met_in_fewer_games_or_not_at_all(courses, monkeypatch):
    monkeypatch.setattr(replying, "_MOST_WORK", 200_000)
    for rival in (Greedy(), MonteCarlo(16), MonteCarlo(1024)):
        Engine(DUEL, 1).outcomes(mirror(Challenger(), rival), range(1))
    usual, shortened = courses
    assert shortened.most_games < usual.most_games
