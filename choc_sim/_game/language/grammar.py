"""Reads the sentences of an ability into an `Effect`. Nothing in them is ever run as Python."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

from ..._base import limits
from ..._base.messages import say
from ..._base.names import shown
from . import effects, slips
from .effects import Action, Effect, Formula, Operator, Step, Stock
from .words import SentenceError, Word, same_word, words_of

if TYPE_CHECKING:
    from lark import Lark, Tree

# `words_of` has already turned French, plurals and new lines into the words below.
_GRAMMAR = r"""
    start: step? (";" step?)*
    step: ["if" formula ":"] [may] actions [otherwise]
    !may: "may"
    !otherwise: "else" actions
    actions: action ("," action)*
    !action: ["foe" | "others"] ("gain" | "lose") formula NAME  -> transfer
        | "steal" formula NAME                                  -> steal
        | ("deal" | "pierce" | "block" | "prevent") formula     -> damage
        | "skip"                                                -> skip

    !?formula: conjunction | formula "or" conjunction           -> binary
    !?conjunction: negation | conjunction "and" negation        -> binary
    !?negation: comparison | "not" negation                     -> unary
    !?comparison: sum | sum ("<" | "<=" | "=" | "!=" | ">=" | ">") sum -> binary
    !?sum: product | sum ("+" | "-") product                    -> binary
    !?product: signed | product ("*" | "/") signed              -> binary
    !?signed: atom | "-" signed                                 -> unary
    !atom: NUMBER                                               -> number
        | THROW                                                 -> throw
        | NAME                                                  -> name
        | "foe" "." NAME                                        -> foes
        | ("min" | "max") "(" formula "," formula ")"           -> extreme
        | "(" formula ")"                                       -> brackets

    %declare NUMBER THROW NAME
"""
_ON_DAMAGE: dict[str, Callable[[Formula], Action]] = {
    "deal": effects.Deal,
    "pierce": effects.Pierce,
    "block": effects.Block,
    "prevent": effects.Prevent,
}
_ON_DICE: dict[tuple[str, str], Callable[[Formula], Action]] = {
    ("gain", "rolls"): effects.GainRolls,
    ("lose", "rolls"): effects.LoseRolls,
    ("gain", "wilds"): effects.GainWilds,
}
_THROWS = {"d6": 1} | {f"{dice}d6": dice for dice in range(1, 6)}


class Parsed(NamedTuple):
    effect: Effect
    actions: tuple[tuple[Action, Word], ...]
    """Each action, with the word that tells which it is."""


@lru_cache(maxsize=16_384)
def parse(sentence: str, tokens: tuple[str, ...]) -> Parsed:
    """Raises `SentenceError`. `tokens` are the names of the game's tokens, in order."""
    words = [*words_of(sentence), Word(";", "", len(sentence))]
    reader = _Reader(words, tokens)
    steps = tuple(map(reader.step, _tree(words, tokens).children))
    if len(steps) > limits.STEPS:
        message = say(
            "{count} steps are too many for one ability: the limit is {limit}.",
            count=len(steps),
            limit=limits.STEPS,
        )
        raise SentenceError(message)
    return Parsed(Effect(steps, tuple(reader.numbers)), tuple(reader.actions))


@cache
def sentence_parser() -> tuple[Lark, dict[str, str]]:
    """With the grammar's name for each kind of word. Rules without abilities never pay for it."""
    from lark import Lark

    parser = Lark(_GRAMMAR, parser="lalr", lexer="basic")
    declared = {name: name for name in ("NUMBER", "THROW", "NAME")}
    return parser, declared | {each.pattern.value: each.name for each in parser.terminals}


def _tree(words: list[Word], tokens: tuple[str, ...]) -> Tree[Any]:
    from lark import Token, UnexpectedToken

    parser, names = sentence_parser()
    reading = parser.parse_interactive("")
    for at, word in enumerate(words):
        try:
            reading.feed_token(Token(names.get(word.kind, "UNKNOWN"), word.text, word.start))
        except UnexpectedToken as error:
            expected = {kind for kind, name in names.items() if name in error.expected}
            raise slips.misplaced(words, at, expected, tokens) from None
    return cast("Tree[Any]", reading.feed_eof())  # type: ignore[no-untyped-call]


class _Reader:
    """Turns a tree into steps. It goes from left to right, so numbers count as they are written."""

    def __init__(self, words: list[Word], tokens: tuple[str, ...]) -> None:
        self._words = {word.start: word for word in words}
        self._tokens = tokens
        self.numbers: list[int] = []
        self.actions: list[tuple[Action, Word]] = []

    def step(self, tree: Tree[Any]) -> Step:
        test, may, actions, otherwise = tree.children
        condition = self._formula(test) if test else None
        then = self._actions(actions)
        if not otherwise:
            return Step(then, condition, bool(may))
        word, actions = self._parts(otherwise)
        if not test and not may:
            remedy = say('It needs an "if" or a "may", as in "if mana: deal 2 else deal 1".')
            raise slips.out_of_place(word, remedy)
        return Step(then, condition, bool(may), self._actions(actions))

    def _parts(self, tree: Tree[Any]) -> list[Any]:
        """Its branches, with each of Lark's tokens as the word that it was made from."""
        parts: list[Any] = tree.children
        return [self._words[part.start_pos] if hasattr(part, "type") else part for part in parts]

    def _actions(self, tree: Tree[Any]) -> tuple[Action, ...]:
        read = [self._action(each) for each in tree.children]
        self.actions += read
        return tuple(action for action, _ in read)

    def _action(self, tree: Tree[Any]) -> tuple[Action, Word]:
        parts: list[Any] = [tree.data, *self._parts(tree)]
        match parts:
            case "transfer", who, verb, amount, noun:
                return self._transfer(who, verb, self._formula(amount), noun), noun
            case "steal", verb, amount, noun:
                return effects.Steal(self._formula(amount), self._loot(noun)), verb
            case "damage", verb, amount:
                return _ON_DAMAGE[verb.kind](self._formula(amount)), verb
            case "skip", verb:
                return effects.Skip(), verb
        raise NotImplementedError(tree.data)

    def _transfer(self, who: Word | None, verb: Word, amount: Formula, noun: Word) -> Action:
        if noun.noun in ("rolls", "wilds"):
            if who or (verb.kind, noun.noun) not in _ON_DICE:
                remedy = say(
                    "Only the owner gains or loses rolls, and wilds are only gained. To hinder "
                    'the foe, give it a token with on.turn_start = "lose 1 roll".'
                )
                raise slips.out_of_place(noun, remedy)
            return _ON_DICE[verb.kind, noun.noun](amount)
        remedy = say("A player gains or loses life, mana, cards, rolls, wilds or a token.")
        action = effects.Gain if verb.kind == "gain" else effects.Lose
        whose = cast(effects.Who, who.kind if who else "owner")
        return action(amount, self._stock(noun, remedy), whose)

    def _loot(self, noun: Word) -> Literal["mana"] | effects.Token:
        remedy = say(
            'Only mana and tokens are stolen. For the rest, write "foe loses 2 life, gain 2 life".'
        )
        stock = self._stock(noun, remedy)
        if stock == "mana" or isinstance(stock, effects.Token):
            return stock
        raise slips.out_of_place(noun, remedy)

    def _stock(self, noun: Word, remedy: str) -> Stock:
        if noun.noun in ("life", "mana", "cards"):
            return cast(Stock, noun.noun)
        if noun.noun:
            raise slips.out_of_place(noun, remedy)
        if token := same_word(noun.text, self._tokens):
            return effects.Token(self._tokens.index(token))
        raise slips.unknown(noun, self._tokens)

    def _formula(self, tree: Tree[Any], depth: int = 1) -> Formula:
        parts = self._parts(tree)
        if depth > limits.FORMULA_DEPTH:
            word = next(part for part in parts if isinstance(part, Word))
            message = say(
                "at {word}, the formula is nested too deeply: the limit is {limit} levels of "
                "brackets and operations. Split it over several actions.",
                word=shown(word.text),
                limit=limits.FORMULA_DEPTH,
            )
            raise SentenceError(message, word.start)
        inner = [self._formula(part, depth + 1) for part in parts if not isinstance(part, Word)]
        match tree.data:
            case "binary":
                return effects.Binary(cast(Operator, parts[1].kind), *inner)
            case "extreme":
                return effects.Binary(cast(Operator, parts[0].kind), *inner)
            case "unary":
                return effects.Unary(parts[0].kind, *inner)
            case "brackets":
                return inner[0]
            case "number":
                return self._number(parts[0])
            case "throw":
                return _throw(parts[0])
            case "name":
                return self._name(parts[0])
            case "foes":
                remedy = say('Only life, mana, cards or a token can follow "foe.".')
                return effects.Held(self._stock(parts[-1], remedy), "foe")
        raise NotImplementedError(tree.data)

    def _number(self, word: Word) -> Formula:
        if abs(word.number) > limits.AMOUNT:
            message = say(
                "{word} is too large. A number goes from -{limit:,} to {limit:,}.",
                word=shown(word.text),
                limit=limits.AMOUNT,
            )
            raise SentenceError(message, word.start)
        self.numbers.append(word.number)
        return effects.Number(len(self.numbers) - 1)

    def _name(self, word: Word) -> Formula:
        if word.noun not in ("", "life", "mana", "cards", "rolls", "wilds"):
            return effects.Fact(cast(Any, word.noun))
        remedy = say('A formula cannot read rolls or wilds. To throw a die, write "d6".')
        return effects.Held(self._stock(word, remedy))


def _throw(word: Word) -> Formula:
    if dice := _THROWS.get(word.text.lower()):
        return effects.Throw(dice)
    raise slips.out_of_place(word, say("The throws are d6, 2d6, 3d6, 4d6 and 5d6."))
