"""All that the turn reads and writes: the games' state, the rules' numbers, and the totals."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import Literal, NamedTuple, get_args

from ..._base import limits
from ..machines.lanes import Address, Lanes, Machine, Operand, where
from ..machines.records import (
    Entries,
    FlagRow,
    Lookup,
    Many,
    Nested,
    Place,
    Record,
    Row,
    Shared,
    SharedFlag,
    Total,
)
from ..tables.components import CardKind
from ..tally import MEASURES
from . import luck
from .clauses import MOST_WILDS, Structure
from .luck import Luck

NONE = -1
"""No card, series, face or seat."""
YES = 1
"""The answer that uses a power, a shield or an option. 0 declines."""
DRAW, TIMEOUT = -1, -2
"""In place of a winning seat."""
CLAIMED = limits.AIMS + 1
"""In place of an aim, `CLAIMED + series` or `CLAIMED + NONE`: what dice rolled elsewhere gave."""
WAY_OF_EXTRA_DICE, _FIRST_WAY_IN_A_TURN = range(2)

Decision = Literal["power", "aim", "card", "extra aim", "victim", "shield", "option"]
DECISIONS: tuple[Decision, ...] = get_args(Decision)
Waypoint = Literal["power used", "card played"]
"""Where games wait only so that a bot that looks ahead can judge them."""
Stop = Decision | Waypoint
STOPS: tuple[Stop, ...] = (*DECISIONS, *get_args(Waypoint))

Stage = Literal[
    "setup",
    "check after setup",
    "turn_start",
    "check after turn_start",
    "power",
    "power used",
    "dice",
    "card",
    "extra dice",
    "victim",
    "shield",
    "card's sentence",
    "card played",
    "attack",
    "face",
    "defend",
    "fall",
    "hurt",
    "check",
    "turn_end",
    "check after turn_end",
]
STAGES: tuple[Stage, ...] = get_args(Stage)
"""The places at which a game can wait, in the order in which it passes them."""

# The purposes for which nearly every step needs luck, which is therefore drawn in advance.
_USUAL = luck.REPLACEMENT, luck.DRAW, luck.DEFENCE


class PlayerState(Record):
    life = Row(16)
    mana = Row(16)
    in_game = FlagRow(16)
    """True even at 0 life, until a check."""
    cards = Row(8)
    """How many are in hand."""
    hand = Many(limits.HAND_SIZE + 1, Row(8))
    """The cards by their position in the file, from last to first, and then `NONE`."""
    standing = Many("standing", Row("count_bits"))
    """By card: the shields on the table."""
    tokens = Many("tokens", Row(16))
    # The rest is only for counting.
    givers = Many("tokens", Row(8))
    """The seat whose ability last gave this player each token."""
    dealt = Many("card_bytes", Row(8))
    """A bit for each card of the opening hand."""
    played = Many("card_bytes", Row(8))
    was_behind = FlagRow(16)
    copies_dealt = Many("logged_cards", Row(8))
    uses = Many("logged_sources", Row(32))


class TurnState(Record):
    """What lasts for one turn. Pending damage is kept in blows, so that each source gets credit."""

    dice_damage = Many("blows", Row(16))
    sure_damage = Many("blows", Row(16))
    card_damage = Row(16)
    counter = Many("blows", Row(16))
    block = Row(16)
    block_percent = Row(16)
    prevent = Row(16)
    lost = Row(16)
    stopped = Row(16)
    rolls = Row(16)
    wilds = Row(16)
    skipped = FlagRow(16)


class Question(Record):
    """A decision that a strategy must take. The fields that games share say which, and when."""

    asked = FlagRow(8)
    answer = Row(8)
    """The default, until the strategy replaces it."""
    when = Shared(64)
    """Rises as a game goes on, and is equal in blocks that wait for the very same decision."""
    decision = Shared(8)
    decider = Shared(8)
    foe = Shared(8)
    stage = Shared(8)
    # For an option: which sentence, on which card, series or face, and which of its steps.
    clause = Shared(16)
    entry = Shared(8)
    step = Shared(8)


class State(Record):
    """A block of games of one line-up, all with the same seat to move."""

    block = Shared(32)
    """Its place among those that are played together."""
    step = Shared(32)
    """How many times the move has passed on, by eliminated seats too."""
    attacker = Shared(8)
    defender = Shared(8)
    question = Nested(Question)
    key_low = Row(32)
    key_high = Row(32)
    dice_luck = Many(2, Row(32))
    """31 bits for this step's dice, and for its extra dice."""
    usual_luck = Many(len(_USUAL), Row(16))
    """The upper 16 bits of this step's luck for each of the usual purposes."""
    wanted = FlagRow(16)
    """The lanes that hold a game. The others only fill the block."""
    running = FlagRow(16)
    turns = Row(16)
    winner = Row(16)
    pool = Row(16)
    deck = Many("cards", Row("count_bits"))
    """See `piles`. The discards are whatever is nowhere else."""
    deck_size = Row(16)
    turn = Nested(TurnState)
    players = Many("players", Nested(PlayerState))
    game = Row(32)
    """Its place among those that are played together, which a copy of it keeps."""
    # The rest is only for counting.
    leader = Row(16)
    lead_changes = Row(16)
    past_mid_game = FlagRow(16)
    ran_dry = FlagRow(16)


class RuleNumbers(Record):
    """What is the same for every seat."""

    hand_size = Shared(16)
    mana_pool = Shared(16)
    max_turns = Shared(16)
    rolls = Shared(16)
    extra_rolls = Shared(16)
    start_mana = Many(limits.PLAYERS, Shared(16))
    copies_up_to = Many("cards", Shared(16))
    """By card: its copies, and those of all the cards before it."""
    deck_size = Shared(16)
    most_tokens = Many("tokens", Shared(16))
    block_covers_card = SharedFlag()
    defence_on_miss = SharedFlag()
    defence_after_power = SharedFlag()
    dying_counter = SharedFlag()
    powers_of_two = Lookup(8)


class SeatNumbers(Record):
    """One seat's character, its cards and its strategy's habits. A set is a bit for each entry."""

    start_life = Shared(16)
    most_life = Shared(16)
    power_cost = Shared(16)
    decides = Many(len(STOPS), SharedFlag())
    """Whether the strategy is asked, or the default stands."""
    users = Many("clauses", Shared(64))
    """By clause: the set of the cards, series or faces that have it."""
    is_user = Many("clauses", Lookup(8))
    numbers = Many("numbers", Lookup(16))
    only_numbers = Many("numbers", Shared(16))
    """The same again, for a clause that only one entry can have."""
    has_costs = SharedFlag()
    may_skip = SharedFlag()
    blocks_a_share = SharedFlag()
    kind = Lookup(8)
    amount = Lookup(16)
    cost = Lookup(16)
    block_percent = Lookup(16)
    liking = Lookup(8)
    """From 1 for the card that the strategy likes least."""
    rather_skips = Lookup(8)
    odds = Many(limits.AIMS, Many("ways", Many("series", Shared(32))))
    """By aim and way to roll: the chance of this series or a later one, out of 2**31."""


class SeatTotals(Record):
    """Named as in `Tally`. A row counts by replicate, since a game's lane is its replicate."""

    wins = Row(16)
    dealt = Many("cards", Row(16))
    dealt_wins = Many("cards", Row(16))
    played = Many("cards", Total())
    played_wins = Many("cards", Total())
    actions = Many("sources", Many(len(MEASURES), Total()))
    life_lost = Many("sources", Total())


class Totals(Record):
    counting = SharedFlag()
    games = Row(16)
    draws = Row(16)
    timeouts = Row(16)
    dry_pools = Row(16)
    comebacks = Row(16)
    turns = Row(32)
    lead_changes = Row(32)
    winner_life = Row(32)
    seats = Many("players", Nested(SeatTotals))


class LineupNumbers(Record):
    rules = Nested(RuleNumbers)
    seats = Many("players", Nested(SeatNumbers))


def way_with(rolls: Lanes, wilds: Operand) -> Lanes:
    """The way to roll a turn's own dice, under rules whose abilities can change them."""
    return (rolls - 1) * (MOST_WILDS + 1) + wilds + _FIRST_WAY_IN_A_TURN


class Option(NamedTuple):
    """Which `may` a question is about. Other decisions leave it at 0."""

    clause: int = 0
    entry: Operand = 0
    step: int = 0


_NO_OPTION = Option()


@dataclass(frozen=True, eq=False)
class Seat:
    """A seat that is the same in all the games."""

    index: Lanes
    state: PlayerState
    numbers: SeatNumbers
    totals: SeatTotals


class Games:
    """The memories of a machine, with the few things that every part of the turn needs."""

    def __init__(self, machine: Machine, structure: Structure) -> None:
        self.machine, self.structure = machine, structure
        self.sizes = structure.sizes(machine.games)
        self.state = State(self.place("state"))
        self.totals = Totals(self.place("totals"))
        self._numbers = LineupNumbers(self.place("numbers"))
        self.rules = self._numbers.rules

    def place(self, memory: str) -> Place:
        return Place(self.machine, self.sizes, Address(memory, 0))

    def seat(self, index: Operand) -> Seat:
        number = self.machine.number(index) if isinstance(index, int) else index
        parts = self.state.players[index], self._numbers.seats[index], self.totals.seats[index]
        return Seat(number, *parts)

    def seats(self) -> list[Seat]:
        return [self.seat(index) for index in range(self.structure.players)]

    def seat_by_seat(self) -> Iterator[Seat]:
        """As a loop, whose body is compiled once."""
        return map(self.seat, self.machine.count(self.structure.players))

    def opponents_of(self, seat: Seat) -> list[Seat]:
        """From its left, whether or not they are still in the game."""
        return [self.left_of(seat, distance) for distance in range(1, self.structure.players)]

    def players_left(self) -> Lanes:
        return -reduce(Lanes.__add__, (seat.state.in_game for seat in self.seats()))

    def way_to_roll(self) -> Operand:
        """Of this turn's own dice: a position in `seating.ways_to_roll`."""
        if not self.structure.changes_dice:
            return _FIRST_WAY_IN_A_TURN
        return way_with(self.state.turn.rolls, self.state.turn.wilds)

    def left_of(self, seat: Seat, distance: Operand = 1) -> Seat:
        """Whether or not it is still in the game."""
        index, players = seat.index + distance, self.structure.players
        return self.seat(where(index < players, index, index - players))

    def of_card(self, table: Entries, card: Lanes, *kinds: CardKind) -> Lanes:
        """With `kinds`, the result holds only for cards of those."""
        among = self.structure.cards_of(*kinds) if kinds else None
        return table.at(card, len(self.structure.kinds), among)

    def luck(self, purpose: Operand) -> Luck:
        if isinstance(purpose, int) and purpose in _USUAL:
            return Luck(self.state.usual_luck[_USUAL.index(purpose)], partial(self._bits, purpose))
        return Luck.of(self._bits(purpose))

    def salted_luck(self, salt: Lanes) -> Luck:
        return Luck.of(luck.uniform(self.state.key_low, self.state.key_high, salt))

    def draw_the_steps_luck(self) -> None:
        """All at once, since a CPU overlaps several hashes but waits for a single one."""
        for purpose in (luck.SERIES, luck.EXTRA_SERIES):
            self.state.dice_luck[purpose] = self._bits(purpose) >> 1
        for at, purpose in enumerate(_USUAL):
            self.state.usual_luck[at] = Luck.of(self._bits(purpose)).upper

    def decide(
        self,
        decision: Stop,
        stage: Stage,
        seat: Seat,
        foe: Seat,
        asked: Lanes,
        default: Operand,
        option: Option = _NO_OPTION,
    ) -> Lanes:
        """The seat's answer, which means nothing in the games that were not asked."""
        machine, question = self.machine, self.state.question
        answer = machine.variable(machine.cast(default, question.answer.width))
        decides = seat.numbers.decides[STOPS.index(decision)]
        with machine.only_if(decides, seldom=True):  # noqa: SIM117
            with machine.only_if(asked):
                question.asked, question.answer = asked, answer.get()
                question.decision, question.stage = STOPS.index(decision), STAGES.index(stage)
                question.decider, question.foe = seat.index, foe.index
                question.clause, question.entry, question.step = option
                question.when = self._when()
                self.wait()
                answer.set(question.answer)
        return answer.get()

    def wait(self) -> None:
        """For the answer. A subclass may first note where the games wait."""
        self.machine.pause()

    def _bits(self, purpose: Operand) -> Lanes:
        state = self.state
        return luck.uniform(state.key_low, state.key_high, luck.salt(state.step, purpose))

    def _when(self) -> Lanes:
        """All that tells one question from another, packed with the slowest to change first."""
        state, question = self.state, self.state.question
        when = state.step << 2 | (state.defender - state.attacker) & 3
        for part in (question.stage, question.decider):
            when = when << 5 | part
        return ((when << 16 | question.clause) << 8 | question.entry) << 8 | question.step
