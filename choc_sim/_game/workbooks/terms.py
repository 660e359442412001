"""The words that cells hold in place of the rules' own, in English and French."""

from collections.abc import Mapping
from typing import NamedTuple

from ..._base.messages import say, to_say
from ..._base.spreadsheets.headers import Vocabulary, gist


class Term(NamedTuple):
    label: str
    """In English."""
    others: str
    """Its other spellings, between bars. The first is the French for the label."""

    @property
    def spellings(self) -> list[str]:
        return [self.label, *self.others.split("|")]

    def said(self) -> str:
        """In the reader's language, unless that would write a workbook which cannot be read."""
        said = say(self.label)
        return said if gist(said) in map(gist, self.spellings) else self.label


class Terms(Vocabulary[str]):
    """Each is also spelt as its key."""

    def __init__(self, terms: Mapping[str, Term]) -> None:
        super().__init__({key: [*term.spellings, key] for key, term in terms.items()})
        self.terms = terms

    def said(self, key: str) -> str:
        return self.terms[key].said()

    def choices(self) -> list[str]:
        return [term.said() for term in self.terms.values()]


KINDS = Terms(
    {
        "attack": Term(to_say("attack"), "attaque|dégâts|dommages|damage"),
        "shield": Term(to_say("shield"), "bouclier|blocage|block|parade"),
        "heal": Term(to_say("heal"), "soin|vie|vie +|life|healing|guérison"),
        "mana": Term(to_say("mana"), "mana|mana +|+ mana|gain de mana"),
        "drain": Term(to_say("drain"), "drain|mana -|- mana|perte de mana|drainage"),
        "steal": Term(to_say("steal"), "vol|voleur|vol de mana|thief|theft"),
        "extra_dice": Term(to_say("extra dice"), "dés supplémentaires|dés|dés +|dice|dés bonus"),
        "special": Term(to_say("special"), "spéciale|spécial"),
        "blank": Term(to_say("blank"), "vierge|blanche|vide"),
    }
)
PATTERNS = Terms(
    {
        "pair": Term(to_say("pair"), "paire|one pair|une paire|2 pareils|2 of a kind"),
        "two_pairs": Term(to_say("two pairs"), "double paire|deux paires|2 paires|2 pairs"),
        "three_of_a_kind": Term(
            to_say("three of a kind"), "brelan|3 pareils|3 identiques|3 of a kind"
        ),
        "small_straight": Term(to_say("small straight"), "petite suite|suite de 4"),
        "full_house": Term(to_say("full house"), "main pleine|full"),
        "four_of_a_kind": Term(
            to_say("four of a kind"), "carré|4 pareils|4 identiques|4 of a kind"
        ),
        "large_straight": Term(to_say("large straight"), "grande suite|suite de 5"),
        "five_of_a_kind": Term(
            to_say("five of a kind"),
            "cinq pareils|5 pareils|5 identiques|cinq identiques|5 of a kind|choc|yams|yam's|"
            "yahtzee",
        ),
    }
)
ANSWERS = Terms(
    {
        "true": Term(to_say("yes"), "oui|vrai|y|o|x|1|imparable|unblockable"),
        "false": Term(to_say("no"), "non|faux|n|0|-"),
    }
)
NUMBERS = Terms(
    {
        "cost": Term(to_say("cost"), "coût|coûte"),
        "damage": Term(to_say("damage"), "dégâts|dommages"),
        "block": Term(to_say("block"), "bloque|blocage"),
        "heal": Term(to_say("heal"), "soin|soigne|vie|life|pv"),
        "mana": Term(to_say("mana"), "mana"),
        "counter": Term(to_say("counter"), "riposte|renvoie|renvoi"),
        "steal": Term(to_say("steal"), "vol|vole"),
        "drain": Term(to_say("drain"), "drain|draine"),
    }
)
"""Those of a power or a defence face, as in "block 2, counter 1"."""
MOMENTS = Terms(
    {
        "setup": Term(to_say("At setup"), "Mise en place|Début de partie"),
        "turn_start": Term(to_say("At turn start"), "Début de tour|Au début du tour|Start of turn"),
        "attack": Term(to_say("On attack"), "En attaque|Attaque|À l'attaque"),
        "defend": Term(to_say("On defend"), "En défense|On defence|On defense"),
        "fall": Term(to_say("On fall"), "À terre|Chute|À 0 vie"),
        "hurt": Term(to_say("When hurt"), "Si blessé|Blessé|Blessure|On hurt"),
        "turn_end": Term(to_say("At turn end"), "Fin de tour|À la fin du tour|End of turn"),
    }
)
WORDS = Terms(
    {
        "nothing": Term(to_say("nothing"), "rien|none|aucun|aucune|aucun effet|néant|-|n/a"),
        "setting": Term(to_say("Setting"), "Réglage"),
        "value": Term(to_say("Value"), "Valeur"),
        "help": Term(to_say("Help"), "Aide"),
        "changed": Term(to_say("Changed"), "Modifié"),
        "total": Term(
            "Total",
            "Total|Totaux|Somme|Sum|Sous-total|Subtotal|Total général|Grand total|Total des cartes|"
            "Total cards",
        ),
    }
)
