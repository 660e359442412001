"""Which games and bots can be solved."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import product

from ..._base import limits
from ..._base.errors import InputError
from ..._base.names import printable, shown
from ..._engine.strategy import Strategy
from ..._game.rules import Rules
from ..plan import Lineup, Plan, Variant

FIXED_BOTS = ("greedy", "hoarder")


def built_in_name(strategy: Strategy) -> str | None:
    """Its name if it is one of the package's own bots. A subclass of one is not."""
    package, _, name = type(strategy).__module__.rpartition(".")
    return name if package == "choc_sim.strategies" else None


def identity(fixed: Mapping[int, Strategy]) -> str:
    """A text that is equal for the same fixed bots, with the same parameters, in the same seats."""
    return repr([(seat, built_in_name(bot), vars(bot)) for seat, bot in fixed.items()])


def lineups_of(plan: Plan) -> Iterator[tuple[Variant, Lineup]]:
    for tournament in plan.tournaments:
        yield from product(plan.variants, tournament.lineups)


@contextmanager
def naming(plan: Plan, variant: Variant, lineup: Lineup) -> Iterator[None]:
    """Put the file and the line-up in front of a refusal."""
    try:
        yield
    except InputError as error:
        source = f"{plan.source}: " if plan.source else ""
        where = f" in {variant.name}" if len(plan.variants) > 1 else ""
        raise InputError(printable(f"{source}cannot solve {lineup}{where}. {error}")) from None


def check_plan(plan: Plan) -> None:
    solvable = set()
    for variant, lineup in lineups_of(plan):
        with naming(plan, variant, lineup):
            check_game(variant.rules, len(lineup.characters))
            check_size(variant.rules, lineup.characters)
            for name in lineup.strategies:
                if (bot := variant.bots[name]).fingerprint not in solvable:
                    _check_bot(name, bot.build())
                    solvable.add(bot.fingerprint)


def _check_bot(name: str, strategy: Strategy) -> None:
    if built_in_name(strategy) not in ("optimal", *FIXED_BOTS):
        raise InputError(
            f"Only optimal, greedy and hoarder can be solved, and {shown(name)} is another "
            "strategy. Use one of those, or simulate it with `run`."
        )


def check_game(rules: Rules, players: int) -> None:
    reasons = []
    if players != 2:
        reasons.append(
            f"Only duels can be solved, and these games have {players} players. "
            "Use players = 2, or two seats."
        )
    if rules.game.hand_size:
        reasons.append(
            f"Only games without cards can be solved, and game.hand_size is "
            f'{rules.game.hand_size}. Put "game.hand_size" = 0 under [set].'
        )
    if reasons:
        raise InputError(" ".join(reasons))


def check_size(rules: Rules, names: tuple[str, ...]) -> None:
    """Refuse a duel whose tables would be too large, without making any."""
    first, second = map(rules.character, names)
    pool, overheal = rules.game.mana_pool, rules.readings.overheal
    lives = (first.start_life + overheal) * (second.start_life + overheal)
    manas = (pool + 1) * (pool + 2) // 2
    moves = max(len(first.series), len(second.series)) + 2
    most_pairs = limits.SOLVED_MOVES // moves
    if lives * manas > limits.SOLVED_POSITIONS or lives + manas > most_pairs:
        raise InputError(
            "There are too many states to solve: "
            f"{lives:,} pairs of lives times {manas:,} pairs of mana counts. The limits are "
            f"{limits.SOLVED_POSITIONS:,} for their product and {most_pairs:,} for their sum. "
            "Lower start_life, readings.overheal or game.mana_pool."
        )
