"""What built-in bots must learn before they can play, for the progress display and estimates."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from .bots.built_in import Figure, figures_by_lineup
from .keys import Matchup


class Lesson(NamedTuple):
    """What one bot learns once, for every seating of the same characters under the same rules."""

    learner: str
    rules: str
    characters: tuple[str, ...]
    seconds: float
    """Roughly, on one core, if it is not in the cache."""


class Lessons:
    """Those of some match-ups. Each is open until a game that needs it has been played."""

    def __init__(self, matchups: Iterable[Matchup]) -> None:
        self._needed: dict[bytes, set[Lesson]] = {}
        learners: dict[str, dict[str, Figure]] = {}
        known: dict[Hashable, Lesson] = {}
        for key, rules, bots, _, lineup, _, origin in matchups:
            for bot in (bots[name] for name in lineup.strategies):
                if bot.fingerprint not in learners:
                    learners[bot.fingerprint] = figures_by_lineup(bot.installed, "learning_seconds")
                for learner, seconds in learners[bot.fingerprint].items():
                    cast = tuple(sorted(lineup.characters))
                    if (table := (learner, id(rules), cast)) not in known:
                        own = rules.only(cast)
                        known[table] = Lesson(
                            learner, own.fingerprint, cast, seconds(own, len(cast), origin)
                        )
                    if known[table].seconds:
                        self._needed.setdefault(key, set()).add(known[table])
        self.open = set[Lesson]().union(*self._needed.values())

    @property
    def seconds(self) -> float:
        return sum(lesson.seconds for lesson in self.open)

    def before(self, key: bytes) -> set[Lesson]:
        """The open ones that the match-up with this key needs."""
        return self._needed.get(key, set()) & self.open

    def close(self, key: bytes) -> None:
        self.open -= self.before(key)
