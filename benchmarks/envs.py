"""How many decisions a second the environments give, in CPU time and without the policy's."""

from collections.abc import Iterator
from time import process_time

import numpy as np

from choc_sim import Rules, envs

from .rows import Row

CHARACTERS = ["brute", "healer", "guardian", "rogue"]
REPEATS = 5


def measure() -> Iterator[Row]:
    yield Row("`vector`, duels against greedy", _vector(2, "greedy", 100), "million/s", at_least=1)
    yield Row("`vector`, 4 players against greedy", _vector(4, "greedy", 40), "million/s")
    yield Row("`vector`, duels against hoarder", _vector(2, "hoarder", 20), "million/s")
    yield Row("`vector`, duels against expert", _vector(2, "expert", 5), "million/s")
    yield Row("`env`, duels", _turn_by_turn(2_000), "a second")


def _vector(players: int, opponent: str, steps: int) -> list[float]:
    """Random legal actions. The first steps are not timed, as all the games then move alike."""
    env = envs.vector(Rules.default(), characters=CHARACTERS[:players], opponent=opponent)
    seen, _ = env.reset(seed=1)
    lots = np.random.default_rng(1)

    def seconds_for_a_step() -> float:
        nonlocal seen
        masks = seen["action_mask"]
        actions = (masks * (1 + lots.random(masks.shape, np.float32))).argmax(axis=1)
        start = process_time()
        seen, *_ = env.step(actions)
        return process_time() - start

    for _ in range(60):
        seconds_for_a_step()
    seconds = (sum(seconds_for_a_step() for _ in range(steps)) for _ in range(REPEATS))
    return [steps * env.num_envs / each / 1e6 for each in seconds]


def _turn_by_turn(steps: int) -> list[float]:
    env = envs.env(Rules.default(), characters=CHARACTERS[:2])
    env.reset(seed=1)
    rates = []
    for _ in range(REPEATS):
        start = process_time()
        for _ in range(steps):
            env.step(env.last()[0]["action_mask"].argmax())
            if env.infos[env.agent_selection]:
                env.reset()
        rates.append(steps / (process_time() - start))
    return rates
