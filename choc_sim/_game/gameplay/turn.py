"""The game from set-up to end: the one statement of the rules that everything else runs.

docs/abilities.md numbers the same steps. A flag says in which games something happens, and a card,
series or face is `NONE` in the games that have none. A flag is -1 where it holds, as `NONE` is. So
`card | ~flag` is the card in those games alone, and `count -= flag` adds 1 in them.
"""

from functools import reduce

from ..._base import limits
from ..language.effects import Moment
from ..machines.lanes import LEAST_BYTE, Lanes, Operand, where
from ..tally import DEFENCE, FIRST_CARD, FIRST_SERIES, FIRST_TOKEN, MANA, POWER, USES
from . import clauses, luck
from .actions import Occasion, Tabletop
from .clauses import FACES, Hook
from .counting import Source
from .damage import CARD_BLOW, FIRST_BLOW
from .seating import KINDS
from .state import (
    CLAIMED,
    DRAW,
    NONE,
    TIMEOUT,
    WAY_OF_EXTRA_DICE,
    YES,
    Games,
    Seat,
    Stage,
    Stop,
    Waypoint,
    way_with,
)

# Added to the liking for a card that can be paid for, which then beats any that cannot.
_PAYABLE = limits.CARD_TYPES


def play(table: Tabletop, stream: Lanes, numbers: Lanes) -> None:
    """Play the wanted games to their end. `numbers` has each lane's game number."""
    set_up(table, stream, numbers)
    for _ in table.games.machine.repeat_while(lambda: table.games.state.running):
        play_step(table)
    finish(table)


def set_up(table: Tabletop, stream: Lanes, numbers: Lanes) -> None:
    games, machine, state = table.games, table.games.machine, table.games.state
    give_keys(games, luck.branch(stream, numbers))
    state.step = state.attacker = state.defender = state.turns = 0
    state.pool = games.rules.mana_pool
    table.piles.set_up()
    table.scorer.set_up()
    table.damage.start_turn()
    for seat in games.seat_by_seat():
        seat.state.life, seat.state.mana = seat.numbers.start_life, 0
        seat.state.in_game = state.wanted
        for token in range(games.structure.tokens):
            seat.state.tokens[token] = 0
        table.take_mana(seat, games.rules.start_mana[seat.index].sized(16))
        for card in machine.count(games.rules.hand_size):
            dealing = games.luck(luck.deal_purpose(seat.index, card))
            table.scorer.dealt(seat, table.piles.draw(seat, state.wanted, dealing))
    machine.note("dealt", state.wanted)
    if games.structure.holders("setup"):
        if games.structure.holders("turn_start"):  # Or an option would see an earlier game's.
            _give_the_usual_dice(games)
        for seat in games.seat_by_seat():
            _moment(table, "setup", "setup", seat, games.left_of(seat), state.wanted)
        _check(table, "check after setup", state.wanted, games.seat(0))
    state.running = games.players_left() > 1
    machine.note("set up", state.wanted)


def give_keys(games: Games, keys: Lanes) -> None:
    games.state.key_low, games.state.key_high = keys.lowest(32), (keys >> 32).lowest(32)


def play_step(table: Tabletop) -> None:
    """The seat whose move it is takes a turn, in the games that it is still in."""
    games, machine, state = table.games, table.games.machine, table.games.state
    attacker = games.seat(state.attacker)
    games.draw_the_steps_luck()
    if games.structure.players == 2:
        Turn(table, attacker, games.left_of(attacker)).play(state.running)
    else:
        # After eliminations the defender differs between games, so each has the turn to itself.
        unopposed = machine.variable(state.running & attacker.state.in_game)
        for distance in machine.count(games.structure.players, start=1):
            defender = games.left_of(attacker, distance)
            facing = unopposed.get() & defender.state.in_game
            unopposed.set(unopposed.get() & ~facing)
            with machine.only_if(facing):
                Turn(table, attacker, defender).play(facing)
    state.running &= (games.players_left() > 1) & (state.turns < games.rules.max_turns)
    state.step += 1
    state.attacker = games.left_of(attacker).index
    with machine.only_if(state.attacker == 0):
        table.scorer.end_round()


def finish(table: Tabletop) -> None:
    games = table.games
    last = reduce(Lanes.__or__, (seat.state.in_game & seat.index for seat in games.seats()))
    left = games.players_left()
    games.state.winner = where(left > 1, TIMEOUT, where(left == 0, DRAW, last))
    table.scorer.end_games()


class Turn:
    def __init__(self, table: Tabletop, attacker: Seat, defender: Seat) -> None:
        self._table, self._games, self._machine = table, table.games, table.games.machine
        self._piles, self._damage, self._scorer = table.piles, table.damage, table.scorer
        self._structure, self._rules = table.games.structure, table.games.rules
        self._attacker, self._defender = attacker, defender
        self._board = range(self._structure.series)

    def play(self, moving: Lanes) -> None:
        attacking = self._start(moving)
        power = self._use_power(attacking)
        rolling = attacking & ~power
        series = self._roll_dice(rolling)
        card, shield, skipped = self._play_card(rolling)
        self._draw_up(rolling & ~skipped)
        self._attackers_moment("attack", rolling)
        face = self._defend(power, rolling)
        fell = self._deal_damage(attacking, power, series, card)
        self._strike_back(attacking, face, shield)
        self._steal_and_drain(power, face)
        self._check("check", attacking, already_fell=fell)
        self._end(moving)

    def _start(self, moving: Lanes) -> Lanes:
        """Step 1. Returns the games in which the attack goes ahead."""
        state, defender = self._games.state, self._defender.index
        state.turns -= moving
        state.defender = defender
        self._damage.start_turn()
        self._machine.note("turn", moving, seat=self._attacker.index, defender=defender)
        if not self._structure.holders("turn_start"):
            return moving
        _give_the_usual_dice(self._games)
        self._attackers_moment("turn_start", moving)
        self._check("check after turn_start", moving)
        return self._both_in_game() & moving & ~state.turn.skipped

    def _use_power(self, attacking: Lanes) -> Lanes:
        """Step 2."""
        attacker, cost = self._attacker, self._attacker.numbers.power_cost.sized(16)
        can_pay = attacking & (attacker.state.mana >= cost)
        power = can_pay & (self._attacker_decides("power", "power", can_pay, YES) == YES)
        self._machine.note("power", power)
        self._table.return_mana(attacker, power & cost)
        self._scorer.credit(attacker, Source(POWER), USES, power)
        self._table.run(clauses.POWER, self._attack("power", Source(POWER)), _only_entry(power))
        self._waypoint("power used", power)
        return power

    def _roll_dice(self, rolling: Lanes) -> Lanes:
        """Step 3, the dice."""
        aim = self._attacker_decides("aim", "dice", rolling, 0)
        series = self.claim(rolling, aim, self._games.way_to_roll(), luck.SERIES)
        self._scorer.uses(self._attacker, FIRST_SERIES, series, self._board)
        self._table.run(clauses.SERIES, self._attack("dice", Source(FIRST_SERIES, series)), series)
        return series

    def claim(self, rolling: Lanes, aim: Lanes, way: Operand, purpose: int) -> Lanes:
        """The series that the dice give. An aim fixes their chances, so one number picks it."""
        machine, numbers = self._machine, self._attacker.numbers
        usual = way if isinstance(way, int) else way_with(self._rules.rolls, 0)
        rolling, roll = rolling.sized(8), self._games.state.dice_luck[purpose]

        def by_the_odds(row: Operand) -> Lanes:
            """`row` counts through the ways to roll of the first aim, then those of the next."""
            within = (roll < numbers.odds[0][row][at] for at in range(self._structure.series))
            return NONE - sum(within, machine.number(0).sized(32)).sized(8)

        # Mostly, all the games roll in the usual way for the first aim, and one row serves them.
        series = machine.variable(by_the_odds(usual) | ~rolling)
        unusual = (aim != 0) | (0 if way is usual else way != usual)
        with machine.only_if(rolling & unusual, seldom=True):
            given = rolling & (aim >= CLAIMED + NONE)
            series.set(where(given, aim - CLAIMED, series.get()))
            rows = aim.sized(16) * self._structure.ways_to_roll + way
            for row, alike in machine.distinct(rows | (rows == usual) | ~rolling | given):
                series.set(where(alike, by_the_odds(row), series.get()))
        machine.note("dice", rolling, aim=aim, way=way, series=series.get())
        return series.get()

    def _play_card(self, rolling: Lanes) -> tuple[Lanes, Lanes, Lanes]:
        """Step 3, the card. Returns it, the shield that stopped it, and where none was chosen."""
        attacker, numbers = self._attacker, self._attacker.numbers
        holding = (attacker.state.cards > 0) & rolling
        card = self._attacker_decides("card", "card", holding, self._favourite()) | ~holding
        self._piles.discard(attacker, card)
        self._piles.stand(attacker, card, 1)
        self._scorer.played(attacker, card, range(len(self._structure.kinds)))
        paid = self._pay_for(card)
        self._machine.note("card", rolling, card=card, paid=paid >= 0)
        kind, source = self._games.of_card(numbers.kind, paid), Source(FIRST_CARD, paid)
        self._table.run(clauses.CARD_KIND, self._attack("card", source, CARD_BLOW), paid)
        self._roll_extra_dice(paid, kind == KINDS["extra_dice"])
        self._steal(paid, kind == KINDS["steal"])
        shield = self._shield(paid, kind == KINDS["attack"])
        occasion = self._attack("card's sentence", source, CARD_BLOW)
        self._table.run(clauses.CARD, occasion, paid | (shield >= 0))
        self._waypoint("card played", rolling)
        return card, shield, holding & (card < 0)

    def _favourite(self) -> Lanes:
        """The card that the attacker's strategy likes best, or `NONE` if it would rather skip."""
        machine, numbers = self._machine, self._attacker.numbers

        def liking(card: Lanes) -> Lanes:
            """Counted up from the least that a byte holds, which is an empty slot's."""
            liked = machine.variable(self._games.of_card(numbers.liking, card) ^ LEAST_BYTE)
            with machine.only_if(numbers.has_costs):
                payable = (card >= 0) & (
                    self._games.of_card(numbers.cost, card) <= self._attacker.state.mana
                )
                liked.set(liked.get() + (payable & _PAYABLE))
            return liked.get()

        best = machine.variable(self._piles.best_held(self._attacker, liking))
        with machine.only_if(numbers.may_skip, seldom=True):
            best.set(best.get() | self._games.of_card(numbers.rather_skips, best.get()))
        return best.get()

    def _pay_for(self, card: Lanes) -> Lanes:
        """The card, where its cost could be paid."""
        attacker, paid = self._attacker, self._machine.variable(card)
        with self._machine.only_if(attacker.numbers.has_costs):
            cost = self._games.of_card(attacker.numbers.cost, card)
            short = cost > attacker.state.mana
            # A card made blank keeps its cost for the choice of a card, but takes no mana.
            is_blank = self._games.of_card(attacker.numbers.kind, card) == KINDS["blank"]
            self._table.return_mana(attacker, cost & ~short & ~is_blank)
            paid.set(card | short)
        return paid.get()

    def _roll_extra_dice(self, card: Lanes, rolling: Lanes) -> None:
        if not (cards := self._structure.cards_of("extra_dice")):
            return
        with self._machine.only_if(rolling):
            aim = self._attacker_decides("extra aim", "extra dice", rolling, 0)
            series = self.claim(rolling, aim, WAY_OF_EXTRA_DICE, luck.EXTRA_SERIES)
            source = Source(FIRST_CARD, card, cards)
            self._table.run(clauses.SERIES, self._attack("extra dice", source, CARD_BLOW), series)

    def _steal(self, card: Lanes, stealing: Lanes) -> None:
        thief, thieves = self._attacker, self._structure.cards_of("steal")
        if thieves:
            victim = self._attacker_decides("victim", "victim", stealing, self._richest_opponent())
            self._machine.note("victim", stealing, seat=victim)
            amount = self._games.of_card(thief.numbers.amount, card, "steal")
            stolen = (
                self._table.steal_mana(thief, seat, amount & (stealing & (victim == seat.index)))
                for seat in self._opponents()
            )
            source = Source(FIRST_CARD, card, thieves)
            self._scorer.credit(thief, source, MANA, reduce(Lanes.__add__, stolen))

    def _richest_opponent(self) -> Lanes:
        """Among equals, the nearest on the left."""
        nearest, *others = self._opponents()
        richest, most = nearest.index.sized(8), nearest.state.mana | ~nearest.state.in_game
        for seat in others:
            richer = seat.state.in_game & (seat.state.mana > most)
            richest, most = where(richer, seat.index, richest), where(richer, seat.state.mana, most)
        return richest

    def _shield(self, card: Lanes, attacked: Lanes) -> Lanes:
        """The shield that stops the card."""
        defender, piles, turn = self._defender, self._piles, self._games.state.turn

        def is_shield(held: Lanes) -> Lanes:
            return self._games.of_card(defender.numbers.kind, held, "shield") == KINDS["shield"]

        if self._structure.standing_shields:
            shield = piles.first_standing(defender) | ~attacked
        else:
            shield = piles.first_held(defender, is_shield)
            able = attacked & (shield >= 0)
            answer = self._games.decide("shield", "shield", defender, self._attacker, able, YES)
            shield |= ~(able & (answer == YES))
        stopped = shield >= 0
        with self._machine.only_if(stopped):
            self._machine.note("shield", stopped, card=shield)
            if self._structure.sentences:
                amount = self._games.of_card(self._attacker.numbers.amount, card, "attack")
                turn.stopped = stopped & amount
            turn.card_damage &= ~stopped
            if self._structure.standing_shields:
                piles.stand(defender, shield, -1)
            else:
                piles.discard(defender, shield)
                self._scorer.played(defender, shield, self._structure.cards_of("shield"))
                piles.draw(defender, stopped, self._games.luck(luck.REPLACEMENT))
            occasion = self._defence("shield", Source(FIRST_CARD, shield), CARD_BLOW)
            self._table.run(clauses.SHIELD, occasion, shield)
        return shield

    def _draw_up(self, drawing: Lanes) -> None:
        """Step 4."""
        attacker = self._attacker
        short = (self._rules.hand_size - attacker.state.cards) & drawing
        self._piles.draw(attacker, short > 0, self._games.luck(luck.DRAW))
        # Under other rules, a hand is never more than one card short.
        if self._structure.sentences or self._structure.standing_shields:
            for card in self._machine.count(short, start=1, seldom=True):
                self._piles.draw(attacker, short > card, self._games.luck(card + luck.DRAW))

    def _defend(self, power: Lanes, rolling: Lanes) -> Lanes:
        """Steps 5 and 6. Returns the face."""
        defender, rules = self._defender, self._rules
        after_dice = self._machine.variable(rolling)
        with self._machine.only_if(~rules.defence_on_miss, seldom=True):
            after_dice.set(rolling & self._damage.any_on_defender())
        rolls = (after_dice.get() | power & rules.defence_after_power).sized(8)
        face = self.roll_defence() | ~rolls
        self._machine.note("face", rolls, face=face)
        self._scorer.credit(defender, Source(DEFENCE), USES, rolls)
        for hook in (clauses.FACE, clauses.GUARD):
            self._table.run(hook, self._defence("face", Source(DEFENCE)), face)
        with self._machine.only_if(defender.numbers.blocks_a_share, seldom=True):
            self._games.state.turn.block_percent = defender.numbers.block_percent.at(face, FACES)
        self._defenders_moment("defend", power | rolling)
        return face

    def roll_defence(self) -> Lanes:
        return self._games.luck(luck.DEFENCE).below(FACES).sized(8)

    def _deal_damage(self, attacking: Lanes, power: Lanes, series: Lanes, card: Lanes) -> Lanes:
        """Step 7. Returns where the defender fell."""
        attacker, defender, damage = self._attacker, self._defender, self._damage
        blows = damage.getting_through(defender)
        total = damage.total(blows)
        lost = self._table.wound(defender, total)
        self._machine.note("damage", attacking, seat=defender.index, lost=lost)
        first, from_card, *from_abilities = blows
        abilities = (
            self._scorer.ability(damage.holder_of(at)) for at in damage.blows[CARD_BLOW + 1 :]
        )
        credited = [
            (Source(POWER), first & power),
            (Source(FIRST_SERIES, series, self._board), first & ~power),
            (Source(FIRST_CARD, card, self._structure.harmful_cards), from_card),
            *zip(abilities, from_abilities, strict=True),
        ]
        self._scorer.damage(attacker, credited, total, lost)
        if self._structure.sentences:
            self._games.state.turn.lost = lost
            damage.clear_blows()
        fell = attacking & (defender.state.life == 0)
        self._defenders_moment("fall", fell)
        return fell

    def _strike_back(self, attacking: Lanes, face: Lanes, shield: Lanes) -> None:
        """Step 8."""
        defender, turn = self._defender, self._games.state.turn
        survived = attacking & (defender.state.life > 0)
        self._table.run(clauses.REWARD, self._defence("face", Source(DEFENCE)), face | ~survived)
        self._defenders_moment("hurt", survived & (turn.lost > 0))
        lands = survived | self._rules.dying_counter
        total = lands & self._damage.pending("counter")
        lost = self._table.wound(self._attacker, total)
        self._machine.note("counter", lost, seat=self._attacker.index, lost=lost)
        sources = {
            FIRST_BLOW: Source(DEFENCE),
            CARD_BLOW: Source(FIRST_CARD, shield, self._structure.cards_of("shield")),
        }
        credited = [
            (
                sources.get(blow) or self._scorer.ability(self._damage.holder_of(blow)),
                lands & turn.counter[blow],
            )
            for blow in self._damage.counters
        ]
        self._scorer.damage(defender, credited, total, lost)

    def _steal_and_drain(self, power: Lanes, face: Lanes) -> None:
        """Step 9, up to its check."""
        both_live = (self._attacker.state.life > 0) & (self._defender.state.life > 0)
        occasion = self._attack("check", Source(POWER))
        self._table.run(clauses.AFTER_POWER, occasion, _only_entry(power & both_live))
        occasion = self._defence("check", Source(DEFENCE))
        self._table.run(clauses.AFTER_FACE, occasion, face | ~both_live)

    def _end(self, moving: Lanes) -> None:
        """Step 10."""
        if self._structure.holders("turn_end"):
            ending = self._both_in_game() & moving
            self._attackers_moment("turn_end", ending)
            self._check("check after turn_end", ending)
        self._scorer.end_turn(moving)
        self._machine.note("turn over", moving)

    def _attacker_decides(
        self, decision: Stop, stage: Stage, asked: Lanes, default: Operand
    ) -> Lanes:
        return self._games.decide(decision, stage, self._attacker, self._defender, asked, default)

    def _waypoint(self, stop: Waypoint, games: Lanes) -> None:
        self._attacker_decides(stop, stop, games, 0)

    def _check(self, stage: Stage, games: Lanes, already_fell: Operand = 0) -> None:
        _check(self._table, stage, games, self._attacker, self._defender, already_fell)

    def _attackers_moment(self, moment: Moment, games: Lanes) -> None:
        _moment(self._table, moment, moment, self._attacker, self._defender, games)

    def _defenders_moment(self, moment: Moment, games: Lanes) -> None:
        _moment(self._table, moment, moment, self._defender, self._attacker, games)

    def _attack(self, stage: Stage, source: Source, blow: int = FIRST_BLOW) -> Occasion:
        return Occasion(stage, self._attacker, self._defender, source, blow)

    def _defence(self, stage: Stage, source: Source, blow: int = FIRST_BLOW) -> Occasion:
        return Occasion(stage, self._defender, self._attacker, source, blow)

    def _opponents(self) -> list[Seat]:
        if self._structure.players == 2:
            return [self._defender]
        return self._games.opponents_of(self._attacker)

    def _both_in_game(self) -> Lanes:
        return self._attacker.state.in_game & self._defender.state.in_game


def _moment(
    table: Tabletop, moment: Moment, stage: Stage, owner: Seat, foe: Seat, games: Lanes
) -> None:
    """The game's ability, then the character's, then each token's that the owner holds."""
    structure, machine = table.games.structure, table.games.machine
    for holder in structure.holders(moment):
        hook, source = Hook(moment, holder), table.scorer.ability(holder)
        users = (
            owner.numbers.users[structure.places[each].position] for each in structure.hooks[hook]
        )
        if holder >= FIRST_TOKEN:
            runs = has_it = games & (owner.state.tokens[holder - FIRST_TOKEN] > 0)
        else:
            runs, has_it = games, reduce(Lanes.__or__, users) != 0
        with machine.only_if(has_it):
            table.scorer.credit(owner, source, USES, runs)
            occasion = Occasion(stage, owner, foe, source, table.damage.blow_of(holder))
            table.run(hook, occasion, _only_entry(runs))


def _check(
    table: Tabletop,
    stage: Stage,
    checked: Lanes,
    attacker: Seat,
    defender: Seat | None = None,
    already_fell: Operand = 0,
) -> None:
    """`fall` once round the table, and then elimination. After the set-up there is no defender."""
    games, machine = table.games, table.games.machine

    def at_zero(seat: Seat) -> Lanes:
        return (seat.state.life == 0) & seat.state.in_game & checked

    with machine.only_if(reduce(Lanes.__or__, map(at_zero, games.seats()))):
        if games.structure.holders("fall"):
            for distance in machine.count(games.structure.players):
                seat = games.left_of(attacker, distance)
                foe, falls = games.left_of(seat), at_zero(seat)
                if defender:
                    foe = games.seat(where(distance == 0, defender.index, attacker.index))
                    falls &= ~((seat.index == defender.index) & already_fell)
                _moment(table, "fall", stage, seat, foe, falls)
        for seat in games.seats():
            out = at_zero(seat)
            machine.note("eliminated", out, seat=seat.index)
            seat.state.in_game &= ~out
            table.return_mana(seat, out & seat.state.mana)
            table.piles.discard_all(seat, out)
            for token in range(games.structure.tokens):
                seat.state.tokens[token] &= ~out


def _give_the_usual_dice(games: Games) -> None:
    turn = games.state.turn
    turn.rolls, turn.wilds, turn.skipped = games.rules.rolls, 0, 0


def _only_entry(games: Lanes) -> Lanes:
    """For a power or an `on`: 0 in these games, and `NONE` in the others."""
    return (~games.sized(8)).as_number()
