"""A match as the person sees it. Nothing else of a game reaches the page."""

from collections.abc import Sequence
from random import Random
from typing import Any

from ..._base.mistakes import dotted
from ..._engine.view import View
from ..._game.gameplay.state import NONE
from ..._game.gameplay.walkthrough import Event, Pending
from ..._game.rules import Card, Face, Power, Series
from ..._present.transcript import Narrator
from ..editing.sentences import meanings
from .match import Match, Move, Setup, dice_events, match_after


def sight_after(setup: Setup, moves: Sequence[Move]) -> dict[str, Any]:
    match = match_after(setup, moves)
    rules, events, now, pending = setup.rules, match.events, match.game.now, match.game.pending
    turns = [event for event in events if event.kind == "turn"]
    bots = [player.name for player in match.players]
    narrator = Narrator(match.lineup, bots, events, Random(0), seen_by=match.person)
    [winner] = match.game.winners
    return {
        "step": len(moves),
        "person": match.person,
        "isOfEditedRules": rules.fingerprint != setup.origin.fingerprint,
        "seats": [_seat(match, seat, events) for seat in range(len(setup.seats))],
        "cards": [{"name": name} | _printed(card) for name, card in rules.cards.items()],
        "hand": now.hands[match.person],
        "deck": len(now.deck),
        "pool": now.pool,
        "turns": len(turns),
        "attacker": turns[-1].seat if turns else None,
        "defender": turns[-1].defender if turns else None,
        "question": pending and _question(match, pending),
        "winner": None if pending or winner < 0 else winner,
        "log": list(narrator.paragraphs()),
    }


def _seat(match: Match, seat: int, events: Sequence[Event]) -> dict[str, Any]:
    character, now = match.lineup.seats[seat].character, match.game.now
    rolled = [event for roller, event in dice_events(events) if roller == seat]
    return {
        "name": character.name,
        "bot": match.setup.seats[seat][1],
        "isInGame": now.in_game[seat],
        "life": now.life[seat],
        "startLife": character.start_life,
        "mana": now.mana[seat],
        "tokens": list(zip(match.setup.rules.tokens, now.tokens[seat], strict=True)),
        "held": len(now.hands[seat]),
        "standing": now.standing[seat],
        "power": _printed(character.power) | {"cost": character.power_cost},
        "defence": list(map(_printed, character.defence)),
        "talents": character.on.model_dump(exclude_none=True),
        "board": [{"name": name} | _printed(series) for name, series in character.series.items()],
        "face": _last_face(events, seat),
        "dice": rolled[-1].throws[-1].dice if rolled else None,
    }


def _last_face(events: Sequence[Event], seat: int) -> int | None:
    face, defender = None, NONE
    for event in events:
        if event.kind == "turn":
            defender = event.defender
        elif event.kind == "face" and defender == seat:
            face = event.face
    return face


def _question(match: Match, pending: Pending) -> dict[str, Any]:
    assert match.question
    question: dict[str, Any] = {"decision": pending.decision, "legal": pending.legal}
    if cup := match.cup:
        question["legal"] = [NONE, *cup.series_met(cup.wilds)]
        question["cup"] = {
            "dice": cup.dice,
            "rollsLeft": cup.rolls_left,
            "wilds": cup.wilds,
            "metAsRolled": cup.series_met(0),
        }
    elif pending.decision == "shield":
        question["damage"] = int(View(match.batch, match.question).card_damage[0])
    elif pending.option:
        path, step = pending.option
        lines = next(lines for key, lines in meanings(match.setup.rules) if dotted(key) == path)
        question["option"] = lines[step]
    return question


def _printed(thing: Card | Face | Power | Series) -> dict[str, Any]:
    return thing.model_dump(mode="json", exclude_defaults=True, exclude={"approximate"})
