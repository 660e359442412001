"""The referee, made to replay a game of the engine's with the same luck.

From the engine it takes only what chance decides, and the choice among moves that its own bot
likes equally. It works out everything else itself, and compares the state after every turn.
"""

from collections import Counter, defaultdict, deque
from random import Random

from choc_sim._engine.engine import Engine
from choc_sim._game.gameplay.clauses import Structure
from choc_sim._game.gameplay.seating import ways_to_roll
from tests.engine.translating import figures_of, players_of
from tests.referee.bots import Random as RandomBot
from tests.referee.bots import seat_bots
from tests.referee.counting import CountedGame

# The events that tell of luck or of a choice. The referee must call for every one.
TAKEN = ("draw", "discard", "throw", "dice", "face", "power", "card", "shield", "victim", "option")


def assert_same_games(case, games, seed=7):
    """The interpreter's every turn, and the compiled engine's tally. Returns the figures."""
    engine, players = Engine(case.rules, seed), players_of(case.lineup)
    figures = Counter()
    for events in engine.watch(players, games, case.blank):
        figures += Shadow(case, events).play().figures()
    tallied = figures_of(engine.tally(players, games, case.blank), case)
    assert tallied == figures, f"engine has {tallied - figures} more, {figures - tallied} fewer"
    return figures


class Shadow(CountedGame):
    def __init__(self, case, events):
        self.card_names, self.events = list(case.rules.cards), deque(events)
        self.ways = ways_to_roll(case.rules, Structure.of(case.rules, len(case.lineup)))
        self.read_up_to("dealt")
        seats = [(name, Follower(bot)) for name, bot in seat_bots(case.rules, case.lineup)]
        super().__init__(case.rules, seats, Random(0), case.blank)
        self.compare()

    def play(self):
        super().play()
        assert not self.events, "the engine played on after the end"
        return self

    def set_up(self):
        self.read_up_to("set up")
        super().set_up()
        self.compare()

    def take_turn(self):
        self.read_up_to("turn over")
        turn = self.take("turn")
        assert (turn.seat, turn.defender) == (self.mover.seat, self.left_of(self.mover).seat)
        super().take_turn()
        self.compare()

    def read_up_to(self, last):
        self.unused = defaultdict(deque)
        while (event := self.events.popleft()).kind != last:
            if event.details.get("card") != -1 and event.details.get("offered", True):
                self.unused[event.kind].append(event)
        self.shown = event.position

    def take(self, kind):
        assert self.unused[kind], f"the rules call for a further {kind}"
        return self.unused[kind].popleft()

    def take_card(self, kind):
        return self.card_names[self.take(kind).card] if self.unused[kind] else None

    def compare(self):
        left_over = [event for kind in TAKEN for event in self.unused[kind]]
        assert not left_over, f"the rules do not call for {left_over}"
        shown, players = self.shown, self.players
        assert shown.life == tuple(player.life for player in players)
        assert shown.mana == tuple(player.mana for player in players)
        assert shown.in_game == tuple(player.in_game for player in players)
        assert shown.tokens == tuple(tuple(player.tokens.values()) for player in players)
        assert shown.hands == tuple(self.in_order(player.hand) for player in players)
        assert shown.standing == tuple(self.in_order(player.standing) for player in players)
        assert shown.pool == self.pool
        assert Counter(shown.deck) == {
            self.card_names.index(name): count for name, count in Counter(self.deck).items()
        }

    def in_order(self, names):
        return tuple(sorted(map(self.card_names.index, names)))

    # Luck

    def roll_for_a_series(self, player, rolls, wilds):
        dice = self.take("dice")
        assert self.ways[dice.way] == (rolls, wilds)
        return None if dice.series < 0 else list(player.character.series)[dice.series]

    def roll_defence(self, defender):
        return defender.character.defence[self.take("face").face]

    def throw(self, player, dice):
        throw = self.take("throw")
        assert throw.dice == dice <= throw.total <= 6 * dice
        return throw.total

    def top_card(self, player):
        name = self.card_for(player, "draw")
        self.deck.remove(name)
        return name

    def random_card(self, player):
        return self.card_for(player, "discard")

    def card_for(self, player, kind):
        event = self.take(kind)
        assert event.seat == player.seat
        return self.card_names[event.card]

    def shield(self, defender):
        name = super().shield(defender)
        if self.readings.standing_shield:
            assert self.take_card("shield") == name
        return name


class Follower:
    """Makes the engine's moves, having checked that the referee's bot could have made them."""

    def __init__(self, bot):
        self.bot = bot
        self.is_random = isinstance(bot, RandomBot)

    def use_power(self, game, me):
        used = bool(game.unused["power"] and game.take("power"))
        assert self.is_random or used == self.bot.use_power(game, me)
        return used

    def use_option(self, game, me):
        accepted = game.take("option").accepted
        assert self.is_random or accepted == self.bot.use_option(game, me)
        return accepted

    def choose_card(self, game, me):
        name = game.take_card("card")
        assert name in self.bot.best_cards(game, me)
        return name

    def choose_shield(self, game, me):
        name = game.take_card("shield")
        assert name == me.shields[0] or (self.is_random and name is None)
        return name

    def choose_victim(self, game, me):
        victim = game.players[game.take("victim").seat]
        assert victim in game.opponents(me)
        assert self.is_random or victim is self.bot.choose_victim(game, me)
        return victim
