"""The client's CPU time for a work unit, with a real scheduler and two workers on loopback."""

import logging
import tempfile
import time
from pathlib import Path
from unittest import mock

from distributed import SubprocessCluster

from choc_sim import Experiment
from choc_sim._play.cluster import Cluster
from choc_sim._play.planning import make_plan
from choc_sim._play.runner import Runner
from choc_sim._play.units import UNIT_SECONDS

from .rows import Row

_DUELS = [{"strategies": ["greedy"]}]
_SWEEP = {"game.start_life": {"min": 41, "max": 60}, "game.mana_pool": {"min": 21, "max": 40}}
_KINDS = {
    "long line-ups": Experiment(games=1_500_000, tournament=_DUELS),
    "1,000 games a line-up": Experiment(games=1_000, sweep=_SWEEP, tournament=_DUELS),
}
_REPEATS = 3


def measure() -> list[Row]:
    private = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with SubprocessCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        scheduler_kwargs=private,
        worker_kwargs=private | {"host": "127.0.0.1"},
        silence_logs=logging.ERROR,
    ) as cluster:
        rows = []
        for kind, experiment in _KINDS.items():
            costs = [_cost(experiment, cluster.scheduler_address) for _ in range(_REPEATS)]
            rows += [
                Row(f"client's CPU for a unit, {kind}", [1000 * cost for cost in costs], "ms"),
                Row(f"workers that it can feed, {kind}", [UNIT_SECONDS / cost for cost in costs]),
            ]
    return rows


def _cost(experiment: Experiment, address: str) -> float:
    """All that the client does, the store included, shared among the units."""
    plan = make_plan(experiment)
    with (
        mock.patch.object(Cluster, "submit", autospec=True, side_effect=Cluster.submit) as units,
        tempfile.TemporaryDirectory() as out,
        Runner(Path(out), cluster=address, quiet=True) as runner,
    ):
        started = time.process_time()
        runner.play(plan)
        return (time.process_time() - started) / units.call_count
