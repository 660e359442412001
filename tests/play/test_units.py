"""Dealing games out, whatever the bots' speed."""

import io

import pytest

from choc_sim._play import progress
from choc_sim._play.backlog import Backlog
from choc_sim._play.dispatch import estimate_seconds
from choc_sim._play.keys import matches
from choc_sim._play.planning import make_plan
from choc_sim._play.store import Piece
from choc_sim._play.units import Pace, Stretch, Worker


def pieces_of(unit, games_a_second):
    """What a worker of that speed would play in the unit's time."""
    room, pieces = int(games_a_second * unit.seconds), []
    for match, games in unit.stretches:
        if some := games[:room]:
            pieces.append(Piece(match.key, some.start, some.stop, len(some) / games_a_second, b""))
            room -= len(some)
    return pieces


@pytest.mark.parametrize("workers", [1, 2, 16])
@pytest.mark.parametrize("games_a_second", [200, 50_000])
def test_every_game_is_dealt_once_and_the_workers_finish_together(lab, workers, games_a_second):
    listed = [match for _, match in matches(make_plan(lab.file))]
    backlog = Backlog(Stretch(match, range(2000)) for match in listed)
    played, out, now = [], [], 0.0
    while backlog.games_left:
        while len(out) < workers and (unit := backlog.take(workers, 0.5)):
            pieces = pieces_of(unit, games_a_second)
            out.append((now + sum(piece.seconds for piece in pieces), unit, pieces))
        out.sort(key=lambda finishing: finishing[0])
        now, unit, pieces = out.pop(0)
        backlog.settle(unit, pieces)
        played += [(piece.key, game) for piece in pieces for game in range(piece.first, piece.stop)]
    assert len(played) == len(set(played)) == 2000 * len(listed)
    assert now <= len(played) / games_a_second / workers + 0.5


def test_workers_take_different_characters_so_that_each_set_is_prepared_once(lab):
    lab.edit("duels.toml", '"greedy", ', "")
    backlog = Backlog(Stretch(match, range(10)) for _, match in matches(make_plan(lab.file)))
    firsts = [backlog.take(100, 0.5).stretches[0].match for _ in range(3)]
    assert len({frozenset(match.lineup.characters) for match in firsts}) == 3


@pytest.mark.parametrize(("fixed", "each"), [(1e-4, 1e-7), (0.01, 1e-3), (0.8, 1e-6), (0, 0.2)])
def test_calls_grow_until_their_fixed_cost_is_small_but_stay_short(fixed, each):
    pace = Pace()
    for _ in range(12):
        games = pace.games("rules", 0.5)
        pace.note("rules", games, fixed + games * each)
        assert fixed + games * each < 5
    assert games * each > 3 * fixed


def test_the_estimate_counts_each_distinct_game_at_the_measured_speed(lab, monkeypatch):
    def play(worker, unit):
        [(match, games)] = unit.stretches
        return [Piece(match.key, 0, len(games), len(games) * 0.01, b"")]

    monkeypatch.setattr(Worker, "play", play)
    lab.edit("duels.toml", "[sweep]", "[variants.same]\n[sweep]")
    assert estimate_seconds(make_plan(lab.file), jobs=2) == pytest.approx(3 + 144 / 2, abs=0.5)


def test_a_terminal_gets_a_bar_with_the_time_left(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", terminal)
    monkeypatch.setattr(progress._Terminal, "seconds_between", 0)
    display = progress.Progress()
    display.games = 1500
    display.update(0.25, 4000)
    display.end(finished=True)
    assert "25%, 1,500 games, about 1 h 7 min left" in terminal.getvalue()
    assert "━" in terminal.getvalue()
