"""Reads the English sentences of an effect. They are valid, for the rules model has checked them.

A formula is read as a number, a name, or a tuple of an operator and its operands.
"""

import re
from functools import cache
from typing import NamedTuple

WORD = re.compile(r"[\w.]+|[<>=!]=|\S")
THROW = re.compile(r"([1-5]?)d6")
COMPARISONS = ("<", "<=", "=", "==", "!=", ">=", ">")
LOOSEST_FIRST = (("or",), ("and",), ("not",), COMPARISONS, ("+", "-"), ("*", "/"))


class Action(NamedTuple):
    who: str  # "owner", "foe" or "other"
    verb: str
    amount: int | str | tuple
    thing: str | None


class Step(NamedTuple):
    condition: int | str | tuple
    optional: bool
    actions: list
    otherwise: list


def singular(word):
    return word.lower().removesuffix("s")


@cache
def read(effect):
    return [Reader(step).step() for step in re.split(r"[;\n]", effect) if step.strip()]


class Reader:
    def __init__(self, step):
        self.words = [singular(word) for word in WORD.findall(step)]

    def take(self, *wanted):
        """The next word, if it is one of these."""
        return self.words.pop(0) if self.words and self.words[0] in wanted else None

    def formula_before(self, mark):
        formula = self.formula()
        assert self.words.pop(0) == mark
        return formula

    def step(self):
        condition = self.formula_before(":") if self.take("if") else 1
        optional = bool(self.take("may"))
        actions = self.actions()
        otherwise = self.actions() if self.take("else") else []
        assert not self.words
        return Step(condition, optional, actions, otherwise)

    def actions(self):
        actions = [self.action()]
        while self.take(","):
            actions.append(self.action())
        return actions

    def action(self):
        who, verb = self.take("foe", "other") or "owner", self.words.pop(0)
        amount = 0 if verb == "skip" else self.formula()
        thing = self.words.pop(0) if verb in ("gain", "lose", "steal") else None
        return Action(who, verb, amount, thing)

    def formula(self, level=0):
        if level == len(LOOSEST_FIRST):
            return self.operand()
        operators = LOOSEST_FIRST[level]
        if "not" in operators:
            return ("not", self.formula(level)) if self.take("not") else self.formula(level + 1)
        formula = self.formula(level + 1)
        while operator := self.take(*operators):
            formula = (operator, formula, self.formula(level + 1))
        return formula

    def operand(self):
        word = self.words.pop(0)
        if word == "(":
            return self.formula_before(")")
        if word == "-":
            return ("-", 0, self.operand())
        if word in ("min", "max") and self.take("("):
            return (word, self.formula_before(","), self.formula_before(")"))
        if throw := THROW.fullmatch(word):
            return ("d6", int(throw[1] or 1))
        return int(word) if word.isdecimal() else word
