"""What is legal in a set of rules, but most likely not what the designer meant."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any

from ..._base.messages import any_of, say
from ..._base.names import fold, shown, spelling
from ..dice import rolls_meeting
from ..tables.components import Power, Series
from ..tables.rulebook import Character, Rulebook
from .idle_abilities import idle_abilities, stocks_given
from .rules_sheet import on_common_board


def oddities(rules: Rulebook, players: int, seated: Collection[str] = ()) -> Iterator[str]:
    """`players` is the largest table that will be played, by the `seated` characters or by all."""
    playing = rules.only(seated) if seated else rules
    yield from _idle_series(playing)
    mana_from_abilities = rules.has_abilities and "mana" in stocks_given(playing)
    for character in map(playing.character, playing.characters):
        yield from _idle_power(rules, character, mana_from_abilities)
    if (wanted := sum(rules.game.start_mana[:players])) > rules.game.mana_pool:
        yield say(
            "start_mana asks for {wanted} mana, and the pool holds {pool}: "
            "the last seats get less than theirs.",
            wanted=wanted,
            pool=rules.game.mana_pool,
        )
    if rules.has_abilities:
        yield from _idle_cards(rules)
        yield from idle_abilities(rules, playing.characters)


def ignored_abilities(keys: Mapping[str, Any]) -> Iterator[str]:
    """For a valid rules file as it was written, since the rules keep no trace of these."""
    for name, written in keys.get(spelling("cards", keys) or "", {}).items():
        card = {fold(key): value for key, value in written.items()}
        if fold(card["kind"]) == "blank" and card.get("does"):
            yield say(
                "the card {card} is a blank, so its does is ignored. For a card that has only an "
                'ability, write kind = "special".',
                card=shown(name),
            )


def _idle_series(rules: Rulebook) -> Iterator[str]:
    common = _never_claimed(tuple(on_common_board(rules).series.items()))
    for series, better in common.items():
        if better:
            yield say(
                "the series {series} is never worth claiming: the same dice always make {better}, "
                "which pays at least as much.",
                series=shown(series),
                better=any_of(better),
            )
        else:
            yield say(
                "the series {series} is never worth claiming: it pays nothing.",
                series=shown(series),
            )
    for name in (name for name, entry in rules.characters.items() if entry.series):
        own = _never_claimed(tuple(rules.character(name).series.items()))
        for series in (series for series in own if series not in common):
            if own[series]:
                yield say(
                    "the series {series} is never worth claiming for {character}: the same dice "
                    "always make {better}, which pays at least as much.",
                    series=shown(series),
                    character=name,
                    better=any_of(own[series]),
                )
            else:
                yield say(
                    "the series {series} is never worth claiming for {character}: it pays nothing.",
                    series=shown(series),
                    character=name,
                )


@lru_cache(maxsize=256)
def _never_claimed(board: tuple[tuple[str, Series], ...]) -> dict[str, list[str]]:
    """Each series that no roll makes the best choice, with those that beat it if it pays at all."""
    met = rolls_meeting(series for _, series in board)
    idle: dict[str, list[str]] = {}
    for at, (name, series) in enumerate(board):
        # Of two series that pay alike, the earlier one is taken.
        rivals = [
            other
            for other, (_, rival) in enumerate(board)
            if _pays_as_much(rival, series) and (other < at or not _pays_as_much(series, rival))
        ]
        if not (series.damage or series.mana or series.heal or series.does):
            idle[name] = []
        elif not (met[at] & ~met[rivals].any(axis=0)).any():
            idle[name] = [board[other][0] for other in rivals if (met[other] & met[at]).any()]
    return idle


def _pays_as_much(rival: Series, series: Series) -> bool:
    """An ability may help or harm, so series with different ones cannot be compared."""
    as_sure = rival.unblockable or not (series.unblockable and (series.damage or series.does))
    more = all(getattr(rival, key) >= getattr(series, key) for key in ("damage", "mana", "heal"))
    return as_sure and more and rival.does == series.does


def _idle_power(rules: Rulebook, character: Character, mana_from_abilities: bool) -> Iterator[str]:
    name, cost, pool = character.name, character.power_cost, rules.game.mana_pool
    income = mana_from_abilities or _gains_mana(rules, character)
    if cost > pool:
        yield say(
            "the power of {character} can never be paid: it costs {cost} mana, "
            "and the pool holds {pool}.",
            character=name,
            cost=cost,
            pool=pool,
        )
    elif cost > max(rules.game.start_mana) and not income:
        yield say(
            "the power of {character} can never be paid: no series, card or defence face "
            "gives it mana.",
            character=name,
        )
    if character.power == Power(cost=character.power.cost):
        yield say(
            "the power of {character} does nothing, yet greedy will spend turns on it.",
            character=name,
        )


def _gains_mana(rules: Rulebook, character: Character) -> bool:
    draws = rules.game.hand_size or (rules.has_abilities and "cards" in stocks_given(rules))
    deck = rules.cards.values() if draws else ()
    return (
        any(series.mana for series in character.series.values())
        or any(face.mana or face.steal for face in character.defence)
        or any(card.count and card.amount and card.kind in ("mana", "steal") for card in deck)
    )


def _idle_cards(rules: Rulebook) -> Iterator[str]:
    for name, card in rules.cards.items():
        if card.cost > rules.game.mana_pool:
            yield say(
                "the card {card} can never be paid: it costs {cost} mana, "
                "and the pool holds {pool}.",
                card=shown(name),
                cost=card.cost,
                pool=rules.game.mana_pool,
            )
        if card.kind == "special" and not card.does:
            yield say("the special card {card} does nothing: it has no does.", card=shown(name))
