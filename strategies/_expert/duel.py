"""One character's choices against another."""

import numpy as np
from numpy.typing import NDArray

from choc_sim import Rules, View

from .cards import Plays, best_cards, cards_of, chances_to_hold, places_of, values_of
from .keeping import keeping, of_kind, usual_shield_chance
from .lookahead import THEIR_LIFE, Games, expected, locate
from .outcomes import Floats, Moves
from .side import Side
from .tables import STORED_WIN, Tables


class Duel:
    """Each choice is made for some games of a view: those in which these two face each other."""

    def __init__(self, rules: Rules, side: Side, tables: Tables) -> None:
        self._rules, self._side, self._tables = rules, side, tables
        self.nbytes = sum(table.nbytes for table in tables)
        self._keeping = keeping(rules, side, tables.before_dice)
        self._shields, self._usually_shielded = of_kind(rules, "shield"), usual_shield_chance(rules)

    def use_power(self, view: View, games: Games) -> NDArray[np.bool_]:
        positions = self._positions(view, games)
        power, _ = expected(self._tables.turn_over, positions, self._side.power.outcomes)
        dice = values_of(self._before_dice(view, games, positions))
        # A good hand or a wider margin must not tempt it to put off a sure win.
        wins = (positions[THEIR_LIFE] <= self._side.power_damage) & (power >= STORED_WIN)
        return np.asarray(wins | (power >= dice))

    def choose_aim(self, view: View, games: Games) -> NDArray[np.uint8]:
        """The best aim. With a kill in reach, it counts on the card that it expects to play.

        Minding the hand earlier too takes a quarter more time for a tenth of a point.
        """
        positions, tables = self._positions(view, games), self._tables
        _, places = expected(tables.turn_over, positions, self._side.no_card.outcomes)
        if view.extra_dice:
            return tables.extra_aim.take(places)
        [near] = (positions[THEIR_LIFE] <= self._side.reach).nonzero()
        if len(near):
            plays = self._before_dice(view, games[near], positions.take(near, axis=1))
            places[near] = places_of(plays)
        return tables.aim.take(places)

    def choose_card(self, view: View, games: Games) -> NDArray[np.int8]:
        cards = self._after_dice(view, games, self._side.cards_after_hit)
        if not self._rules.readings.defence_on_miss:
            missed = (view.dice_damage + view.unblockable_damage)[games] == 0
            cards[missed] = self._after_dice(view, games[missed], self._side.cards_after_miss)
        return cards

    def _before_dice(self, view: View, games: Games, positions: Floats) -> Plays:
        # Counting the unseen cards takes time, so it waits until a card is really played.
        shielded = self._shielded(view, games, count_cards=False)
        table, cards = self._tables.before_dice, self._side.cards
        return best_cards(table, positions, view.hand, games, shielded, cards, self._keeping)

    def _after_dice(self, view: View, games: Games, cards: Moves) -> NDArray[np.int8]:
        shielded = self._shielded(view, games, count_cards=True)
        table, positions = self._tables.turn_over, self._positions(view, games)
        plays = best_cards(table, positions, view.hand, games, shielded, cards, self._keeping)
        return cards_of(plays)

    def _shielded(self, view: View, games: Games, count_cards: bool) -> Floats:
        if self._rules.readings.standing_shield:
            standing = view.standing_shields[view.opponent[games], games]
            return np.asarray(standing > 0, np.float32)
        if count_cards:
            hand_size = self._rules.game.hand_size
            return chances_to_hold(view.unseen, self._shields, hand_size).take(games)
        return np.full(len(games), self._usually_shielded, np.float32)

    def _positions(self, view: View, games: Games) -> Floats:
        their_life, their_mana = view.opponent_life - view.unblockable_damage, view.opponent_mana
        amounts = view.mana, their_mana, view.life, their_life, view.pool, view.dice_damage
        return locate(amounts, self._side.cells, games)
