"""All exercises, in the order of the chapter."""

from collections.abc import Sequence

from regviz.i18n import Message, UserError, create_message
from regviz.tabs.registry import TABS
from regviz.teaching.exercises import (
    cross_validation,
    further_calculations,
    further_choices,
    lasso,
    overfitting,
    ridge,
    svd,
)
from regviz.teaching.exercises.definition import Exercise

EXERCISES_BY_TOPIC: dict[Message, tuple[Exercise, ...]] = {
    TABS["overfitting"].title: overfitting.TOPIC_EXERCISES,
    TABS["ridge"].title: ridge.TOPIC_EXERCISES,
    TABS["svd"].title: svd.TOPIC_EXERCISES,
    TABS["lasso"].title: lasso.TOPIC_EXERCISES,
    TABS["cv"].title: cross_validation.TOPIC_EXERCISES,
    create_message("Further methods"): further_calculations.TOPIC_EXERCISES
    + further_choices.TOPIC_EXERCISES,
}
EXERCISES = {each.id: each for exercises in EXERCISES_BY_TOPIC.values() for each in exercises}


def select_exercises(exercise_ids: Sequence[str]) -> tuple[Exercise, ...]:
    """Return the exercises in the order of `exercise_ids`, without duplicates."""
    for name in exercise_ids:
        if name not in EXERCISES:
            raise UserError(
                create_message(
                    "There is no exercise “{name}”. Try: {known}.",
                    name=name,
                    known=", ".join(EXERCISES),
                )
            )
    return tuple(EXERCISES[name] for name in dict.fromkeys(exercise_ids))
