"""A game that keeps the figures of a tally, as a Counter keyed by (field, *position)."""

from collections import Counter
from itertools import pairwise

from .game import Game


class CountedGame(Game):
    def set_up(self):
        self.opening_hands = [set(player.hand) for player in self.players]
        self.pool_ran_dry = False
        self.leaders = []
        self.behind_at_mid_game = None
        super().set_up()
        if self.over:
            self.end_round()

    def take_turn(self):
        attacker = self.mover
        super().take_turn()
        self.pool_ran_dry |= self.pool == 0
        if self.over or self.mover.seat < attacker.seat:
            self.end_round()

    def end_round(self):
        most_life = max(player.life for player in self.players)
        ahead = [player for player in self.players if player.life == most_life]
        if len(ahead) == 1:
            self.leaders += ahead
        halfway = any(2 * player.life <= player.character.start_life for player in self.players)
        if halfway and not self.over and self.behind_at_mid_game is None:
            self.behind_at_mid_game = [player for player in self.players if player not in ahead]

    def figures(self):
        figures = Counter(
            {
                ("games",): 1,
                ("draws",): not self.living,
                ("timeouts",): len(self.living) > 1,
                ("turns",): self.turns,
                ("lengths", self.turns): 1,
                ("dry_pools",): self.pool_ran_dry,
                ("lead_changes",): sum(old is not new for old, new in pairwise(self.leaders)),
                ("comebacks",): self.winner in (self.behind_at_mid_game or ()),
                ("winner_life",): self.winner.life if self.winner else 0,
            }
        )
        for player in self.players:
            seat, won = player.seat, player is self.winner
            figures["wins", seat] = won
            for card in self.opening_hands[seat]:
                figures["dealt", seat, card], figures["dealt_wins", seat, card] = 1, won
            for card in self.rules.cards:
                if player.actions[("card", card), "uses"]:
                    figures["played", seat, card], figures["played_wins", seat, card] = 1, won
            for (source, measure), amount in player.actions.items():
                if source:
                    figures["actions", seat, source, measure] = amount
            for source, amount in player.life_lost.items():
                figures["life_lost", seat, source] = amount
        return +figures
