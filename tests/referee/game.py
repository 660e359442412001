"""One game of CHOC, played as at a table: the readable statement of the rules.

It shares nothing with the engine but the `Rules` model, and is slow on purpose.
"""

from .dice import DICE
from .table import DEFENCE, POWER, Blow, Table


class Game(Table):
    def play(self):
        while not self.over:
            self.take_turn()
        return self

    @property
    def over(self):
        return len(self.living) <= 1 or self.turns == self.rules.game.max_turns

    @property
    def winner(self):
        return self.living[0] if len(self.living) == 1 else None

    def take_turn(self):
        attacker = self.mover
        defender = self.left_of(attacker)
        can_pay = attacker.mana >= attacker.character.power_cost
        if can_pay and attacker.bot.use_power(self, attacker):
            self.power_turn(attacker, defender)
        else:
            self.dice_turn(attacker, defender)
        self.turns += 1
        self.mover = self.left_of(attacker)

    def power_turn(self, attacker, defender):
        power = attacker.character.power
        attacker.note(POWER, uses=1)
        self.return_mana(attacker, attacker.character.power_cost)
        self.heal(attacker, power.heal, POWER)
        blows = [Blow(POWER, power.damage, blockable=False)]
        face = self.defend(attacker, defender, blows, self.readings.defence_after_power)
        self.steal_and_drain(attacker, defender, power, POWER)
        self.steal_and_drain(defender, attacker, face, DEFENCE)

    def dice_turn(self, attacker, defender):
        blows = self.attack_with_dice(attacker, self.rules.game.rolls)
        blows += self.play_a_card(attacker, defender)
        rolls = self.readings.defence_on_miss or any(blow.damage for blow in blows)
        face = self.defend(attacker, defender, blows, rolls)
        self.steal_and_drain(defender, attacker, face, DEFENCE)

    # The dice

    def attack_with_dice(self, attacker, rolls, card=None):
        name = self.roll_for_a_series(attacker, rolls)
        if name is None:
            return []
        series = attacker.character.series[name]
        source = card or ("series", name)
        attacker.note(source, uses=0 if card else 1)
        self.take_mana(attacker, series.mana, source)
        self.heal(attacker, series.heal, source)
        return [Blow(source, series.damage, blockable=not series.unblockable)]

    def roll_for_a_series(self, player, rolls):
        dice = self.roll(DICE)
        for rolls_left in range(rolls - 1, 0, -1):
            kept = player.bot.keep(dice, rolls_left)
            dice = tuple(sorted(kept + self.roll(DICE - len(kept))))
        return player.bot.claim(dice)

    # The cards

    def play_a_card(self, attacker, defender):
        blows = []
        if attacker.hand:
            name = attacker.bot.choose_card(self, attacker)
            if name is None:
                assert self.readings.card_optional
                return []
            stands = self.readings.standing_shield and attacker.cards[name].kind == "shield"
            attacker.lay_down(name, attacker.standing if stands else self.discards)
            blows = self.resolve_card(attacker, defender, name)
        self.draw_up(attacker)
        return blows

    def resolve_card(self, attacker, defender, name):
        card, source = attacker.cards[name], ("card", name)
        match card.kind:
            case "attack" if not self.shield(defender):
                return [Blow(source, card.amount, blockable=self.readings.block_covers_card)]
            case "extra_dice":
                return self.attack_with_dice(attacker, self.rules.game.extra_rolls, source)
            case "heal":
                self.heal(attacker, card.amount, source)
            case "mana":
                self.take_mana(attacker, card.amount, source)
            case "drain":
                self.return_mana(defender, card.amount)
            case "steal":
                victim = attacker.bot.choose_victim(self, attacker)
                self.steal(attacker, victim, card.amount, source)
        return []

    def shield(self, defender):
        """Whether the defender stops the attack card."""
        if self.readings.standing_shield:
            if not defender.standing:
                return False
            self.discards.append(defender.standing.pop(0))
            return True
        name = defender.bot.choose_shield(self, defender) if defender.shields else None
        if name is None:
            return False
        defender.lay_down(name, self.discards)
        self.draw_up(defender)
        return True

    # The defence and the damage

    def defend(self, attacker, defender, blows, rolls):
        """Deal the pending damage, and return the defence face that was read."""
        face = self.roll_defence(defender) if rolls else self.NO_FACE
        defender.note(DEFENCE, uses=int(rolls))
        for source, damage in damage_through(face, blows):
            self.hurt(attacker, defender, damage, source)
        if defender.alive:
            self.heal(defender, face.heal, DEFENCE)
            self.take_mana(defender, face.mana, DEFENCE)
        if defender.alive or self.readings.dying_counter:
            self.hurt(defender, attacker, face.counter, DEFENCE)
        for player in (attacker, defender):
            if not player.alive:
                self.eliminate(player)
        return face

    def roll_defence(self, defender):
        (shown,) = self.roll(1)
        return defender.character.defence[shown - 1]

    def steal_and_drain(self, owner, other, effect, source):
        if owner.alive and other.alive:
            self.steal(owner, other, effect.steal, source)
            self.return_mana(other, effect.drain)


def damage_through(face, blows):
    """What is left of each blow after the face. A block is spent on the blows in their order."""
    blockable = sum(blow.damage for blow in blows if blow.blockable)
    stopped = min(face.block, blockable)
    stopped += (blockable - stopped) * face.block_percent // 100
    for blow in blows:
        share = min(stopped, blow.damage) if blow.blockable else 0
        stopped -= share
        yield blow.source, blow.damage - share
