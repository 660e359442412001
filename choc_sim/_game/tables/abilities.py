"""Finds the abilities in a set of rules, and what is wrong with each where it stands."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple, Protocol

from ..._base import limits
from ..._base.messages import say, to_say
from ..._base.mistakes import Key, Mistake
from ..._base.names import shown
from ..language import effects
from ..language.grammar import Parsed, parse
from ..language.words import SentenceError
from .components import MOMENTS, Card, CharacterEntry, Game, Moments, Series, TokenEntry

Site = Literal["series", "card", "shield", "power", "face"] | effects.Moment
"""When an ability runs. A "card" is any but a shield."""

_ATTACKING: tuple[Site, ...] = ("series", "card", "power", "attack")
_DEFENDING: tuple[Site, ...] = ("shield", "face", "defend")
_BEFORE_DICE = to_say(
    "{word} works only in on.turn_start, before the dice are rolled. To reach a later turn, "
    "give a token that has it in its own on.turn_start."
)
_IN_DEFENCE = to_say(
    "{word} works only for the defender: in a shield, a defence face or on.defend. To protect a "
    "later turn, give a token that has it in its own on.defend."
)
# The actions that are not allowed everywhere: where they are, and the refusal elsewhere.
_RESTRICTED: dict[type, tuple[tuple[Site, ...], str]] = {
    effects.Deal: (
        (*_ATTACKING, *_DEFENDING, "hurt"),
        to_say(
            "{word} works only during an attack: in a series, a card, a power, a defence face, "
            'on.attack, on.defend or on.hurt. Here, write "foe loses 2 life".'
        ),
    ),
    effects.Pierce: (
        _ATTACKING,
        to_say(
            "{word} works only for the attacker: in a series, a card other than a shield, a power "
            'or on.attack. Here, write "foe loses 2 life".'
        ),
    ),
    effects.Block: (_DEFENDING, _IN_DEFENCE),
    effects.Prevent: (_DEFENDING, _IN_DEFENCE),
    effects.GainRolls: (("turn_start",), _BEFORE_DICE),
    effects.LoseRolls: (("turn_start",), _BEFORE_DICE),
    effects.GainWilds: (("turn_start",), _BEFORE_DICE),
    effects.Skip: (("turn_start",), _BEFORE_DICE),
}
# The turn holds a series' code again for extra dice, and that of `fall` again at each check.
_COPIES: dict[Site, int] = {"series": 2, "fall": 5}


class Tables(Protocol):
    """Rules, or what is sound in rules that have mistakes."""

    @property
    def game(self) -> Game | None: ...
    @property
    def series(self) -> Mapping[str, Series]: ...
    @property
    def characters(self) -> Mapping[str, CharacterEntry]: ...
    @property
    def cards(self) -> Mapping[str, Card]: ...
    @property
    def tokens(self) -> Mapping[str, TokenEntry]: ...


class Ability(NamedTuple):
    key: Key
    site: Site
    sentence: str


def abilities_of(rules: Tables) -> Iterator[Ability]:
    if rules.game:
        yield from _at_moments(("game",), rules.game.on)
    for name, token in rules.tokens.items():
        yield from _at_moments(("tokens", name), token.on)
    yield from _on_board((), rules.series)
    for name, character in rules.characters.items():
        key = ("characters", name)
        if character.power.does:
            yield Ability((*key, "power", "does"), "power", character.power.does)
        for at, face in enumerate(character.defence):
            if face.does:
                yield Ability((*key, "defence", at, "does"), "face", face.does)
        yield from _on_board(key, character.series)
        yield from _at_moments(key, character.on)
    for name, card in rules.cards.items():
        if card.does:
            site: Site = "shield" if card.kind == "shield" else "card"
            yield Ability(("cards", name, "does"), site, card.does)


def ability_mistakes(rules: Tables) -> Iterator[Mistake]:
    """It stops at the ability that makes the game too large, so that the refusal is quick."""
    tokens = tuple(rules.tokens)
    weights: dict[tuple[Key, tuple[effects.Step, ...]], int] = {}
    for ability in abilities_of(rules):
        try:
            parsed = parse(ability.sentence, tokens)
        except SentenceError as error:
            yield Mistake(ability.key, str(error), error.unknown, error.offset)
            continue
        yield from _misplaced_actions(ability, parsed)
        # Characters share the code of sentences that differ only in their numbers.
        place = ("characters", *ability.key[2:]) if ability.key[0] == "characters" else ability.key
        weights[place, parsed.effect.steps] = _weight(parsed.effect, ability.site)
        if sum(weights.values()) > limits.ABILITY_WEIGHT:
            message = say(
                "with this one, the abilities would take too long to compile: they weigh more than "
                "{limit:,} points, which is the limit. Shorten or remove some. Those that move "
                "cards, throw dice or run at on.fall weigh the most.",
                limit=limits.ABILITY_WEIGHT,
            )
            yield Mistake(ability.key, message)
            return


def _weight(effect: effects.Effect, site: Site) -> int:
    """Roughly in proportion to its machine code. docs/abilities.md lists the points."""
    points = 10
    for step in effect.steps:
        points += _formula_weight(step.condition) if step.condition else 0
        actions = sum(map(_action_weight, step.actions))
        # A `may` adds a question, and works its amounts out once more for the price.
        points += 30 + 2 * actions if step.optional else actions
        points += sum(map(_action_weight, step.otherwise))
    return points * _COPIES.get(site, 1)


def _action_weight(action: effects.Action) -> int:
    points = 4
    if isinstance(action, effects.Gain | effects.Lose):
        points = 25 if action.stock == "cards" else 15 if action.stock == "life" else 4
        points *= 2 if action.who == "others" else 1
    return points + (0 if isinstance(action, effects.Skip) else _formula_weight(action.amount))


def _formula_weight(formula: effects.Formula) -> int:
    match formula:
        case effects.Fact("incoming"):
            return 40
        case effects.Throw():
            return 15
        case effects.Unary(_, operand):
            return 1 + _formula_weight(operand)
        case effects.Binary(_, left, right):
            return 1 + _formula_weight(left) + _formula_weight(right)
        case _:
            return 1


def _at_moments(key: Key, moments: Moments) -> Iterator[Ability]:
    for moment in MOMENTS:
        if sentence := getattr(moments, moment):
            yield Ability((*key, "on", moment), moment, sentence)


def _on_board(key: Key, board: Mapping[str, Series]) -> Iterator[Ability]:
    for name, series in board.items():
        if series.does:
            yield Ability((*key, "series", name, "does"), "series", series.does)


def _misplaced_actions(ability: Ability, parsed: Parsed) -> Iterator[Mistake]:
    for action, word in parsed.actions:
        sites, refusal = _RESTRICTED.get(type(action), ((ability.site,), ""))
        if ability.site not in sites:
            yield Mistake(ability.key, say(refusal, word=shown(word.text)), offset=word.start)
