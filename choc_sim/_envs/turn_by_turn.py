"""The PettingZoo environment: one game, in which every seat is an agent."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from pettingzoo import AECEnv

from .._base.errors import InputError
from .._base.messages import say
from .._base.names import printable
from .policy import RulesOrFile
from .slots import Setting, Slots, seed_all


class EverySeat(AECEnv):  # type: ignore[misc]
    def __init__(self, setting: Setting, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = {"name": "choc_v1", "render_modes": ["ansi"], "is_parallelizable": False}
        if render_mode not in (None, "ansi"):
            raise InputError(
                say('render_mode must be "ansi" or None, not {given!r}.', given=render_mode)
            )
        self.render_mode = render_mode
        self.possible_agents = [f"seat_{seat}" for seat in setting.learners]
        self.agents: list[str] = []
        self.observation_spaces = {
            each: setting.observation_space() for each in self.possible_agents
        }
        self.action_spaces = {each: setting.action_space() for each in self.possible_agents}
        self.feature_names, self.action_names = tuple(setting.features), setting.codec.action_names
        self._setting, self._codec = setting, setting.codec
        self._game = Slots(setting, np.zeros((1, self._codec.columns), np.int32))
        self._is_seeded = self._is_over = self._is_passing = False

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin a game. Without a seed, it is the next one of the last seed."""
        if seed is not None or not self._is_seeded:
            seed_all([self._game], seed)
        self._is_seeded, self._is_over = True, False
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in self.agents}
        self._is_passing = len(self._game.start(self._game.all)) > 0
        if self._is_passing:
            self._game.offer_a_pass(0, self._game.all)
        self.agent_selection = self.agents[0 if self._is_passing else self._game.decider[0]]

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        self._need_a_game(self._is_seeded)
        game, seat = self._game, self.possible_agents.index(agent)
        is_asked = agent == self.agent_selection and not self._is_over
        readings = game.readings if is_asked else game.seen_by(seat, game.all)
        [observation], [mask] = (
            self._codec.observations(readings, seat),
            self._codec.masks(readings),
        )
        return {"observation": observation, "action_mask": mask}

    def step(self, action: Any) -> None:
        """An illegal action changes nothing."""
        self._need_a_game(bool(self.agents))
        if self._is_over:
            self._was_dead_step(action)
            return
        game, given = self._game, np.asarray(action)
        [mask] = self._codec.masks(game.readings)
        if given.ndim or given.dtype.kind not in "iu" or given not in np.flatnonzero(mask):
            raise InputError(self._codec.refusal(given.tolist(), mask))
        seat = self.possible_agents.index(self.agent_selection)
        if self._is_passing or len(game.act(game.all, given[None].astype(np.intp), seat)):
            self._end()
        else:
            self.agent_selection = self.agents[game.decider[0]]

    def render(self) -> str | None:
        """The table, with the hand and the legal actions of the agent whose move it is."""
        if self.render_mode is None:
            return None
        self._need_a_game(self._is_seeded)
        lines = []
        for agent, character in zip(self.possible_agents, self._setting.characters, strict=True):
            seen = self._features(agent)
            stocks = {stock: seen[f"own.{stock}"] for stock in ("life", "mana")}
            player = say(
                "{agent}, {character}: {life} life, {mana} mana",
                agent=agent,
                character=character,
                **stocks,
            )
            lines.append(", ".join([player, *_counted(seen, "own.tokens.")]))
        seen = self._features(self.agent_selection)
        heading = say("Turn {turn}, {pool} mana in the pool", turn=seen["turn"], pool=seen["pool"])
        if self._is_over:
            lines.append(say("The game is over."))
        else:
            agent, hand = self.agent_selection, ", ".join(_counted(seen, "hand.")) or "-"
            legal = self._codec.listed(self.observe(agent)["action_mask"])
            lines.append(say("{agent} holds {hand}", agent=agent, hand=hand))
            lines.append(say("{agent} chooses from {legal}", agent=agent, legal=legal))
        return "\n".join(map(printable, [heading, *lines]))

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this wherever there is `render`."""

    def _end(self) -> None:
        game, self._is_over = self._game, True
        for seat, agent in enumerate(self.agents):
            ending = game.endings_for(seat, game.all)
            self.rewards[agent], truncated = ending.reward.item(), ending.truncated.item()
            self.terminations[agent], self.truncations[agent] = not truncated, truncated
            facts = {"game": game.games, "winner": ending.winner, "turns": ending.turns}
            self.infos[agent] = {key: fact.item() for key, fact in facts.items()}
        self._accumulate_rewards()
        self.agent_selection = self.agents[0]

    def _features(self, agent: str) -> dict[str, int]:
        values = self.observe(agent)["observation"].astype(int).tolist()
        return dict(zip(self.feature_names, values, strict=True))

    def _need_a_game(self, has_one: bool) -> None:
        if not has_one:
            raise ResetNeeded(say("No game is under way. Call reset() first."))


def _counted(seen: dict[str, int], prefix: str) -> list[str]:
    held = {name: count for name, count in seen.items() if count and name.startswith(prefix)}
    return [f"{count} {name.removeprefix(prefix)}" for name, count in held.items()]


def env(
    rules: RulesOrFile, *, characters: Sequence[str], render_mode: str | None = None
) -> EverySeat:
    """A PettingZoo `AECEnv` whose agents are "seat_0", "seat_1" and so on.

    characters: by seat, in playing order.
    render_mode: with "ansi", `render()` returns the table as text.
    """
    return EverySeat(Setting(rules, characters), render_mode)
