"""The words of the abilities, in English and French, and how a sentence is split into them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..._base.messages import say
from ..._base.names import shown

# Each English word, then its other spellings. Plurals, capitals and accents need no entry.
KEYWORDS = {
    "if": "si",
    "may": "peut",
    "else": "sinon",
    "foe": "adversaire",
    "others": "other autre",
    "gain": "gagne gagnent gagnez gagner",
    "lose": "perd perdent perdez perdre",
    "steal": "vole volez voler",
    "deal": "inflige infligez infliger",
    "pierce": "perce percez percer",
    "block": "bloque bloquez bloquer",
    "prevent": "prévient prévenez prévenir",
    "skip": "passe passez passer",
    "and": "et",
    "or": "ou",
    "not": "non pas",
    "min": "",
    "max": "",
}
NOUNS = {
    "life": "vie pv",
    "mana": "",
    "cards": "card carte",
    "rolls": "roll lancer",
    "wilds": "wild joker",
    "pool": "réserve",
    "turn": "tour",
    "seat": "siège",
    "players": "player joueur",
    "dice_damage": "dégâts_dés",
    "card_damage": "dégâts_carte",
    "incoming": "imminent",
    "lost": "perdu",
    "stopped": "arrêté",
    "die": "dice dé",
}
_MARKS = {
    "\n": ";",
    "==": "=",
    "\N{LESS-THAN OR EQUAL TO}": "<=",
    "\N{GREATER-THAN OR EQUAL TO}": ">=",
    "\N{NOT EQUAL TO}": "!=",
    "\N{MULTIPLICATION SIGN}": "*",
    "\N{DIVISION SIGN}": "/",
    "\N{MINUS SIGN}": "-",
    "\N{EN DASH}": "-",
}
_NAME = r"[^\W\d_]\w*"
_THROW = r"[0-9]*d[0-9]+"
_WORD = re.compile(
    rf"""(?P<THROW>{_THROW}\b)
    |(?P<DECIMAL>[0-9]+\.[0-9]+)
    |(?P<NUMBER>[0-9]+)
    |(?:l['\u2018\u2019\u02bc][^\S\n]*(?=adversaire\b)|les[^\S\n]+(?=autres\b))?(?P<NAME>{_NAME})
    |(?P<MARK>[<>=!]=|=[<>]|<>|\n|\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_PLURALS = [
    (re.compile(plural), singular)
    for plural, singular in [
        (r"(?<=[^s_])s(?=_|$)", ""),
        (r"(?<=[ae]u|ou)x$", ""),
        (r"(?:(?<=[sxzo])|(?<=[cs]h))es$", ""),
        (r"ies$", "y"),
        (r"ves$", "f"),
        (r"ves$", "fe"),
        (r"aux$", "al"),
    ]
]
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})
OPERANDS = ("NUMBER", "THROW", "NAME", ")")
"""The kinds of word that can end a formula."""


class Word(NamedTuple):
    kind: str
    """NUMBER, THROW, DECIMAL or NAME; or else the keyword in English, or the mark."""
    text: str
    start: int
    noun: str = ""
    """For a NAME that is no token: the noun in English."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def number(self) -> int:
        return int(self.text) if self.text[0].isdigit() else -int(self.text[1:])


class SentenceError(ValueError):
    """A sentence cannot be understood."""

    def __init__(self, message: str, offset: int | None = None, unknown: str = "") -> None:
        super().__init__(message)
        self.offset = offset
        """Where the word at fault starts."""
        self.unknown = unknown


def words_of(sentence: str) -> list[Word]:
    """A minus sign that touches a number, with nothing before it to subtract from, is its sign."""
    words: list[Word] = []
    for word in _pieces(sentence):
        signed = words and words[-1].kind == "-" and words[-1].end == word.start
        if word.kind == "NUMBER" and signed and not (words[1:] and words[-2].kind in OPERANDS):
            sign = words.pop()
            word = Word("NUMBER", sign.text + word.text, sign.start)
        words.append(word)
    return words


@lru_cache(maxsize=4_096)
def numbers_in(sentence: str) -> tuple[Word, ...]:
    return tuple(word for word in words_of(sentence) if word.kind == "NUMBER")


def with_number(sentence: str, position: int, number: int) -> str:
    """The sentence with one of its numbers, counted from 0, replaced."""
    old = numbers_in(sentence)[position]
    before = sentence[: old.start]
    # Without its own sign, the number would join the word or the sign before it.
    loses_sign = not old.text[0].isdigit() and number >= 0
    space = " " if loses_sign and before[-1:] not in (" ", "(") else ""
    return f"{before}{space}{number}{sentence[old.end :]}"


@lru_cache(maxsize=4_096)
def singulars(word: str) -> tuple[str, ...]:
    """The word without case and accents, then each singular that it could be the plural of."""
    letters = unicodedata.normalize("NFKD", word.casefold().translate(_LIGATURES))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return tuple(dict.fromkeys([bare, *(plural.sub(end, bare) for plural, end in _PLURALS)]))


def same_word(word: str, names: Iterable[str]) -> str | None:
    """The name that is this word, whatever their case, accents and plurals."""
    known = list(names)
    for form in singulars(word):
        if matches := [name for name in known if form in singulars(name)]:
            return min(matches, key=lambda name: singulars(name).index(form))
    return None


def in_english(word: str) -> str:
    """The keyword or noun that the word spells, if any."""
    return next((_ENGLISH[form] for form in singulars(word) if form in _ENGLISH), "")


def token_name(name: str) -> str:
    """The name, if a sentence could tell it from every other word."""
    if not re.fullmatch(_NAME, name):
        message = say(
            "{name} cannot be the name of a token. Use one word that starts with a letter, "
            "as in poison or fire_shield.",
            name=shown(name),
        )
        raise ValueError(message)
    if meaning := in_english(name) or (re.fullmatch(_THROW, name, re.IGNORECASE) and "d6"):
        message = say(
            "{name} cannot be the name of a token, since a sentence reads it as {meaning}. "
            "Choose another name.",
            name=shown(name),
            meaning=shown(meaning),
        )
        raise ValueError(message)
    return name


def _pieces(sentence: str) -> Iterator[Word]:
    for match in _WORD.finditer(sentence):
        text, start = match[0], match.start()
        if match.lastgroup == "MARK":
            yield Word(_MARKS.get(text, text), text, start)
        elif match.lastgroup != "NAME":
            yield Word(match.lastgroup or "", text, start)
        elif (english := in_english(match["NAME"])) in KEYWORDS:
            yield Word(english, text, start)
        else:
            yield Word("NAME", text, start, english)


_ENGLISH = {
    form: english
    for english, others in (KEYWORDS | NOUNS).items()
    for spelt in (english, *others.split())
    # Only a compound is listed in the plural, as people write it.
    for form in singulars(spelt)[: None if "_" in spelt else 1]
}
