"""The Gymnasium environment: one seat, in many games at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._base.errors import InputError
from .._base.messages import say
from .._engine.batch import MOST_WAITING
from .._engine.strategy import Strategy
from .encoding import Readings
from .policy import RulesOrFile
from .slots import Indices, Setting, Slots, seed_all, whole_number

MOST_GAMES = 65_536

Observed = dict[str, NDArray[Any]]


class OneSeat(VectorEnv[Observed, ArrayLike, NDArray[Any]]):
    def __init__(self, setting: Setting, games: int) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP, "render_modes": []}
        self.num_envs = games
        self.single_observation_space = setting.observation_space()
        self.single_action_space = setting.action_space()
        self.observation_space = batch_space(self.single_observation_space, games)
        self.action_space = batch_space(self.single_action_space, games)
        self.feature_names, self.action_names = tuple(setting.features), setting.codec.action_names
        self._codec, [self._seat] = setting.codec, setting.learners
        self._readings = np.zeros((games, self._codec.columns), np.int32)
        self._parts = {
            first: Slots(setting, self._readings[first : first + MOST_WAITING])
            for first in range(0, games, MOST_WAITING)
        }
        self._passing = np.zeros(games, np.bool_)
        """Where the game was over before the seat had a choice. It still counts as an episode."""
        self._is_seeded = self._is_running = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observed, dict[str, Any]]:
        """Begin a new game in every row. Without a seed, the games of the last seed go on."""
        if options and "reset_mask" in options:
            raise InputError(say("Finished games start again by themselves. Leave out reset_mask."))
        if seed is not None or not self._is_seeded:
            super().reset(seed=seed_all(list(self._parts.values()), seed))
        self._is_seeded, self._is_running = True, False
        for first, part in self._parts.items():
            self._start(first, part.all)
        self._is_running = True
        return self._observed(self._readings), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observed, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        """If any action is illegal, none is taken."""
        if not self._is_running:
            raise ResetNeeded(say("No game is under way. Call reset() first."))
        chosen = self._codec.checked(actions, self._readings)
        self._is_running = False  # It stays so if an opponent fails halfway.
        rewards, finals = np.zeros(self.num_envs), np.full(self.num_envs, None)
        ended, truncated = np.zeros((2, self.num_envs), np.bool_)
        facts = {key: np.zeros(self.num_envs, np.int64) for key in ("game", "winner", "turns")}
        for first, part in self._parts.items():
            passing = self._passing[first : first + MOST_WAITING]
            acting = part.all[~passing]
            over = np.append(
                part.act(acting, chosen[first + acting], self._seat), part.all[passing]
            )
            if len(over):
                rows, endings = first + over, part.endings_for(self._seat, over)
                ended[rows], truncated[rows], rewards[rows] = (
                    True,
                    endings.truncated,
                    endings.reward,
                )
                facts["game"][rows], facts["winner"][rows] = part.games[over], endings.winner
                facts["turns"][rows] = endings.turns
                last = self._observed(part.readings[over])
                finals[rows] = [
                    {"observation": observation, "action_mask": mask}
                    for observation, mask in zip(*last.values(), strict=True)
                ]
                self._start(first, over)
        self._is_running = True
        info = _where(ended, {"final_obs": finals, "final_info": _where(ended, facts)})
        observed = self._observed(self._readings)
        return observed, rewards, ended & ~truncated, truncated, info if ended.any() else {}

    def _start(self, first: int, slots: Indices) -> None:
        part = self._parts[first]
        over = part.start(slots)
        self._passing[first + slots], self._passing[first + over] = False, True
        if len(over):
            part.offer_a_pass(self._seat, over)

    def _observed(self, readings: Readings) -> Observed:
        observations = self._codec.observations(readings, self._seat)
        return {"observation": observations, "action_mask": self._codec.masks(readings)}


def _where(rows: NDArray[np.bool_], facts: dict[str, Any]) -> dict[str, Any]:
    """In Gymnasium's infos, `_key` says in which rows `key` holds."""
    return facts | {f"_{key}": rows.copy() for key in facts}


def vector(
    rules: RulesOrFile,
    *,
    characters: Sequence[str],
    opponent: str | Strategy = "greedy",
    games: int = 4096,
    seat: int = 0,
) -> OneSeat:
    """A Gymnasium `VectorEnv` in which each step is one decision in each of `games` games.

    characters: by seat, in playing order.
    opponent: plays every other seat. A strategy's name, a bot's file, or a `Strategy` object.
    seat: the learner's, from 0.
    """
    games = whole_number("games", games, 1, MOST_GAMES)
    return OneSeat(Setting(rules, characters, (seat, opponent)), games)
