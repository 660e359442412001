"""Runs a clause: works out its formulas, and carries out its actions.

An action's amount is 0 in the games that it does not concern, and then it changes nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal, NamedTuple, assert_never

from ..._base import limits
from ..language import effects
from ..language.effects import Action, Formula, Step, Stock, Token, Who
from ..machines.lanes import Lanes, Operand, maximum, minimum, where
from ..tally import DAMAGE, FIRST_TOKEN, HEAL, MANA
from . import clauses, formulas, luck
from .clauses import FACES, MOST_WILDS, Clause, Hook
from .counting import LIFE_LOST, LoggingScorer, Scorer, Source
from .damage import Damage, Sort, room_above
from .piles import Piles
from .state import YES, Games, Option, Seat, Stage

# What `deal` adds to, where it is not dice damage.
_SORTS: dict[str, Sort] = {clauses.CARD_KIND.name: "card", clauses.CARD.name: "card"}
_SORTS |= dict.fromkeys(
    (clauses.SHIELD.name, clauses.FACE.name, clauses.GUARD.name, "defend", "hurt"), "counter"
)
# More than anybody holds, yet low enough that one more amount fits in 16 bits.
_UNAFFORDABLE = 2 * limits.AMOUNT

_Spot = tuple[object, ...]
"""A place within a clause. Each has luck of its own."""


class Occasion(NamedTuple):
    """When, for whom and on whose account a hook runs."""

    stage: Stage
    owner: Seat
    foe: Seat
    source: Source
    blow: int


@dataclass(frozen=True)
class Tabletop:
    """The games, and the parts of the rules that act on them."""

    games: Games
    piles: Piles
    damage: Damage
    scorer: Scorer

    @classmethod
    def of(cls, games: Games) -> "Tabletop":
        scorer = LoggingScorer if games.structure.is_logged else Scorer
        return cls(games, Piles(games), Damage(games), scorer(games))

    def run(self, hook: Hook, occasion: Occasion, entry: Lanes) -> None:
        """Run the hook's clauses for each game's card, series or face: 0 if it has only one."""
        machine, structure = self.games.machine, self.games.structure
        for clause in structure.hooks.get(hook, ()):
            if not structure.users[clause]:
                continue
            users = occasion.owner.numbers.users[structure.places[clause].position]
            with machine.only_if(users != 0):
                if not clause.asks:
                    _Run(self, clause, occasion, entry).run()
                    continue
                # One entry at a time, so that a strategy knows which option it is offered.
                for user in machine.members(users):
                    _Run(self, clause, occasion, entry | (entry != user), user).run()

    def take_mana(self, seat: Seat, amount: Lanes) -> Lanes:
        state = self.games.state
        taken = minimum(amount, state.pool)
        state.pool -= taken
        seat.state.mana += taken
        return taken

    def return_mana(self, seat: Seat, amount: Lanes) -> Lanes:
        returned = minimum(amount, seat.state.mana)
        seat.state.mana -= returned
        self.games.state.pool += returned
        return returned

    def steal_mana(self, thief: Seat, victim: Seat, amount: Lanes) -> Lanes:
        stolen = minimum(amount, victim.state.mana)
        victim.state.mana -= stolen
        thief.state.mana += stolen
        self.games.machine.note("theft", amount, seat=victim.index, amount=stolen)
        return stolen

    def wound(self, seat: Seat, amount: Lanes) -> Lanes:
        lost = minimum(amount, seat.state.life)
        seat.state.life -= lost
        return lost


class _Run:
    """One clause, in the games whose entry has it."""

    def __init__(
        self,
        table: Tabletop,
        clause: Clause,
        occasion: Occasion,
        entry: Lanes,
        only_user: Operand = 0,
    ) -> None:
        self._table, self._games, self._machine = table, table.games, table.games.machine
        self._clause, self._entry, self._only_user = clause, entry, only_user
        self._stage, self._owner, self._foe, source, self._blow = occasion
        structure = table.games.structure
        self._source = source._replace(among=source.among or structure.users[clause])
        self._position, self._first_number = structure.places[clause]
        self._users, self._entries = structure.users[clause], structure.entries_of(clause.hook)
        self._die = self._machine.variable(self._machine.number(0).sized(16))
        self._is_pricing = False

    def run(self) -> None:
        owner = self._owner.index
        if self._clause.is_key:  # Looked up, its number is 0 for the entries that lack the key.
            amount = self._number(0) & (self._games_concerned() if len(self._users) == 1 else -1)
            self._machine.note("key", amount, seat=owner, clause=self._clause, entry=self._entry)
            self._act(self._clause.actions[0], amount, ())
            self._machine.note("key done", amount, seat=owner)
            return
        games = self._games_concerned()
        self._machine.note("ability", games, seat=owner, clause=self._clause, entry=self._entry)
        for number, step in enumerate(self._clause.steps):
            self._step(number, step, games)
        self._machine.note("ability done", games, seat=owner)

    def _step(self, number: int, step: Step, games: Lanes) -> None:
        taken = games
        if step.condition:
            taken &= self._value(step.condition, games, (number, "if")) != 0
        accepted = self._accepted(number, step, taken) if step.optional else taken
        amounts = self._amounts(step.actions, taken, (number, "then"))
        amounts = [accepted & each for each in amounts] if step.optional else amounts
        self._carry_out(step.actions, amounts, (number, "then"))
        amounts = self._amounts(step.otherwise, games & ~accepted, (number, "else"))
        self._carry_out(step.otherwise, amounts, (number, "else"))

    def _carry_out(self, actions: Sequence[Action], amounts: Sequence[Lanes], spot: _Spot) -> None:
        for at, (action, amount) in enumerate(zip(actions, amounts, strict=True)):
            self._act(action, amount, (*spot, at))

    def _accepted(self, number: int, step: Step, games: Lanes) -> Lanes:
        """Where a `may` is offered and taken.

        Its amounts are worked out here for their price alone, and with the same luck afterwards. So
        a bot that imagines the rest of the game, with other luck, sees no throw before it chooses.
        """
        die, prices = self._die.get(), dict[Stock, Lanes]()
        self._is_pricing = True
        amounts = self._amounts(step.actions, games, (number, "then"))
        self._is_pricing = False
        self._die.set(die)
        for action, amount in zip(step.actions, amounts, strict=True):
            match action:
                case effects.Lose(_, stock, "owner") if stock != "life":
                    prices[stock] = minimum(amount + prices.get(stock, 0), _UNAFFORDABLE)
        affords = (price <= _held(self._owner, stock) for stock, price in prices.items())
        offered = reduce(Lanes.__and__, affords, games)
        option = Option(self._position, self._only_user, number)
        answer = self._games.decide(
            "option", self._stage, self._owner, self._foe, offered, YES, option
        )
        accepted = offered & (answer == YES)
        self._machine.note("option", games, offered=offered, accepted=accepted)
        return accepted

    # Formulas

    def _amounts(self, actions: Sequence[Action], games: Lanes, spot: _Spot) -> list[Lanes]:
        return [
            games
            if isinstance(action, effects.Skip)
            else games & maximum(self._value(action.amount, games, (*spot, at)), 0)
            for at, action in enumerate(actions)
        ]

    def _value(self, formula: Formula, games: Lanes, spot: _Spot) -> Lanes:
        match formula:
            case effects.Number(position):
                return self._number(position)
            case effects.Held(stock, who):
                held = _held(self._foe if who == "foe" else self._owner, stock)
                return minimum(held, limits.AMOUNT) if stock == "life" else held
            case effects.Fact():
                return minimum(self._fact(formula).sized(16), limits.AMOUNT)
            case effects.Throw(dice):
                return self._throw(dice, games, spot)
            case effects.Unary(operator, operand):
                return formulas.unary(operator, self._value(operand, games, spot))
            case effects.Binary(operator, left, right):
                first = self._value(left, games, (*spot, "left"))
                return formulas.binary(operator, first, self._value(right, games, (*spot, "right")))
            case _:
                assert_never(formula)

    def _number(self, position: int) -> Lanes:
        numbers, at = self._owner.numbers, self._first_number + position
        if len(self._users) == 1:
            return numbers.only_numbers[at].sized(16)
        return numbers.numbers[at].at(self._entry, self._entries, self._users)

    def _games_concerned(self) -> Lanes:
        if len(self._users) == 1:
            return (self._entry == self._users[0]).sized(16)
        is_user = self._owner.numbers.is_user[self._position]
        return is_user.at(self._entry, self._entries, self._users).as_flag().sized(16)

    def _fact(self, fact: effects.Fact) -> Lanes:
        games, state, damage = self._games, self._games.state, self._table.damage
        match fact.name:
            case "pool":
                return state.pool
            case "turn":
                return state.turns
            case "seat":
                return self._owner.index + 1
            case "players":
                return games.players_left()
            case "dice_damage":
                return damage.pending("dice")
            case "card_damage":
                return damage.pending("card")
            case "incoming":
                return damage.total(damage.getting_through(games.seat(state.defender)))
            case "lost":
                return state.turn.lost
            case "stopped":
                return state.turn.stopped
            case "die":
                return self._die.get()
            case _:
                assert_never(fact.name)

    def _throw(self, dice: int, games: Lanes, spot: _Spot) -> Lanes:
        with self._machine.only_if(games):
            self._die.set(where(games, dice, self._die.get()))
            for die in self._machine.count(dice):
                face = self._luck((*spot, "throw"), self._owner, die).below(FACES)
                self._die.set(self._die.get() + (games & face))
            if not self._is_pricing:
                self._machine.note("throw", games, dice=dice, total=self._die.get())
        return self._die.get()

    def _luck(self, spot: _Spot, seat: Seat, number: Lanes) -> luck.Luck:
        """For the `number`-th die or card of a seat here.

        It depends on no other clause, so that unseated characters cannot change a game.
        """
        seats = self._owner.index * limits.PLAYERS + seat.index
        when = (self._games.state.step << 16 | seats << 8) + number
        key = luck.named(self._stage, *self._clause.hook, *spot)
        return self._games.salted_luck(luck.branch(key, when))

    # Actions

    def _act(self, action: Action, amount: Lanes, spot: _Spot) -> None:
        turn = self._games.state.turn
        match action:
            case effects.Gain(_, stock, who):
                for seat, share in self._shares(who, amount):
                    self._gain(seat, stock, share, spot, is_own=who == "owner")
            case effects.Lose(_, stock, who):
                for seat, share in self._shares(who, amount):
                    self._lose(seat, stock, share, spot, is_own=who == "owner")
            case effects.Steal(_, stock):
                self._steal(stock, amount, spot)
            case effects.Deal():
                self._deal(_SORTS.get(self._clause.hook.name, "dice"), amount)
            case effects.Pierce():
                self._deal("unblockable", amount)
            case effects.Block():
                turn.block += self._added("block", turn.block, amount)
            case effects.Prevent():
                turn.prevent += self._added("prevent", turn.prevent, amount)
            case effects.GainRolls() | effects.LoseRolls():
                change = amount if isinstance(action, effects.GainRolls) else -amount
                turn.rolls = maximum(minimum(turn.rolls + change, limits.ROLLS), 1)
                self._machine.note("rolls", amount > 0, rolls=turn.rolls)
            case effects.GainWilds():
                turn.wilds = minimum(turn.wilds + amount, MOST_WILDS)
                self._machine.note("wilds", amount > 0, wilds=turn.wilds)
            case effects.Skip():
                turn.skipped |= amount
                self._machine.note("skip", amount)
            case _:
                assert_never(action)

    def _shares(self, who: Who, amount: Lanes) -> Iterator[tuple[Seat, Lanes]]:
        if who != "others":
            yield self._owner if who == "owner" else self._foe, amount
        elif self._games.structure.players > 2:
            for distance in self._machine.count(self._games.structure.players, start=1):
                seat = self._games.left_of(self._owner, distance)
                yield seat, seat.state.in_game & (seat.index != self._foe.index) & amount

    def _gain(self, seat: Seat, stock: Stock, amount: Lanes, spot: _Spot, is_own: bool) -> None:
        if stock == "cards":
            self._draw(seat, amount, spot)
            return
        if stock == "life":
            gained = minimum(amount, seat.numbers.most_life - seat.state.life)
            seat.state.life += gained
        elif stock == "mana":
            gained = self._table.take_mana(seat, amount)
        else:
            held, at = _held(seat, stock), stock.position
            gained = minimum(amount, self._games.rules.most_tokens[at] - held)
            seat.state.tokens[at] = held + gained
            seat.state.givers[at] = where(gained > 0, self._owner.index, seat.state.givers[at])
        if is_own and not isinstance(stock, Token):
            self._credit(HEAL if stock == "life" else MANA, gained)
        self._machine.note("gain", amount, seat=seat.index, stock=stock, amount=gained)

    def _lose(self, seat: Seat, stock: Stock, amount: Lanes, spot: _Spot, is_own: bool) -> Lanes:
        lost = minimum(amount, _held(seat, stock))
        if stock == "cards":
            for number in self._machine.count(lost):
                self._table.piles.discard_at_random(
                    seat, lost > number, self._luck(spot, seat, number)
                )
            return lost
        if stock == "life":
            self._table.wound(seat, amount)
            if is_own:
                self._credit_own_loss(lost)
            else:
                self._table.scorer.damage(self._owner, [(self._source, amount)], amount, lost)
        elif stock == "mana":
            self._table.return_mana(seat, amount)
        else:
            seat.state.tokens[stock.position] -= lost
        self._machine.note("lose", amount, seat=seat.index, stock=stock, amount=lost)
        return lost

    def _steal(self, stock: Literal["mana"] | Token, amount: Lanes, spot: _Spot) -> None:
        """Mana goes by way of the pool, which therefore holds enough."""
        stolen = self._lose(self._foe, stock, amount, spot, is_own=False)
        self._gain(self._owner, stock, stolen, spot, is_own=True)

    def _draw(self, seat: Seat, amount: Lanes, spot: _Spot) -> None:
        has_cards = self._games.rules.hand_size > 0
        wanted = minimum(amount, limits.HAND_SIZE - seat.state.cards) & has_cards
        for number in self._machine.count(wanted):
            self._table.piles.draw(seat, wanted > number, self._luck(spot, seat, number))

    def _deal(self, sort: Sort, amount: Lanes) -> None:
        damage = self._table.damage
        damage.add(sort, self._blow, self._added(sort, damage.pending(sort), amount))

    def _added(self, what: str, total: Lanes, amount: Lanes) -> Lanes:
        """What a pending total grows by. Only the actions of sentences are held to a limit."""
        added = amount if self._clause.is_key else room_above(total, amount)
        self._machine.note("pending", amount > 0, what=what, amount=added)
        return added

    def _credit(self, measure: int, amount: Lanes) -> None:
        self._table.scorer.credit(self._owner, self._source, measure, amount)

    def _credit_own_loss(self, lost: Lanes) -> None:
        """The toll of a token is also damage by the player who gave it."""
        self._credit(LIFE_LOST, lost)
        if (token := self._clause.hook.holder - FIRST_TOKEN) >= 0:
            for other in self._games.opponents_of(self._owner):
                gave = self._owner.state.givers[token] == other.index
                self._table.scorer.credit(other, self._source, DAMAGE, lost & gave)


def _held(seat: Seat, stock: Stock) -> Lanes:
    if isinstance(stock, Token):
        return seat.state.tokens[stock.position]
    held: Lanes = getattr(seat.state, stock)
    return held.sized(16)
