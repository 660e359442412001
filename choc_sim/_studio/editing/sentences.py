"""Help with an ability as it is typed: the words that can come next, and what it means."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lark import Token, UnexpectedToken

from ..._base.messages import language, say, to_say
from ..._base.mistakes import Key
from ..._game.description.paraphrase import paraphrase
from ..._game.description.rules_sheet import is_of_unblockable_series
from ..._game.language.grammar import sentence_parser
from ..._game.language.words import KEYWORDS, NOUNS, Word, singulars, words_of
from ..._game.rules import Rules
from ..._game.tables.abilities import abilities_of

_MEANINGS = {
    "gain": to_say("life, mana, cards, rolls, wilds or tokens"),
    "lose": to_say("life, mana, cards, rolls or tokens"),
    "deal": to_say("damage, or a counter for the defender"),
    "pierce": to_say("damage that cannot be blocked"),
    "block": to_say("dice damage"),
    "prevent": to_say("damage of any sort"),
    "steal": to_say("mana or tokens from the foe"),
    "skip": to_say("the attack of this turn"),
    "if": to_say("a condition, and then a colon"),
    "may": to_say("the owner chooses"),
    "else": to_say("what happens otherwise"),
    "foe": to_say("the player who is attacked, or who attacks"),
    "others": to_say("everybody but the owner and the foe"),
    "dice_damage": to_say("the pending dice damage"),
    "card_damage": to_say("the pending card damage"),
    "incoming": to_say("the damage that would get through"),
    "lost": to_say("the life that the defender lost"),
    "stopped": to_say("the amount of the stopped card"),
    "pool": to_say("the mana in the pool"),
    "turn": to_say("the number of the turn"),
    "seat": to_say("the owner's seat"),
    "players": to_say("the number of players left"),
    "d6": to_say("what a new throw of a die shows"),
    "die": to_say("the latest throw"),
}
_HELD, _OF_DICE = ("life", "mana", "cards"), ("rolls", "wilds")
# `words.py` lists a word's other English spelling, if it has one, before its French ones.
_ALSO_ENGLISH = {"other", "card", "roll", "wild", "player", "dice"}


class Completion(NamedTuple):
    word: str
    meaning: str


def completions(typed: str, tokens: Sequence[str]) -> tuple[int, list[Completion]]:
    """Where the last word of `typed` starts, and the words that could stand there."""
    start = match.start() if (match := re.search(r"(?<!\w)[^\W\d]\w*\Z", typed)) else len(typed)
    begun = singulars(typed[start:])[0]
    own, foreign = list[Completion](), list[Completion]()
    for word in _words_after(words_of(typed[:start]), tokens):
        spellings = [word] if word in tokens else _spellings(word)
        if fitting := [each for each in spellings if singulars(each)[0].startswith(begun)]:
            meaning = say(_MEANINGS[word]) if word in _MEANINGS else ""
            (own if fitting[0] == spellings[0] else foreign).append(Completion(fitting[0], meaning))
    return start, own + foreign


def meanings(rules: Rules) -> Iterator[tuple[Key, list[str]]]:
    """Each ability in plain words: when it runs, and then a line for each step."""
    for ability in abilities_of(rules):
        effect, is_sure = rules.effect(ability.sentence), is_of_unblockable_series(rules, ability)
        yield ability.key, list(paraphrase(ability, effect, list(rules.tokens), is_sure))


def _words_after(words: Sequence[Word], tokens: Sequence[str]) -> list[str]:
    """In English, with the likeliest first."""
    parser, names = sentence_parser()
    reading = parser.parse_interactive("")
    try:
        for word in words:
            reading.feed_token(Token(names.get(word.kind, "UNKNOWN"), word.text))
    except UnexpectedToken:
        return []
    accepted = reading.accepts()  # type: ignore[no-untyped-call]
    keywords = [
        word for word in dict.fromkeys([*_MEANINGS, *KEYWORDS]) if names.get(word) in accepted
    ]
    if "NAME" not in accepted:
        return keywords
    if "NUMBER" in accepted:
        facts = [noun for noun in NOUNS if noun not in (*_HELD, *_OF_DICE)]
        return [*_HELD, *tokens, *facts, "d6", *keywords]
    return [*_HELD, *tokens, *(() if words[-1].kind == "." else _OF_DICE)]


def _spellings(word: str) -> list[str]:
    french = [
        each for each in (KEYWORDS | NOUNS).get(word, "").split() if each not in _ALSO_ENGLISH
    ]
    return [*french[:1], word] if language() == "fr" else [word, *french[:1]]
