"""The recipes of docs/cookbook.md, with words that can be translated. A test keeps them alike."""

import tomllib
from typing import Literal, NamedTuple

from ..._base.messages import to_say
from .draft import Keys, Table

_LINES: dict[Table | Literal["game"], dict[str, str]] = {
    "cards": {
        to_say("Vampire: 2 damage, and you heal 2."): (
            'vampire = { kind = "attack", amount = 2, count = 2, does = "gain 2 life" }'
        ),
        to_say("Recoil: 6 damage, but you lose 3 life."): (
            'recoil = { kind = "attack", amount = 6, count = 2, does = "lose 3 life" }'
        ),
        to_say("Finisher: 2 damage, or 6 against a foe with 10 life or less."): (
            'finisher = { kind = "attack", amount = 2, count = 2, does = "if foe.life <= 10: '
            'deal 4" }'
        ),
        to_say("Meteor: 8 damage for 2 mana. Without the mana, it does nothing."): (
            'meteor = { kind = "attack", amount = 8, cost = 2, count = 2 }'
        ),
        to_say("Overcharge: 2 damage, and you may pay 2 mana for 3 more."): (
            'overcharge = { kind = "attack", amount = 2, count = 2, does = "may lose 2 mana, '
            'deal 3" }'
        ),
        to_say("Gamble: throw a die. On 4 or more, deal that much. Otherwise lose 1 life."): (
            'gamble = { kind = "attack", count = 2, does = "if d6 >= 4: deal die else lose 1 '
            'life" }'
        ),
        to_say(
            "Earthquake: every opponent loses 2. Only the defender can use a shield, which saves "
            "them all."
        ): 'earthquake = { kind = "attack", amount = 2, count = 2, does = "others lose 2 life" }',
        to_say("Combo: 1 damage, or 4 if your dice did damage this turn."): (
            'combo = { kind = "attack", amount = 1, count = 2, does = "if dice_damage: deal 3" }'
        ),
        to_say("Mirror: stops an attack card, and sends its amount back."): (
            'mirror = { kind = "shield", count = 2, does = "deal stopped" }'
        ),
        to_say("Fortress: stops an attack card, and blocks 3 of the dice damage too."): (
            'fortress = { kind = "shield", count = 2, does = "block 3" }'
        ),
        to_say("Snipe: 3 damage that no shield or block stops."): (
            'snipe = { kind = "special", count = 2, does = "pierce 3" }'
        ),
        to_say("Insight: draw two cards."): (
            'insight = { kind = "special", count = 2, does = "gain 2 cards" }'
        ),
        to_say("Sabotage: the foe discards a card at random."): (
            'sabotage = { kind = "special", count = 2, does = "foe loses 1 card" }'
        ),
        to_say("Blood pact: trade 3 life for 2 mana."): (
            'pact = { kind = "special", count = 2, does = "lose 3 life, gain 2 mana" }'
        ),
        to_say(
            "Life swap: if the foe has more life than you, exchange lives, as far as you can heal."
        ): (
            'swap = { kind = "special", count = 1, does = "gain foe.life - life life, foe loses '
            'foe.life - life life" }'
        ),
    },
    "tokens": {
        to_say(
            "Poison: lose 2 life at the start of your turn, for as many turns as you have tokens."
        ): 'poison = { on.turn_start = "lose 2 life, lose 1 poison" }',
        to_say(
            "Burn: lose 1 life for each token at the end of your turn. Then one token goes out."
        ): 'burn = { max = 5, on.turn_end = "lose burn life, lose 1 burn" }',
        to_say(
            "Regeneration: heal 2 at the start of your turn, for as many turns as you have tokens."
        ): 'regeneration = { on.turn_start = "gain 2 life, lose 1 regeneration" }',
        to_say("Ward: each token absorbs 1 damage of an attack or a power, and is used up."): (
            'ward = { max = 8, on.defend = "prevent min(wards, incoming), lose incoming wards" }'
        ),
        to_say("Stun: miss your next turn."): (
            'stun = { max = 1, on.turn_start = "skip, lose 1 stun" }'
        ),
        to_say("Frost: one roll fewer on your next turn."): (
            'frost = { max = 1, on.turn_start = "lose 1 roll, lose 1 frost" }'
        ),
        to_say(
            "Charge: your next dice that do damage deal 1 more for each token, and spend them all."
        ): 'charge = { on.attack = "if dice_damage: deal charges, lose charges charges" }',
        to_say("Time bomb: one token goes each turn, and the last one costs you 8 life."): (
            'fuse = { on.turn_end = "lose 1 fuse; if not fuse: lose 8 life" }'
        ),
        to_say("Second life: when you fall, come back once with 10 life."): (
            'soul = { max = 1, on.fall = "gain 10 life, lose 1 soul" }'
        ),
    },
    "characters": {
        to_say("Fourth roll: roll the dice once more each turn."): (
            'on.turn_start = "gain 1 roll"'
        ),
        to_say(
            "Loaded die: you may pay 1 mana to turn one die to any face after your last roll."
        ): 'on.turn_start = "may lose 1 mana, gain 1 wild"',
        to_say("Berserk: at 15 life or less, your blockable dice damage is doubled."): (
            'on.attack = "if life <= 15: deal dice_damage"'
        ),
        to_say("Armour: block 1 of every attack by the dice."): 'on.defend = "block 1"',
        to_say("Stone skin: no attack or power takes more than 5 life from you."): (
            'on.defend = "prevent incoming - 5"'
        ),
        to_say("Mana shield: you may pay 1 mana to prevent 3 damage, when that much is coming."): (
            'on.defend = "if incoming >= 3: may lose 1 mana, prevent 3"'
        ),
        to_say("Thorns: whoever hurts you loses 1 life."): 'on.hurt = "deal 1"',
        to_say("Fury: gain 1 mana for every 4 life that one attack takes from you."): (
            'on.hurt = "gain lost / 4 mana"'
        ),
        to_say("Last word: when you fall, your foe loses 5 life."): (
            'on.fall = "foe loses 5 life"'
        ),
        to_say("Lucky strike: the power deals the total of two dice."): (
            'power = { does = "deal 2d6" }'
        ),
        to_say(
            "All in: the power deals 4, and spends the rest of your mana for 2 more damage each."
        ): 'power = { damage = 4, does = "deal 2 * mana, lose mana mana" }',
        to_say("Dodge: a six avoids all the damage, of any sort."): (
            'defence = [{}, {}, {}, {}, {}, { does = "prevent incoming" }]'
        ),
        to_say("Riposte: a five or a six sends half of the dice damage back, rounded down."): (
            'defence = [{}, {}, {}, {}, { does = "deal dice_damage / 2" }, { does = "deal '
            'dice_damage / 2" }]'
        ),
    },
    "series": {
        to_say(
            "Symbols: with swords on faces 1 to 3 and a star on 6, three swords and a star deal 5."
        ): 'swords = { needs = "123 123 123 6", damage = 5 }',
        to_say("Pickpocket: a full house deals 4 and steals 1 mana."): (
            'full_house = { damage = 4, does = "steal 1 mana" }'
        ),
    },
    "game": {
        to_say("Head start: whoever does not move first begins with an extra card."): (
            'on.setup = "if seat > 1: gain 1 card"'
        ),
        to_say(
            "Catching up: gain 1 mana at the start of your turn if you are 10 life or more behind."
        ): 'on.turn_start = "if foe.life - life >= 10: gain 1 mana"',
        to_say("Sudden death: after the game's 20th turn, each turn costs its player 3 life."): (
            'on.turn_end = "if turn > 20: lose 3 life"'
        ),
    },
}


class Recipe(NamedTuple):
    table: Table | Literal["game"]
    meaning: str
    line: str
    """As a rules file has it."""

    @property
    def name(self) -> str:
        return self.line.partition(" ")[0]

    @property
    def keys(self) -> Keys:
        """Those of a card, a series or a token; or some of a character's or of the game's."""
        keys = tomllib.loads(self.line)
        return keys if self.table in ("characters", "game") else dict(keys[self.name])


RECIPES = [Recipe(table, *each) for table, lines in _LINES.items() for each in lines.items()]
