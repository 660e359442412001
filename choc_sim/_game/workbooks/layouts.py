"""The sheets of a workbook of rules, and the columns of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..._base.messages import to_say
from ..._base.mistakes import Key, dotted
from ..._base.spreadsheets.headers import Vocabulary
from . import forms
from .forms import FLAG, NUMBER, SENTENCE, Form
from .terms import MOMENTS, Term, Terms

NAME: Key = ("entry",)
OWNER: Key = ("owner",)
"""The paths of the two columns that say which thing a row is."""


class Column(NamedTuple):
    path: Key
    """Of its value, within the thing that a row is."""
    form: Form
    term: Term
    help: str = ""
    """Only the columns that have some are in a new workbook."""


@dataclass(frozen=True)
class Layout:
    key: str
    term: Term
    columns: tuple[Column, ...]
    telling: tuple[str, ...]
    """A table that has a column for one of these keys may be of this sort."""

    @cached_property
    def vocabulary(self) -> Vocabulary[Column]:
        """A header may also be the key of a TOML file, with or without the tables around it."""
        return Vocabulary(
            {column: [*column.term.spellings, *_keys(column)] for column in self.columns}
        )

    def column(self, path: Key) -> Column:
        """The one of a new workbook that holds this value."""
        holding = (
            each for each in self.columns if each.help and each.path == path[: len(each.path)]
        )
        return max(holding, key=lambda column: len(column.path))


def _keys(column: Column) -> Iterator[str]:
    if column.path not in (NAME, OWNER, ("on",)):
        yield from (dotted(column.path[at:]) for at in range(len(column.path)))


def _column(path: str, form: Form, label: str, others: str, help: str = "") -> Column:
    return Column(tuple(path.split(".")), form, Term(label, others), help)


def _name(others: str, help: str) -> Column:
    return Column(NAME, forms.NAME, Term(to_say("Name"), f"Nom|{others}"), help)


def _effect(help: str) -> Column:
    return _column("does", SENTENCE, to_say("Effect"), "Effet|Capacité|Ability|Effet spécial", help)


def _moments(*path: str) -> Iterator[Column]:
    for moment, help in _AT_EACH_MOMENT.items():
        yield Column((*path, "on", moment), SENTENCE, MOMENTS.terms[moment], help)


_AT_EACH_MOMENT = {
    "setup": to_say('Once, before the first turn, as in "gain 1 card".'),
    "turn_start": to_say('At the start of its owner\'s turn, as in "gain 1 roll".'),
    "attack": to_say('After its owner\'s dice and card, as in "if life <= 15: deal 2".'),
    "defend": to_say('When its owner is attacked, before the damage, as in "block 1".'),
    "fall": to_say('When its owner is at 0 life, as in "foe loses 5 life".'),
    "hurt": to_say('When an attack has taken life from its owner, as in "deal 1".'),
    "turn_end": to_say('At the end of its owner\'s turn, as in "lose 1 life".'),
}
_EACH_FACE = {
    to_say("Face 1"): to_say(
        'What the defence die does on a 1: "nothing", or numbers such as "block 2".'
    ),
    to_say("Face 2"): to_say("The numbers are block, heal, mana, counter, steal and drain."),
    to_say("Face 3"): to_say('A face may have several numbers: "block 1, counter 2".'),
    to_say("Face 4"): to_say('A face may block a share of the damage: "block 50%".'),
    to_say("Face 5"): to_say('A face may have an ability: "foe gains 1 poison".'),
    to_say("Face 6"): to_say('Numbers come before an ability: "block 1; gain 1 card".'),
}
_APPROXIMATE = _column(
    "approximate",
    forms.TEXT,
    to_say("Approximate"),
    "Approximation|Approximatif",
    to_say("A note on what could not be entered. It is shown beside the verdicts."),
)
_TALENTS = _column(
    "on",
    forms.TALENTS,
    "Talent",
    "Talent|Talent passif|Passif|Passive|Passive talent|Passive ability|Capacité|Capacité passive|"
    "Ability|Effet|Effect",
)

GAME = Layout(
    "game",
    Term(to_say("Game"), "Jeu|Règles|Rules|Partie|Paramètres|Réglages|Settings"),
    (
        _column(
            "name",
            forms.NAME,
            to_say("Name"),
            "Nom|Nom du jeu|Titre|Title|Game name",
            to_say("What reports call the game."),
        ),
        _column(
            "assumed",
            FLAG,
            to_say("Assumed values"),
            "Valeurs supposées|Supposé",
            to_say("Whether the numbers are stand-ins. Choose no once they are the real ones."),
        ),
        _column(
            "game.start_life",
            NUMBER,
            to_say("Starting life"),
            "Vie de départ|Vie|Vie initiale|Points de vie|Points de vie de départ|PV|PV de départ|"
            "Life",
            to_say("The life that a player starts with, unless its character has its own."),
        ),
        _column(
            "game.hand_size",
            NUMBER,
            to_say("Hand size"),
            "Cartes en main|Taille de la main|Main|Main de départ|Hand|Cards in hand",
            to_say("The cards in each hand. With 0, the game has no cards."),
        ),
        _column(
            "game.mana_pool",
            NUMBER,
            to_say("Mana pool"),
            "Réserve de mana|Réserve|Cagnotte|Cagnotte de mana|Jetons de mana|Pool",
            to_say("All the mana tokens in the game."),
        ),
        _column(
            "game.power_cost",
            NUMBER,
            to_say("Power cost"),
            "Coût du pouvoir",
            to_say("The mana that a power costs, unless it has its own cost."),
        ),
        _column(
            "game.rolls",
            NUMBER,
            to_say("Rolls"),
            "Lancers|Nombre de lancers|Lancers par tour|Rolls per turn",
            to_say("How many times a player may roll the dice in a turn."),
        ),
        _column(
            "game.extra_rolls",
            NUMBER,
            to_say("Extra rolls"),
            "Lancers supplémentaires|Lancers bonus",
            to_say("How many rolls an extra-dice card gives."),
        ),
        _column(
            "game.start_mana",
            forms.SEATS,
            to_say("Starting mana"),
            "Mana de départ|Mana initial",
            to_say('The mana that each seat starts with, as in "0 1 1 2".'),
        ),
        _column(
            "game.max_turns",
            NUMBER,
            to_say("Most turns"),
            "Tours maximum|Tours max|Limite de tours|Turn limit",
            to_say("A game still undecided after this many turns is a time-out."),
        ),
        _column(
            "readings.overheal",
            NUMBER,
            to_say("Overheal"),
            "Soin au-delà du maximum|Sursoin",
            to_say("How far healing may take a player above its starting life."),
        ),
        _column(
            "readings.card_optional",
            FLAG,
            to_say("Card optional"),
            "Carte facultative|Carte optionnelle",
            to_say("Whether the attacker may play no card."),
        ),
        _column(
            "readings.block_covers_card",
            FLAG,
            to_say("Block covers card"),
            "Le blocage couvre la carte",
            to_say("Whether a block also stops damage from an attack card."),
        ),
        _column(
            "readings.defence_on_miss",
            FLAG,
            to_say("Defence on miss"),
            "Défense sans dégâts|Defense on miss",
            to_say("Whether the defender rolls even when no damage is coming."),
        ),
        _column(
            "readings.defence_after_power",
            FLAG,
            to_say("Defence after power"),
            "Défense après un pouvoir|Défense après pouvoir|Defense after power",
            to_say("Whether the defender rolls after a power. Its block then does nothing."),
        ),
        _column(
            "readings.dying_counter",
            FLAG,
            to_say("Dying counter"),
            "Riposte en mourant",
            to_say("Whether the counter of an eliminated defender still lands."),
        ),
        _column(
            "readings.standing_shield",
            FLAG,
            to_say("Standing shield"),
            "Bouclier posé",
            to_say(
                "Whether a shield is played in advance, and stays until it stops an attack card."
            ),
        ),
        *_moments("game"),
    ),
    telling=("game",),
)

SERIES = Layout(
    "series",
    Term(to_say("Series"), "Séries|Plateau|Board|Combinaisons"),
    (
        _name(
            "Série|Series|Nom de la série",
            to_say("Any name. One such as Full house needs no pattern."),
        ),
        Column(
            OWNER,
            forms.NAME,
            Term(to_say("Character"), "Personnage|Héros|Hero"),
            to_say(
                "Empty for everybody. With a name, the row replaces the whole payout for that "
                "character."
            ),
        ),
        _column(
            "pattern",
            forms.PATTERN,
            to_say("Pattern"),
            "Combinaison|Motif|Figure",
            to_say("What the dice must show."),
        ),
        _column(
            "damage", NUMBER, to_say("Damage"), "Dégâts|Dommages", to_say("Damage to the defender.")
        ),
        _column("mana", NUMBER, to_say("Mana"), "Mana", to_say("Mana taken from the pool.")),
        _column(
            "heal",
            NUMBER,
            to_say("Heal"),
            "Soin|Vie|Life|PV",
            to_say("Life that the attacker regains."),
        ),
        _column(
            "unblockable",
            FLAG,
            to_say("Unblockable"),
            "Imparable",
            to_say("Whether the damage ignores the defender's block."),
        ),
        _effect(to_say('An ability that runs when it is claimed, as in "steal 1 mana".')),
        _column(
            "faces",
            forms.FACES,
            to_say("Faces"),
            "Faces",
            to_say('For a pattern of equal faces: the only ones that count, as in "5 6".'),
        ),
        _column(
            "needs",
            forms.TEXT,
            to_say("Needs"),
            "Dés requis|Requiert",
            to_say('Instead of a pattern: what each die may show, as in "123 123 6 6".'),
        ),
        _APPROXIMATE,
    ),
    telling=("pattern", "needs", "damage", "unblockable"),
)

CHARACTERS = Layout(
    "characters",
    Term(to_say("Characters"), "Personnages|Héros|Heroes|Persos"),
    (
        _name(
            "Personnage|Héros|Character|Hero|Nom du personnage",
            to_say("One row for each character."),
        ),
        _column(
            "start_life",
            NUMBER,
            to_say("Life"),
            "Vie|Vie de départ|Points de vie|PV|Starting life|HP",
            to_say("Its starting life, if that is not the game's."),
        ),
        _column(
            "power.cost",
            NUMBER,
            to_say("Power cost"),
            "Coût du pouvoir|Pouvoir coût|Coût",
            to_say("In mana, if it is not the game's."),
        ),
        _column(
            "power.damage",
            NUMBER,
            to_say("Power damage"),
            "Dégâts du pouvoir|Dommages du pouvoir|Pouvoir dégâts|Pouvoir dommages|Dégâts|Dommages",
            to_say("Damage that cannot be blocked."),
        ),
        _column(
            "power.heal",
            NUMBER,
            to_say("Power heal"),
            "Soin du pouvoir|Pouvoir soin|Pouvoir vie|Power life|Soin",
            to_say("Life that the attacker regains."),
        ),
        _column(
            "power.steal",
            NUMBER,
            to_say("Power steal"),
            "Vol du pouvoir|Pouvoir vol|Vol",
            to_say("Mana taken from the defender."),
        ),
        _column(
            "power.drain",
            NUMBER,
            to_say("Power drain"),
            "Drain du pouvoir|Pouvoir drain",
            to_say("Mana that the defender returns to the pool."),
        ),
        _column(
            "power",
            forms.POWER,
            to_say("Power effect"),
            "Effet du pouvoir|Pouvoir effet|Pouvoir|Power does",
            to_say('An ability that runs when the power is used, as in "deal 2d6".'),
        ),
        *(
            Column(
                ("defence", at),
                forms.FACE,
                Term(label, f"{label}|Défense {at + 1}|Dé {at + 1}"),
                help,
            )
            for at, (label, help) in enumerate(_EACH_FACE.items())
        ),
        _column(
            "defence", forms.DEFENCE, "Defence", "Défense|Dé de défense|Defence die|Defense die"
        ),
        *_moments(),
        _TALENTS,
        _APPROXIMATE,
    ),
    telling=("power", "defence"),
)

CARDS = Layout(
    "cards",
    Term(to_say("Cards"), "Cartes|Deck|Pioche|Paquet"),
    (
        _name(
            "Carte|Card|Titre|Title|Nom de la carte|Card name",
            to_say("One row for each type of card."),
        ),
        _column(
            "kind",
            forms.KIND,
            to_say("Kind"),
            "Famille|Type|Family|Type de carte|Card type|Catégorie|Category",
            to_say("What it does. A special card has only its effect."),
        ),
        _column(
            "count",
            forms.COPIES,
            to_say("Copies"),
            "Exemplaires|Qté|Quantité|Nombre|Nb|Nb d'exemplaires|Nombre d'exemplaires|"
            "Nombre de cartes|Nb de cartes|Nbre|Ex.|Quantity|Qty",
            to_say("How many copies the deck holds."),
        ),
        _column(
            "amount",
            NUMBER,
            to_say("Amount"),
            "Valeur|Montant|Value",
            to_say("How much damage, life or mana. Shields and extra dice have none."),
        ),
        _column(
            "cost",
            NUMBER,
            to_say("Cost"),
            "Coût|Coût en mana|Mana cost",
            to_say("The mana paid to play it. A shield has none."),
        ),
        _effect(to_say('What it does besides its amount, as in "if foe.life <= 10: deal 4".')),
        _APPROXIMATE,
    ),
    telling=("kind", "count", "amount"),
)

TOKENS = Layout(
    "tokens",
    Term(to_say("Tokens"), "Jetons|Marqueurs|Pions"),
    (
        _name(
            "Jeton|Token|Marqueur",
            to_say('One word, which abilities then use: "foe gains 2 poison".'),
        ),
        _column(
            "max",
            NUMBER,
            to_say("Max"),
            "Maximum|Plafond|Limite|Limit",
            to_say("The most that one player holds: 99 if empty."),
        ),
        *_moments(),
        _TALENTS,
        _APPROXIMATE,
    ),
    telling=("max", "on"),
)

LAYOUTS = {layout.key: layout for layout in (GAME, SERIES, CHARACTERS, CARDS, TOKENS)}
SHEETS = Terms({key: layout.term for key, layout in LAYOUTS.items()})


def is_header(text: str) -> bool:
    return any(layout.vocabulary.meaning(text) for layout in LAYOUTS.values())
