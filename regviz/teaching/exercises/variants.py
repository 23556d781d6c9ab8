"""Derive a variant from an assignment's name, a student's code and an exercise."""

from itertools import combinations

from regviz.teaching.exercises.definition import Exercise, Variant
from regviz.teaching.exercises.stream import RandomStream, normalize_identifier

_MAX_DRAW_COUNT = 2000


def generate_variant(
    exercise: Exercise, assignment: str = "", student_code: str = "", variant_index: int = 0
) -> Variant:
    """Return the assigned variant if `variant_index` is 0, and a practice variant otherwise."""
    identifiers = map(normalize_identifier, (assignment, student_code))
    stream = RandomStream(*identifiers, exercise.id, variant_index)
    for _ in range(_MAX_DRAW_COUNT):
        variant = exercise.draw_variant(stream)
        if variant and _has_distinct_answers(variant):
            return variant
    raise RuntimeError(f"exercise {exercise.id!r} rejected all of {_MAX_DRAW_COUNT} draws")


def _has_distinct_answers(variant: Variant) -> bool:
    """Return whether no value is within the tolerance of two of the answer and the mistakes."""
    values = [variant.answer, *(mistake.value for mistake in variant.mistakes)]
    # Rounding makes an exact tie independent of the platform's roundoff error.
    return all(
        round(abs(first - second) - 2 * variant.tolerance, 9) > 0
        for first, second in combinations(values, 2)
    )
