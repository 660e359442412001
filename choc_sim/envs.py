"""CHOC for reinforcement learning: a PettingZoo and a Gymnasium environment, in the extra `rl`."""

from ._base.messages import say
from ._envs.policy import strategy

try:
    from ._envs.turn_by_turn import env
    from ._envs.vector import vector
except ModuleNotFoundError as error:
    if (error.name or "").partition(".")[0] not in ("gymnasium", "pettingzoo"):
        raise
    raise ModuleNotFoundError(
        say('The environments need {library}. Run: pip install "choc-sim[rl]"', library=error.name),
        name=error.name,
    ) from None

__all__ = ["env", "strategy", "vector"]
