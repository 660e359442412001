"""How many workers one client can feed, with a real scheduler and two workers on loopback."""

import logging
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest import mock

from distributed import Client, SubprocessCluster

from choc_sim import Experiment
from choc_sim._play import runner
from choc_sim._play.planning import make_plan
from choc_sim._play.workers import unit_seconds

from .rows import Row

_DUELS = [{"strategies": ["greedy"]}]
_SWEEP = {"game.start_life": {"min": 41, "max": 60}, "game.mana_pool": {"min": 21, "max": 60}}
_KINDS = {
    "long line-ups": Experiment(games=4_000_000, tournament=_DUELS),
    "1,000 games a line-up": Experiment(games=1_000, sweep=_SWEEP, tournament=_DUELS),
}
_WORKERS, _REPEATS = 80, 3


def measure() -> list[Row]:
    private = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        SubprocessCluster(
            host="127.0.0.1",
            n_workers=2,
            threads_per_worker=1,
            scheduler_kwargs=private,
            worker_kwargs=private | {"host": "127.0.0.1"},
            silence_logs=logging.ERROR,
        ) as cluster,
        Client(cluster, set_as_default=False) as observer,
    ):
        rows = []
        for kind, experiment in _KINDS.items():
            # The first trial loads the workers' code.
            _, *trials = (_fed(experiment, observer) for _ in range(1 + _REPEATS))
            while_playing, in_all, lineups = zip(*trials, strict=True)
            rows += [
                Row(f"workers kept busy, {kind}", while_playing, at_least=_WORKERS),
                Row("the same, counting the client's work before and after play", in_all),
            ]
    return [*rows, Row("line-ups of the sweep for a second of the client's CPU", lineups)]


def _fed(experiment: Experiment, observer: Client) -> tuple[float, float, float]:
    """The workers' CPU seconds for each of the client's, the store included.

    First during play, then in all. The third figure is line-ups a second, during play.

    Units are as long as they would be for `_WORKERS` workers.
    """
    plan, dispatch, dispatching = make_plan(experiment), runner._Dispatcher.play, []
    lineups = len(plan.variants) * len(plan.tournaments[0].lineups)
    address = observer.scheduler.address
    worked = -sum(observer.run(time.process_time).values())

    def timed_dispatch(*arguments: Any, **named: Any) -> None:
        started = time.process_time()
        dispatch(*arguments, **named)
        dispatching.append(time.process_time() - started)

    with (
        mock.patch.object(runner, "unit_seconds", return_value=unit_seconds(_WORKERS)),
        mock.patch.object(runner._Dispatcher, "play", timed_dispatch),
        tempfile.TemporaryDirectory() as out,
        runner.Runner(Path(out), cluster=address, quiet=True) as client,
    ):
        started = time.process_time()
        client.play(plan)
        in_all = time.process_time() - started
    worked += sum(observer.run(time.process_time).values())
    return worked / sum(dispatching), worked / in_all, lineups / sum(dispatching)
