"""Dealing games out, whatever the bots' speed."""

import io

import pytest

import choc_sim
from choc_sim import Experiment
from choc_sim._play import progress
from choc_sim._play.backlog import Backlog
from choc_sim._play.keys import keyed_matchups
from choc_sim._play.packing import PackedTally
from choc_sim._play.planning import make_plan
from choc_sim._play.units import Assignment, Pace, Worker
from choc_sim._play.workers import Pool, unit_seconds
from choc_sim.strategies import greedy


def tallies_of(unit, games_a_second):
    """What a worker of that speed would play in the unit's time."""
    room, tallies = int(games_a_second * unit.seconds), []
    for matchup, games in unit.assignments:
        if some := games[:room]:
            tallies.append(
                PackedTally(
                    matchup.key, some.start, some.stop, len(some) / games_a_second, None, b""
                )
            )
            room -= len(some)
    return tallies


@pytest.mark.parametrize("workers", [1, 2, 16])
@pytest.mark.parametrize("games_a_second", [200, 50_000])
def test_every_game_is_dealt_once_and_the_workers_finish_together(lab, workers, games_a_second):
    listed = [matchup for _, matchup in keyed_matchups(make_plan(lab.file))]
    backlog = Backlog(Assignment(matchup, range(2000)) for matchup in listed)
    played, out, now = [], [], 0.0
    while backlog.games_left:
        while len(out) < workers and (unit := backlog.take(workers, 0.5)):
            tallies = tallies_of(unit, games_a_second)
            out.append((now + sum(tally.seconds for tally in tallies), unit, tallies))
        out.sort(key=lambda finishing: finishing[0])
        now, unit, tallies = out.pop(0)
        backlog.settle(unit, tallies)
        played += [
            (tally.key, game) for tally in tallies for game in range(tally.first, tally.stop)
        ]
    assert len(played) == len(set(played)) == 2000 * len(listed)
    assert now <= len(played) / games_a_second / workers + 0.5


@pytest.mark.parametrize("workers", [1, 4])
def test_workers_that_compile_first_do_not_inflate_the_time_left(lab, workers):
    lab.edit("duels.toml", ', "saver.py"', "")
    backlog = Backlog(
        Assignment(each, range(10**6)) for _, each in keyed_matchups(make_plan(lab.file))
    )
    for unit in [backlog.take(workers, 0.5) for _ in range(workers)]:
        backlog.settle(unit, [tally._replace(seconds=5) for tally in tallies_of(unit, 2)])
        assert backlog.seconds_left == 0
    for _ in range(3):
        unit = backlog.take(workers, 0.5)
        backlog.settle(unit, tallies_of(unit, 10**5))
    assert backlog.seconds_left == pytest.approx(backlog.games_left / 10**5)


def test_a_quick_bot_that_was_slow_to_load_does_not_fill_the_bar(lab):
    def is_quick(matchup):
        return "greedy" in matchup.lineup.strategies

    backlog = Backlog(
        Assignment(each, range(1000)) for _, each in keyed_matchups(make_plan(lab.file))
    )
    speeds = iter([2, 2])
    while backlog.games_left > 10_000:
        unit = backlog.take(1, 0.5)
        speed = next(speeds, 10**7) if is_quick(unit.assignments[0].matchup) else 200
        backlog.settle(unit, tallies_of(unit, speed))
    assert backlog.fraction_done < 0.6


@pytest.mark.parametrize(("games", "asked"), [(10, False), (10**7, True)])
def test_a_pool_is_started_before_any_game_only_if_the_work_is_plainly_large(
    lab, monkeypatch, games, asked
):
    class FirstError(Exception):
        pass

    def stop(what):
        raise FirstError(what)

    monkeypatch.setattr(Pool, "if_possible", lambda jobs: stop("pool"))
    monkeypatch.setattr(Worker, "play", lambda worker, unit: stop("game"))
    with pytest.raises(FirstError, match="pool" if asked else "game"):
        choc_sim.run(lab.file, games=games)


def test_workers_take_different_characters_so_that_each_set_is_prepared_once(lab):
    lab.edit("duels.toml", '"greedy", ', "")
    backlog = Backlog(
        Assignment(matchup, range(10)) for _, matchup in keyed_matchups(make_plan(lab.file))
    )
    firsts = [backlog.take(100, 0.5).assignments[0].matchup for _ in range(3)]
    assert len({frozenset(matchup.lineup.characters) for matchup in firsts}) == 3


@pytest.mark.parametrize(("fixed", "each"), [(1e-4, 1e-7), (0.01, 1e-3), (0.8, 1e-6), (0, 0.2)])
def test_calls_grow_until_their_fixed_cost_is_small_but_stay_short(fixed, each):
    pace = Pace()
    pace.note("rules", pace.games("rules", 0.5), 5)  # It compiled.
    for _ in range(12):
        games = pace.games("rules", 0.5)
        pace.note("rules", games, fixed + games * each)
        assert fixed + games * each < 5
    assert games * each > 3 * fixed


@pytest.mark.parametrize(("workers", "seconds"), [(1, 0.5), (10, 0.5), (80, 4), (1000, 4)])
def test_many_workers_get_longer_units(workers, seconds):
    assert unit_seconds(workers) == seconds


@pytest.mark.parametrize("is_classic_windows", [False, True])
def test_a_terminal_gets_the_time_left_and_a_bar_if_it_can_draw(monkeypatch, is_classic_windows):
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: is_classic_windows)
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", terminal)
    display = progress.Progress()
    display._display.seconds_between = 0
    display.games = 1500
    display.update(0.25, 4000)
    display.end(finished=True)
    assert "25%, 1,500 games, about 1 h 7 min left" in terminal.getvalue()
    assert ("━" in terminal.getvalue()) == ("\x1b" in terminal.getvalue()) != is_classic_windows


def crowds(**keys):
    """Four sets of characters in six orders each, under two variants of which one reaches three."""
    tournament = {"players": 3, "characters": ["brute", "rogue", "healer", "mystic"]}
    variants = {"tough": {"characters.brute.start_life": 60}}
    return Experiment(games=10, tournament=tournament | keys, variants=variants)


def test_progress_says_who_is_learning_until_it_has_learnt(monkeypatch):
    shown = []
    monkeypatch.setattr(progress.Progress, "wait", lambda _, text, done=0: shown.append(text))
    monkeypatch.setattr(greedy, "learning_seconds", lambda rules, players, origin: 1, raising=False)
    monkeypatch.setattr("choc_sim._play.backlog._MOST_ASSIGNMENTS", 1)
    choc_sim.run(crowds(strategies=["greedy"]), jobs=1)
    learning = [text for text in shown if "learning" in text]
    assert len(learning) == 7
    assert learning[0] == "The greedy is learning: 7 sets of characters to go"


def test_calls_grow_on_a_machine_so_busy_that_a_few_games_fill_the_time():
    pace = Pace()
    pace.note("rules", 1, 5)
    for _ in range(14):
        games = pace.games("rules", 0.5)
        pace.note("rules", games, 0.1 if games == 1 else 0.6)
    assert games > 1_000
