"""Errors for data that give no result, and their conversion to messages for the user."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from regviz.i18n import Message, UserError, create_message
from regviz.model.linalg.precision import NumericalPrecisionError
from regviz.model.linalg.subset_search import MAX_SEARCH_FEATURES, TooManyFeaturesError
from regviz.state.edits import Edit
from regviz.state.scene import Scene


class PanelAction(NamedTuple):
    """A button inside a panel."""

    label: Message
    edit: Edit
    replaces_data: bool = False  # whether it loads a data set that suits the panel


@dataclass(frozen=True, slots=True)
class Notice:
    """A message that a panel shows instead of a figure."""

    message: Message
    action: PanelAction | None = None


class ResultUnavailableError(Exception):
    """Raised when the data cannot give a result; the panel shows the notice instead."""

    def __init__(self, message: Message, action: PanelAction | None = None) -> None:
        super().__init__(message.template)
        self.notice = Notice(message, action)


UNAVAILABLE_ERRORS = (
    ResultUnavailableError,
    NumericalPrecisionError,
    OverflowError,
    TooManyFeaturesError,
)

PRECISION_MESSAGE = create_message(
    "These numbers are beyond what double precision can compute. "
    "Standardise, lower the degree or raise λ."
)

BINARY_TARGET_MESSAGE = create_message(
    "The target is only 0 or 1, but regviz fits regression, not classification: its predictions "
    "are not probabilities, and its errors are not error rates."
)

UNDETERMINED = create_message("undetermined")


class UndeterminedError(ResultUnavailableError):
    """The training rows admit many least-squares fits, so a validation error would be arbitrary."""

    def __init__(self) -> None:
        super().__init__(UNDETERMINED)


def get_error_value[T](compute_error: Callable[[Scene], T], scene: Scene) -> T | Message:
    """Return `compute_error(scene)`, or the text to show if the model is undetermined."""
    try:
        return compute_error(scene)
    except UndeterminedError:
        return UNDETERMINED


def create_notice(error: Exception) -> Notice:
    if isinstance(error, TooManyFeaturesError):
        return Notice(
            create_message(
                "Best subset takes up to {limit} features, and there are {count}. Use forward "
                "selection, or fewer features.",
                limit=MAX_SEARCH_FEATURES,
                count=error.feature_count,
            )
        )
    return error.notice if isinstance(error, ResultUnavailableError) else Notice(PRECISION_MESSAGE)


@contextmanager
def convert_unavailable_errors() -> Iterator[None]:
    """Convert `UNAVAILABLE_ERRORS` to `UserError`."""
    try:
        yield
    except UNAVAILABLE_ERRORS as error:
        raise UserError(create_notice(error).message) from error
