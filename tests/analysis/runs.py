"""Plans played straight on the engine, so that a test decides which games exist."""

from dataclasses import replace

from choc_sim import Experiment, Results
from choc_sim._engine.engine import Engine, Player
from choc_sim._game.tally import Tally
from choc_sim._play.keys import as_played
from choc_sim._play.plan import Probe
from choc_sim._play.planning import make_plan

TRIPLET = {"power": {"damage": 10, "heal": 3}, "defence": [{}, {}, {}, {}, {"block": 2}, {}]}
TRIPLETS = ["ada", "bea", "cat"]
ADD_TRIPLETS = {f"characters.{name}": TRIPLET for name in TRIPLETS}


class Games:
    """A `Played`. `count(variant, lineup, blank)`, if given, makes it a partial one."""

    games_played = 1234
    seconds = 0.5

    def __init__(self, count=None, **experiment):
        self.plan = make_plan(Experiment(**experiment))
        self.partial = count is not None
        self._count = count
        self._bots = {}

    def seed(self, variant):
        return self.plan.seed

    def tallies(self, variant, tournament, blank=None, lineups=slice(None)):
        seed, played = self.seed(variant), tournament.lineups
        if isinstance(twist := blank, Probe):
            variant, played, blank = as_played(twist, variant)
        engine, tallies = Engine(variant.rules, seed), []
        for lineup in played[lineups]:
            games = self._count(variant, lineup, twist) if self._count else tournament.games
            players = [
                Player(character, self._strategy(variant.bots[name]), name)
                for character, name in zip(*lineup, strict=True)
            ]
            empty = Tally.empty_for(variant.rules, tournament.players)
            tallies.append(engine.tally(players, range(games), blank) if games else empty)
        return Tally.stack(tallies)

    def _strategy(self, bot):
        if bot.fingerprint not in self._bots:
            self._bots[bot.fingerprint] = bot.build()
        return self._bots[bot.fingerprint]


class Reruns(Games):
    """One experiment on many seeds. Each is a set of variants, named as in "7/baseline"."""

    def __init__(self, seeds, count=None, **experiment):
        super().__init__(count, **experiment)
        variants = tuple(
            replace(one, name=f"{seed}/{one.name}", compared_to=f"{seed}/{one.compared_to}")
            for seed in range(seeds)
            for one in self.plan.variants
        )
        probes = tuple(
            replace(probe, variant=f"{seed}/{probe.variant}")
            for seed in range(seeds)
            for probe in self.plan.probes
        )
        self.plan = replace(self.plan, variants=variants, probes=probes)

    def seed(self, variant):
        return int(variant.name.split("/")[0])


def results_of(count=None, **experiment):
    return Results(Games(count, **experiment))


def texts(results, kind):
    return [finding.text for finding in results.findings if finding.kind == kind]
