"""Which games and bots can be solved, and the reasons given for those that cannot."""

from collections.abc import Iterator, Mapping, Sequence

from ..._base import limits
from ..._base.errors import InputError
from ..._base.messages import all_of, say, say_count
from ..._base.mistakes import dotted
from ..._base.names import printable, shown
from ..._engine.strategy import Strategy
from ..._game.rules import Rules
from ..._game.tables.abilities import Ability, abilities_of

FIXED_BOTS = ("greedy", "hoarder")
_MOST_NAMED = 6


def built_in_name(strategy: Strategy) -> str | None:
    """Its name if it is one of the package's own bots. A subclass of one is not."""
    package, _, name = type(strategy).__module__.rpartition(".")
    return name if package == "choc_sim.strategies" else None


def identity(fixed: Mapping[int, Strategy]) -> str:
    """A text that is equal for the same fixed bots, with the same parameters, in the same seats."""
    return repr([(seat, built_in_name(bot), vars(bot)) for seat, bot in fixed.items()])


def check_bot(name: str, strategy: Strategy) -> None:
    if built_in_name(strategy) not in ("optimal", *FIXED_BOTS):
        raise InputError(
            say(
                "Only optimal, greedy and hoarder can be solved, and {name} is another strategy. "
                "Use one of those, or simulate it with `run`.",
                name=shown(name),
            )
        )


def check_duel(rules: Rules, names: Sequence[str]) -> None:
    """Refuse a game between these characters, without making any table."""
    _check_game(rules, len(names), names)
    _check_size(rules, names)


def check_any_duel(rules: Rules, players: int) -> None:
    """Refuse rules in which no game at all can be solved, whoever is seated."""
    plain = [name for name in rules.characters if not any(_reaching(rules, [name]))]
    candidates = plain or list(rules.characters)
    _check_game(rules, players, candidates)
    frailest = min(candidates, key=lambda name: rules.character(name).start_life)
    _check_size(rules, (frailest, frailest))


def _check_game(rules: Rules, players: int, names: Sequence[str]) -> None:
    reasons = []
    if players != 2:
        reasons.append(
            say(
                "Only duels can be solved, and these games have {players} players. "
                "Use players = 2, or two seats.",
                players=players,
            )
        )
    if rules.game.hand_size:
        reasons.append(
            say(
                "Only games without cards can be solved, and game.hand_size is {size}. "
                'Put "game.hand_size" = 0 under [set].',
                size=rules.game.hand_size,
            )
        )
    if abilities := list(_reaching(rules, names)):
        reasons.append(_refusal_of(abilities))
    if reasons:
        raise InputError(" ".join(reasons))


def _reaching(rules: Rules, names: Sequence[str]) -> Iterator[Ability]:
    """The abilities that can run in a duel without cards between these characters.

    A token's are left out: nobody holds a token unless one of the others gives it.
    """
    seated = [rules.characters[name] for name in names]
    for ability in abilities_of(rules.only(set(names))):
        table, name = ability.key[:2]
        replaced = table == "series" and all(name in entry.series for entry in seated)
        if table not in ("cards", "tokens") and not replaced:
            yield ability


def _refusal_of(abilities: Sequence[Ability]) -> str:
    named = [printable(f"{dotted(each.key)} = {shown(each.sentence)}") for each in abilities]
    if (more := len(named) - _MOST_NAMED) > 0:
        named[_MOST_NAMED:] = [say_count("{count:,} other", "{count:,} others", more)]
    return say_count(
        "Abilities and tokens cannot be solved, and these games have {abilities}. "
        'Set it to "" under [set], or play them with `run` and other bots than optimal.',
        "Abilities and tokens cannot be solved, and these games have {abilities}. "
        'Set each to "" under [set], or play them with `run` and other bots than optimal.',
        len(abilities),
        abilities=all_of(named),
    )


def _check_size(rules: Rules, names: Sequence[str]) -> None:
    first, second = map(rules.character, names)
    pool, overheal = rules.game.mana_pool, rules.readings.overheal
    lives = (first.start_life + overheal) * (second.start_life + overheal)
    manas = (pool + 1) * (pool + 2) // 2
    moves = max(len(first.series), len(second.series)) + 2
    most_pairs = limits.SOLVED_MOVES // moves
    if lives * manas > limits.SOLVED_POSITIONS or lives + manas > most_pairs:
        raise InputError(
            say(
                "There are too many states to solve: {lives:,} pairs of lives times {manas:,} "
                "pairs of mana counts. The limits are {product:,} for their product and {sum:,} "
                "for their sum. Lower start_life, readings.overheal or game.mana_pool.",
                lives=lives,
                manas=manas,
                product=limits.SOLVED_POSITIONS,
                sum=most_pairs,
            )
        )
