"""One game of CHOC, played as at a table: the readable statement of the rules.

It shares nothing with the engine but the `Rules` model, and is slow on purpose.

A subclass can supply all the luck through `roll_for_a_series`, `roll_defence`, `top_card`,
`random_card` and `throw`. Every decision is a method of a player's bot.
"""

from .abilities import Effect
from .sentences import singular
from .table import CARD, CHARACTER, COUNTER, DEFENCE, DICE, GAME, POWER, UNBLOCKABLE, Table, Turn


class Game(Table):
    def play(self):
        self.set_up()
        while not self.over:
            self.take_turn()
        return self

    @property
    def over(self):
        return len(self.living) <= 1 or self.turns == self.rules.game.max_turns

    @property
    def winner(self):
        return self.living[0] if len(self.living) == 1 else None

    def set_up(self):
        for player in self.players:
            self.moment("setup", player)
        self.check(self.players[0])
        self.mover = next(iter(self.living), None)

    def take_turn(self):
        attacker, defender = self.mover, self.left_of(self.mover)
        self.now = Turn(self.rules, self.turns + 1, attacker, defender)
        self.moment("turn_start", attacker)
        self.check(attacker)
        if attacker.in_game and defender.in_game and not self.now.skipped:
            self.fight(attacker, defender)
        if attacker.in_game and defender.in_game:
            self.moment("turn_end", attacker)
            self.check(attacker)
        self.turns += 1
        self.mover = self.left_of(attacker)

    def fight(self, attacker, defender):
        can_pay = attacker.mana >= attacker.character.power_cost
        uses_power = can_pay and attacker.bot.use_power(self, attacker)
        if uses_power:
            self.use_power(attacker)
            rolls = self.readings.defence_after_power
        else:
            self.attack_with_dice(attacker, self.now.rolls, self.now.wilds)
            self.play_a_card(attacker, defender)
            self.moment("attack", attacker)
            rolls = self.readings.defence_on_miss or self.now.total(DICE, CARD, UNBLOCKABLE) > 0
        face = self.defend(defender, rolls)
        self.deal_damage(attacker, defender)
        fell = defender.life == 0
        if fell:
            self.moment("fall", defender)
        self.strike_back(attacker, defender, face)
        if attacker.life and defender.life:
            if uses_power:
                self.steal_and_drain(attacker, defender, attacker.character.power, POWER)
            self.steal_and_drain(defender, attacker, face, DEFENCE)
        self.check(attacker, already_fell=defender if fell else None)

    # Abilities

    def run(self, sentences, owner, source, sort=DICE):
        if sentences:
            Effect(self, owner, source, sort).run(sentences)

    def moment(self, moment, player):
        def run(carrier, source):
            if sentences := getattr(carrier.on, moment):
                player.note(source, uses=1)
                self.run(sentences, player, source)

        run(self.rules.game, GAME)
        run(player.character, CHARACTER)
        for name, token in self.rules.tokens.items():
            if player.tokens[singular(name)]:
                run(token, ("token", name))

    def check(self, first, already_fell=None):
        for player in [first, *self.opponents(first)]:
            if player.life == 0 and player is not already_fell:
                self.moment("fall", player)
        for player in self.living:
            if player.life == 0:
                self.eliminate(player)

    # The power and the dice

    def use_power(self, attacker):
        power = attacker.character.power
        attacker.note(POWER, uses=1)
        self.return_mana(attacker, attacker.character.power_cost)
        self.heal(attacker, power.heal, POWER)
        self.now.add(POWER, UNBLOCKABLE, power.damage)
        self.run(power.does, attacker, POWER, UNBLOCKABLE)

    def attack_with_dice(self, attacker, rolls, wilds, card=None):
        name = self.roll_for_a_series(attacker, rolls, wilds)
        if name is None:
            return
        series = attacker.character.series[name]
        source, sort = card or ("series", name), UNBLOCKABLE if series.unblockable else DICE
        attacker.note(source, uses=0 if card else 1)
        self.heal(attacker, series.heal, source)
        self.take_mana(attacker, series.mana, source)
        self.now.add(source, sort, series.damage)
        self.run(series.does, attacker, source, sort)

    def roll_for_a_series(self, player, rolls, wilds):
        dice = self.roll(5)
        for rolls_left in range(rolls - 1, 0, -1):
            kept = player.bot.keep(dice, rolls_left, wilds)
            dice = tuple(sorted(kept + self.roll(len(dice) - len(kept))))
        return player.bot.claim(dice, wilds)

    # The cards

    def play_a_card(self, attacker, defender):
        if attacker.hand:
            name = attacker.bot.choose_card(self, attacker)
            if name is None:
                assert self.readings.card_optional
                return
            card = attacker.cards[name]
            stands = self.readings.standing_shield and card.kind == "shield"
            attacker.lay_down(name, attacker.standing if stands else self.discards)
            if card.kind != "shield" and card.cost <= attacker.mana:
                self.return_mana(attacker, card.cost)
                self.resolve_card(attacker, defender, name)
        self.draw_up(attacker)

    def resolve_card(self, attacker, defender, name):
        card, source = attacker.cards[name], ("card", name)
        match card.kind:
            case "attack" if shield := self.shield(defender):
                self.now.stopped = card.amount
                self.run(defender.cards[shield].does, defender, ("card", shield))
                return
            case "attack":
                self.now.add(source, CARD, card.amount)
            case "extra_dice":
                self.attack_with_dice(attacker, self.rules.game.extra_rolls, 0, source)
            case "heal":
                self.heal(attacker, card.amount, source)
            case "mana":
                self.take_mana(attacker, card.amount, source)
            case "drain":
                self.return_mana(defender, card.amount)
            case "steal":
                victim = attacker.bot.choose_victim(self, attacker)
                self.steal(attacker, victim, card.amount, source)
        self.run(card.does, attacker, source, CARD)

    def shield(self, defender):
        """The shield that the defender gives up to stop an attack card, or None."""
        if self.readings.standing_shield:
            name = next((name for name in defender.cards if name in defender.standing), None)
            if name:
                defender.standing.remove(name)
                self.discards.append(name)
            return name
        name = defender.bot.choose_shield(self, defender) if defender.shields else None
        if name:
            defender.lay_down(name, self.discards)
            self.draw(defender, 1)
        return name

    # The defence and the damage

    def defend(self, defender, rolls):
        """Make the defence ready, and return the face that was read."""
        face = self.roll_defence(defender) if rolls else self.NO_FACE
        defender.note(DEFENCE, uses=int(rolls))
        self.run(face.does, defender, DEFENCE)
        self.now.block += face.block
        self.now.block_percent = face.block_percent
        self.now.add(DEFENCE, COUNTER, face.counter)
        self.moment("defend", defender)
        return face

    def roll_defence(self, defender):
        (shown,) = self.roll(1)
        return defender.character.defence[shown - 1]

    def deal_damage(self, attacker, defender):
        life = defender.life
        for blow in self.now.through():
            self.hurt(attacker, defender, blow.damage, blow.source)
        self.now.lost = life - defender.life
        self.now.blows = self.now.pending(COUNTER)

    def strike_back(self, attacker, defender, face):
        survived = defender.life > 0
        if survived:
            self.heal(defender, face.heal, DEFENCE)
            self.take_mana(defender, face.mana, DEFENCE)
            if self.now.lost:
                self.moment("hurt", defender)
        if survived or self.readings.dying_counter:
            first = [DEFENCE, *(("card", name) for name in self.rules.cards), GAME, CHARACTER]
            order = [*first, *(("token", name) for name in self.rules.tokens)]
            for blow in sorted(self.now.pending(COUNTER), key=lambda at: order.index(at.source)):
                self.hurt(defender, attacker, blow.damage, blow.source)

    def steal_and_drain(self, owner, other, carrier, source):
        self.steal(owner, other, carrier.steal, source)
        self.return_mana(other, carrier.drain)
