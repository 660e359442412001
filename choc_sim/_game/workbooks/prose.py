"""Finds a sentence of the language near an effect that is written as on the printed card.

It is only ever offered, never played: the designer decides whether it says the same.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ..._base.spreadsheets.headers import unaccented
from ..language.effects import Moment
from ..language.words import same_word
from ..tables.abilities import ability_mistakes
from ..tables.components import Card, CharacterEntry, Game, Moments, Series, TokenEntry

_NUMBERS = {
    word: number
    for number, words in enumerate(
        ["un une one a an", "deux two", "trois three", "quatre four", "cinq five", "six"], 1
    )
    for word in words.split()
}
_PARTS = {
    "#": rf"(\d{{1,4}}|{'|'.join(_NUMBERS)})",
    "DAMAGE": "(?:points? de )?(?:dommages?|degats?|damages?|dmg)",
    "LIFE": "(?:points? de )?(?:vies?|pv|life|lives|hp|health)",
    "FOE": "(?:adversaire|cible|ennemi|foe|opponent|target|enemy)",
    "LOSES": "(?:perd(?:s|ez|re|ent)?|loses?|paie|payez|pays?|remet|rend|returns?|subit|subissez)",
    "LOW": "(?:ou moins|or less|or fewer)",
    "LASTS": "(?:par tour |a chaque tour |per turn |a turn |each turn )?(?:pendant|durant|"
    "for) (\\d{1,4}) (?:tours?|turns?)",
}
# Poisons of two strengths are two tokens.
_POISON = ("poison_{0}", "turn_start", "lose {0} life, lose 1 poison_{0}")
# What people write, and what it comes to: actions, a condition, or a moment. The first to match
# takes the words. A third item is the token that the actions need, with its moment and ability.
_PHRASES: list[tuple[str, str] | tuple[str, str, tuple[str, str, str]]] = [
    (
        "# DAMAGE,? (?:ou|or) #(?: DAMAGE)? (?:si|if) .{0,5}FOE (?:a|has) # LIFE LOW",
        "deal {0}, if foe.life <= {2}: deal {more}",
    ),
    (
        "# LIFE LASTS",
        "gain {1} regeneration",
        ("regeneration", "turn_start", "gain {0} life, lose 1 regeneration"),
    ),
    ("(?:(?:em)?poison\\w* \\(?)?# DAMAGE LASTS", "foe gains {1} poison_{0}", _POISON),
    (
        "(?:bouclier de|shield of) #(?: \\(absorb[^)]*)?",
        "gain {0} ward",
        ("ward", "defend", "prevent min(ward, incoming), lose incoming ward"),
    ),
    (
        "# DAMAGE (?:a tous les|a chaque|to all|to each|to every) FOEs?",
        "deal {0}, others lose {0} life",
    ),
    ("(?:coute|cout|costs?) ?:? # manas?", "cost {0}"),
    ("(?:si|if) .{0,5}FOE (?:a|has) # LIFE LOW", "if foe.life <= {0}"),
    ("(?:a|avez|at|have) # LIFE LOW", "if life <= {0}"),
    ("(?:au )?debut d[eu] (?:\\w+ )?tour|(?:at the )?start of (?:\\w+ )?turn", "at turn_start"),
    ("(?:a la )?fin d[eu] (?:\\w+ )?tour|(?:at the )?end of (?:\\w+ )?turn", "at turn_end"),
    (
        "(?:bloque|annule|arrete|blocks?|stops?|cancels?) \\w+ (?:carte(?: d'attaque)?|attaque|"
        "attack(?: card)?|card)",
        "kind shield",
    ),
    (
        "(?:attaque de )?des supplementaires?(?: \\(\\d lancers)?|extra dice(?: attack)?",
        "kind extra_dice",
    ),
    ("renvoie (?:ses|les) DAMAGE|(?:reflects?|returns?) (?:its|the) DAMAGE", "deal stopped"),
    (
        "(?:lancez?|rolls?|throws?) ([1-5]) (?:des?|dice|die) .{0,20}(?:somme|total|sum)",
        "deal {0}d6",
    ),
    (
        "DAMAGE (?:aux |des )?(?:des )?doubles|doubles? (?:les |the )?(?:dice )?DAMAGE|"
        "(?:dice )?DAMAGE (?:is )?doubled",
        "deal dice_damage",
    ),
    ("(?:bloque la moitie|blocks? half)", "block dice_damage / 2"),
    ("(?:esquive|evite|dodges?)(?: tout| all| everything)?", "prevent incoming"),
    (
        "(?:bloquez?|blocks?|reduit de|reduces? by) #(?: DAMAGE| toute attaque aux des)?",
        "block {0}",
    ),
    ("(?:renvoie|riposte|counters?) #(?: DAMAGE)?", "deal {0}"),
    ("# DAMAGE (?:imparables?|unblockable)|# unblockable DAMAGE", "pierce {0}"),
    ("# DAMAGE|(?:inflige[zr]?|deals?|DAMAGE) #", "deal {0}"),
    ("(?:vole[zr]?|steals?) # manas?", "steal {0} mana"),
    (
        "FOE LOSES # manas?(?: dans la (?:cagnotte|reserve)| to the pool)?|drain[es]? # manas?",
        "foe loses {0} mana",
    ),
    ("FOE LOSES # LIFE", "foe loses {0} life"),
    ("FOE (?:defausse|discards|LOSES) # (?:carte|card)s?", "foe loses {0} cards"),
    ("LOSES # LIFE", "lose {0} life"),
    ("LOSES # manas?", "lose {0} mana"),
    ("(?:defaussez?|discards?) # (?:carte|card)s?", "lose {0} cards"),
    ("(?:pioche[zr]?|pige[zr]?|draws?|gagnez?|gains?) # (?:carte|card)s?", "gain {0} cards"),
    ("(?:soigne[zr]?|soin|heals?) #(?: LIFE)?|# LIFE", "gain {0} life"),
    ("# manas?", "gain {0} mana"),
    (
        "(?:tourne[zr]?|turns?|changez?) # (?:de vos |of your )?(?:des?|dice|"
        "die)(?: sur la face de votre choix| to any face)?",
        "gain {0} wilds",
    ),
    (
        "(?:4e|4eme|quatrieme|4th|fourth|extra) (?:lancer|roll)(?: en attaque)?|relance|rerolls?|"
        "lancer (?:supplementaire|de plus)",
        "gain 1 rolls",
    ),
]
_FILLERS = re.compile(
    r"\b(?:et|puis|and|then|vous|you|your|the|to|an?|une?|l[ae]?|si|if|gagne[zrs]?|gains?|"
    r"recupere[zr]?|inflige[zr]?|deals?|adversaire|foe|opponent)\b"
)
_FRENCH = re.compile(
    r"[àâçéèêîôû]|\b(?:dommages?|degats?|vies?|gagne\w*|perd\w*|vole\w*|bloque\w*|inflige\w*|"
    r"pioche\w*|soigne\w*|renvoie|esquive|l[ae]s?|une?|et|de|tout)\b"
)
_IN_FRENCH = {
    "foe gains": "l'adversaire gagne",
    "foe loses": "l'adversaire perd",
    "others lose": "les autres perdent",
    "foe.life": "adversaire.vie",
    "1 life": "1 vie",
    "if life": "si vie",
    "dice_damage": "dégâts_dés",
    "if": "si",
    "gain": "gagne",
    "lose": "perd",
    "steal": "vole",
    "deal": "inflige",
    "pierce": "perce",
    "block": "bloque",
    "prevent": "prévient",
    "life": "vies",
    "cards": "cartes",
    "card": "carte",
    "rolls": "lancers",
    "roll": "lancer",
    "wilds": "jokers",
    "wild": "joker",
    "incoming": "imminents",
    "stopped": "arrêtés",
    "regeneration": "régénération",
    "ward": "égide",
    "luck": "chance",
    "damage": "dégâts",
    "heal": "soin",
    "cost": "coût",
}


class Token(NamedTuple):
    name: str
    moment: str
    ability: str


@dataclass
class Gist:
    """What some prose seems to say. Its actions are in English."""

    is_french: bool
    actions: list[str] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    """Any of its condition ("if"), its moment ("at"), its "cost" and its "kind" of card."""
    tokens: list[Token] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def sentence(self, actions: list[str] | None = None) -> str:
        """Of all its actions or of some, in the language of the prose."""
        text = ", ".join(self.actions if actions is None else actions).replace(", if", "; if")
        return self.worded(
            f"if {self.notes['if']}: {text}" if text and "if" in self.notes else text
        )

    def worded(self, english: str) -> str:
        text = re.sub(r"\b(1 (?:card|roll|wild))s", r"\1", english)
        if not self.is_french:
            return text
        words = "|".join(map(re.escape, _IN_FRENCH))
        return re.sub(rf"\b(?:{words})\b", lambda word: _IN_FRENCH[word[0]], text).replace(
            ":", " :"
        )

    def fit(self, moment: Moment) -> None:
        """Reword what is not allowed at that moment, where there is another way to say it."""
        for at, action in enumerate(self.actions):
            if action.endswith(("rolls", "wilds")) and moment != "turn_start":
                self.actions[at] = "gain 1 luck"
                self.tokens.append(Token("luck", "turn_start", f"{action}, lose 1 luck"))
            elif moment not in ("attack", "defend", "hurt"):
                self.actions[at] = re.sub(r"\b(?:deal|pierce) (\w+)$", r"foe loses \1 life", action)

    def works(self, moment: Moment, tokens: tuple[str, ...]) -> bool:
        new = (self.worded(token.name) for token in self.tokens)
        names = [*tokens, *(name for name in new if not same_word(name, tokens))]
        return bool(self.actions) and is_allowed(self.sentence(), moment, names)


def gist_of(prose: str) -> Gist:
    gist = Gist(is_french=bool(_FRENCH.search(prose.lower())))
    text = unaccented(prose)
    found: dict[int, str] = {}
    for pattern, meaning, *token in _PHRASES:
        for match in re.finditer(_expanded(pattern), text):
            numbers = [_NUMBERS.get(word) or int(word) for word in match.groups() if word]
            if (more := numbers[1] - numbers[0] if "{more}" in meaning else 0) >= 0:
                found[match.start()] = meaning.format(*numbers, more=more)
                gist.tokens += [
                    Token(name.format(*numbers), at, does.format(*numbers))
                    for name, at, does in token
                ]
                text = text[: match.start()] + "\0" * len(match[0]) + text[match.end() :]
    for meaning in (part for start in sorted(found) for part in found[start].split(", ")):
        word, _, rest = meaning.partition(" ")
        if word in ("if", "at", "cost", "kind") and ":" not in rest:
            gist.notes[word] = rest
        else:
            gist.actions.append(meaning)
    gist.left_out = list(_left_out(prose, text))
    return gist


def _expanded(pattern: str) -> str:
    return rf"\b(?:{re.sub('|'.join(_PARTS), lambda part: _PARTS[part[0]], pattern)})\b"


def _left_out(prose: str, remains: str) -> Iterator[str]:
    for run in re.finditer(r"\w(?:[^\0]*\w)?", remains):
        if re.search(r"\w", _FILLERS.sub("", run[0])):
            yield prose[run.start() : run.end()]


class _Trial(NamedTuple):
    """Rules that hold one ability and nothing else."""

    game: Game
    tokens: Mapping[str, TokenEntry]
    series: Mapping[str, Series] = {}
    characters: Mapping[str, CharacterEntry] = {}
    cards: Mapping[str, Card] = {}


def is_allowed(sentence: str, moment: Moment, tokens: list[str]) -> bool:
    with suppress(ValueError):
        game = Game.model_construct(on=Moments.model_validate({moment: sentence}))  # type: ignore[call-arg]
        return not any(ability_mistakes(_Trial(game, dict.fromkeys(tokens, TokenEntry()))))
    return False
