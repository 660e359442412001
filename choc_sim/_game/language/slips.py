"""Explains a sentence that the grammar refuses: the word at fault, and what to write instead."""

from collections.abc import Collection, Sequence

from ..._base.messages import say, to_say
from ..._base.names import near_spelling, shown
from .words import KEYWORDS, NOUNS, OPERANDS, SentenceError, Word, same_word

_TRANSFERS = ("gain", "lose", "steal")
_VERBS = (*_TRANSFERS, "deal", "pierce", "block", "prevent", "skip")
_COMPARISONS = ("<", "<=", "=", "!=", ">=", ">")

_ACTIONS = to_say(
    "An action starts with gain, lose, steal, deal, pierce, block, prevent, skip, foe or others."
)
_AMOUNT_FIRST = to_say('Write the amount, then what it counts, as in "gain 2 life".')
_COLON = to_say('End the condition with a colon, as in "if life < 10: deal 2".')
_COMMA = to_say('Put a comma between two actions, as in "deal 2, gain 1 life".')
_FOES = to_say('What the foe holds is written with a dot, as in "foe.life".')
_NO_UNIT = to_say(
    'deal, pierce, block and prevent take an amount and nothing after it, as in "deal 2".'
)
_OPERAND = to_say('A number or a name must come here, as in "deal 2" or "deal mana + 1".')

# What designers write in place of the language's own words and marks.
_HABITS = {
    word: remedy
    for words, remedy in {
        "heal restore regain recover soigne soigner soin récupère regagne guérit": to_say(
            'To heal, write "gain 3 life".'
        ),
        "draw pioche piocher piochez": to_say('To draw, write "gain 1 card".'),
        "discard défausse défausser": to_say('To discard, write "lose 1 card".'),
        "pay spend remove paie payer dépense dépenser retire": to_say(
            'To pay or remove something, write "lose 2 mana".'
        ),
        "drain draine": to_say('To drain, write "foe loses 1 mana".'),
        "give apply inflict put donne applique": to_say(
            'To give a token, write "foe gains 1 poison". For damage, write "deal 2".'
        ),
        "get take add receive suffer obtient prend reçoit subit ajoute": to_say(
            'Use gain or lose, as in "gain 1 mana" or "foe loses 2 life".'
        ),
        "damage dmg attack hit counter dégât dommage attaque riposte": to_say(
            'To add damage, write "deal 2". To read it, use dice_damage, card_damage or incoming.'
        ),
        "unblockable imparable": to_say('For unblockable damage, write "pierce 2".'),
        "double twice": to_say('To double the damage of the dice, write "deal dice_damage".'),
        "reroll relance relancer": to_say('For one more roll, write "gain 1 roll".'),
        "opponent enemy target defender attacker ennemi cible défenseur attaquant": to_say(
            'The other player is "foe", as in "foe loses 2 life" or "foe.life".'
        ),
        "everyone everybody tous chacun": to_say(
            'Name them in turn, as in "foe loses 1 life, others lose 1 life".'
        ),
        "you your i my me self owner tu vous je mon ma": to_say(
            'The owner goes without saying: write "gain 2 life" or "if life < 10: deal 2".'
        ),
        "hp health point santé": to_say('Write "life", as in "gain 2 life".'),
        "hand main": to_say('The size of the hand is "cards".'),
        "a an one two three un une deux trois": to_say(
            'Write the amount in figures, as in "gain 1 card".'
        ),
        "all tout toute": to_say('To lose all of something, name it twice: "lose mana mana".'),
        "half moitié %": to_say('For a share, divide, as in "block dice_damage / 2".'),
        "per each x times par chaque fois": to_say('Multiply, as in "deal 2 * mana".'),
        "for during until pour pendant": to_say(
            'To count something, multiply: "deal 2 * mana". To make something last, give a token '
            "whose on.turn_end loses one."
        ),
        "to on from à au sur": to_say(
            'Name no target after an action: write "deal 2" or "foe gains 1 poison".'
        ),
        "token jeton": to_say('Name the token alone, as in "gain 1 poison".'),
        "then alors": to_say(
            'Write a colon after a condition, and a comma between actions: "if mana: deal 2, '
            'lose 1 mana".'
        ),
        "when whenever while unless quand lorsque": to_say(
            'A condition starts with "if", as in "if life < 10: deal 2". A moment is a key, '
            "such as on.turn_start."
        ),
        "otherwise elif": to_say('Write "else", as in "if mana: deal 2 else deal 1".'),
        "can optionally": to_say('For a choice, write "may lose 1 mana, deal 2".'),
        "is has have est =< => <> !": to_say("Compare with <, <=, =, !=, >= or >."),
        "& |": to_say('Join conditions with "and" or "or".'),
        "' \u2019": _FOES,
        "[ ] { }": to_say("Only round brackets group a formula."),
        "#": to_say("A comment goes after the closing quote."),
    }.items()
    for word in words.split()
}


def misplaced(
    words: Sequence[Word], at: int, expected: Collection[str], tokens: Sequence[str]
) -> SentenceError:
    """Why `words[at]` cannot follow the others. A sentence's last word is always a ";"."""
    first = 1 + max((i for i in range(at) if words[i].kind == ";"), default=-1)
    before, word = words[first:at], words[at]
    for suspect in (*before, word):
        if _is_unknown(suspect, tokens) and (suspect is not word or _guess(word, tokens)):
            return unknown(suspect, tokens)
    remedy = say(_HABITS.get(word.kind) or _remedy(before, word, expected))
    if word.kind != ";":
        return out_of_place(word, remedy)
    last = before[-1]
    message = say("the step cannot end at {word}. {remedy}", word=shown(last.text), remedy=remedy)
    if word.text == "\n" and last.kind in (":", ",", "else"):
        message = say(
            "the step cannot end at {word}. A new line starts a new step: keep each on one line.",
            word=shown(last.text),
        )
    return SentenceError(message, last.start)


def out_of_place(word: Word, remedy: str) -> SentenceError:
    message = say("{word} cannot stand here. {remedy}", word=shown(word.text), remedy=remedy)
    return SentenceError(message, word.start)


def unknown(word: Word, tokens: Sequence[str]) -> SentenceError:
    remedy = _guess(word, tokens) or say(
        "If it is a token, declare it in a table [tokens.{name}], or on a sheet of tokens.",
        name=word.text[:40],
    )
    message = say("{word} is not a known word. {remedy}", word=shown(word.text), remedy=remedy)
    return SentenceError(message, word.start, unknown=word.text)


def could_be_token(name: str, tokens: Sequence[str]) -> bool:
    """Whether an unknown word is no slip for another, nor a habit of designers."""
    return not _guess(Word("NAME", name, 0), tokens)


def _is_unknown(word: Word, tokens: Sequence[str]) -> bool:
    return word.kind == "NAME" and not word.noun and not same_word(word.text, tokens)


def _guess(word: Word, tokens: Sequence[str]) -> str:
    if habit := same_word(word.text, _HABITS):
        return say(_HABITS[habit])
    vocabulary = KEYWORDS | NOUNS
    known = [*tokens, *vocabulary, *" ".join(vocabulary.values()).split()]
    near = near_spelling(word.text, known)
    return say("Did you mean {name}?", name=shown(near)) if near else ""


def _remedy(before: Sequence[Word], word: Word, expected: Collection[str]) -> str:
    """For a word that is known, or that nothing resembles. `before` is the start of its step."""
    kinds = [each.kind for each in before]
    previous = kinds[-1] if kinds else ""
    if word.kind == "DECIMAL":
        return to_say('Numbers are whole. For a fraction, divide, as in "mana * 3 / 2".')
    if word.kind in ("if", "may") and kinds:
        return to_say(
            '"if" and "may" open a step, in that order: "if mana > 2: may lose 2 mana, deal 3". '
            'Start another step with ";".'
        )
    if word.kind == "else" and (not kinds or "else" in kinds):
        return to_say('A step has one "else", on its own line: "if mana: deal 2 else deal 1".')
    if word.kind == ":" and previous in ("may", "else"):
        return to_say("Only a condition ends with a colon.")
    if previous == "NAME" and before[-1].text.lower() == "de":
        return _AMOUNT_FIRST
    if "skip" in expected:
        if word.kind == "NAME" and word.noun in ("", "life", "mana", "cards"):
            return to_say(
                'An action starts with a verb, as in "gain 1 mana", "foe gains 1 poison" or '
                '"deal 2".'
            )
        return _ACTIONS
    if previous in ("foe", "others") and "gain" in expected:
        return to_say('Only gain or lose can follow, as in "foe loses 2 life".')
    if previous == "foe" or kinds[-2:] == ["foe", "."]:
        return _FOES
    if previous in ("min", "max"):
        return to_say('min and max take two values in brackets, as in "min(mana, 3)".')
    if "NUMBER" in expected:
        if previous in ("and", "or") and word.kind in _VERBS:
            return _COMMA if previous == "and" else to_say('For a choice, write "may" and "else".')
        if word.kind == "+":
            return to_say('Leave the sign out, as in "deal 2".')
        return _OPERAND
    return _after_an_amount(kinds, word)


def _after_an_amount(kinds: Sequence[str], word: Word) -> str:
    verb = next((kind for kind in reversed(kinds) if kind in _VERBS), "if")
    if word.kind in _COMPARISONS and any(kind in _COMPARISONS for kind in kinds):
        return to_say('Comparisons do not chain: write "life > 5 and life < 10".')
    if kinds.count("(") > kinds.count(")") and ("min" in kinds or "max" in kinds):
        return to_say('min and max take two values in brackets, as in "min(mana, 3)".')
    if kinds.count("(") > kinds.count(")") or word.kind == ")":
        return to_say('Each "(" needs its ")".')
    if word.kind == ".":
        return to_say('Leave the full stop out. Steps are separated by ";" or a new line.')
    if verb == "if":
        return _COLON
    has_noun = kinds[-1] == "NAME" and kinds[-2] in OPERANDS
    if verb in _TRANSFERS and not has_noun:
        return _AMOUNT_FIRST
    if word.kind in (*_VERBS, "foe", "others", "and"):
        return _COMMA
    if verb == "skip":
        return to_say('"skip" stands alone.')
    if verb in _TRANSFERS:
        return to_say('The action ends with what it counts, as in "gain 2 * mana life".')
    return _NO_UNIT
