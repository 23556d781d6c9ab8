"""Parse a student's answer, check it, and count the tries."""

import math
from dataclasses import dataclass

from regviz.i18n import Message, UserError, create_message, parse_number
from regviz.teaching.exercises.definition import AnswerState, Variant

MAX_TRY_COUNT = 2
_MAX_MAGNITUDE = 1e9

CORRECT_FEEDBACK = create_message("That is correct.")
UNKNOWN_MISTAKE_FEEDBACK = create_message(
    "That is not the answer. Check each step of your calculation."
)


def parse_answer(text: str) -> float:
    """Read a decimal or a fraction. No answer reaches 1000, so a comma is always a decimal mark."""
    numerator, slash, denominator = text.partition("/")
    try:
        value = parse_number(numerator) / (parse_number(denominator) if slash else 1)
    except UserError, ZeroDivisionError:
        value = math.inf
    if abs(value) > _MAX_MAGNITUDE:
        raise UserError(
            create_message("Type one number, such as 0.25 or 1/4. A decimal comma also works.")
        )
    return value


def find_failure(variant: Variant, value: float) -> Message | None:
    """Return the feedback for a wrong `value`, or None if it is correct."""
    if variant.goal:
        return variant.goal.find_failure(variant.goal.control.set(variant.scene, value))

    def is_close(expected: float) -> bool:
        return abs(value - expected) <= variant.tolerance + 1e-11

    if is_close(variant.answer):
        return None
    matches = (mistake.feedback for mistake in variant.mistakes if is_close(mistake.value))
    return next(matches, UNKNOWN_MISTAKE_FEEDBACK)


@dataclass(frozen=True)
class Attempt:
    variant: Variant
    values: tuple[float, ...] = ()  # one for each try
    failure: Message | None = None  # of the last try

    @property
    def is_solved(self) -> bool:
        return bool(self.values) and self.failure is None

    @property
    def is_finished(self) -> bool:
        return self.is_solved or len(self.values) >= MAX_TRY_COUNT

    @property
    def answer_state(self) -> AnswerState:
        return AnswerState(self.values[-1] if self.failure else None, self.is_finished)

    def submit_answer(self, value: float) -> Attempt:
        """Return the attempt after one more try. Repeating the last value uses no try."""
        if self.is_finished or self.values[-1:] == (value,):
            return self
        return Attempt(self.variant, (*self.values, value), find_failure(self.variant, value))
