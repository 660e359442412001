"""Other game engines, on their simplest games. Neither plays CHOC, so the unit is their step."""

import random
import time
from typing import Any


def pgx_steps() -> float:
    """Kuhn poker with random play and automatic resets, jitted, at its best batch size."""
    return max(_pgx_steps(size) for size in (1024, 4096, 16_384, 65_536))


def _pgx_steps(size: int, steps: int = 1 << 21) -> float:
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    game = pgx.make("kuhn_poker")
    step_all = jax.vmap(auto_reset(game.step, game.init))

    def step(states: Any, key: Any) -> tuple[Any, None]:
        to_act, to_step = jax.random.split(key)
        actions = act_randomly(to_act, states.legal_action_mask)
        return step_all(states, actions, jax.random.split(to_step, size)), None

    play = jax.jit(lambda states, keys: jax.lax.scan(step, states, keys)[0])
    states = jax.jit(jax.vmap(game.init))(jax.random.split(jax.random.PRNGKey(0), size))
    keys = jax.random.split(jax.random.PRNGKey(1), steps // size)
    jax.block_until_ready(play(states, keys))
    start = time.perf_counter()
    jax.block_until_ready(play(states, keys))
    return steps / (time.perf_counter() - start)


def open_spiel_steps(games: int = 1000) -> float:
    """Pig with random play, driven from Python. Its dice are fair, so chance is uniform too."""
    import pyspiel

    game, choose, steps = pyspiel.load_game("pig"), random.Random(0).choice, 0
    start = time.perf_counter()
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choose(state.legal_actions()))
            steps += 1
    return steps / (time.perf_counter() - start)
