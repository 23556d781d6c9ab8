"""The points of a scene."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from regviz.i18n import Message, Text, create_formula, join_messages
from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.basis import BasisKind
from regviz.model.population import Population
from regviz.state.unused_data import UnusedData

HELD_OUT = -1

MAX_ROWS = 100_000
MAX_FEATURES = 500
MAX_CELLS = 2_000_000
# Errors and penalties square the values, and the squares must stay within float64.
MAX_MAGNITUDE = 1e100

AxisLimits = tuple[float, float, float, float]  # left, right, bottom, top


class Samples(NamedTuple):
    inputs: Matrix
    y: Vector


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable, with read-only arrays. Compared by identity, so it is a cheap cache key."""

    inputs: Matrix
    y: Vector
    # A row's fold is its key modulo k. Training rows have keys 0..n−1, and the others HELD_OUT.
    fold_keys: Indices
    names: tuple[str, ...]
    target: str
    loaded_range: tuple[float, float]  # of the first input; gives the default center and scale
    axis_limits: AxisLimits  # the data plot's default, with the first input on the x axis
    center: float | None = None
    scale: float | None = None
    preset: str | None = None  # a preset's column names are translated, a user's are not
    title: str = ""
    population: Population | None = None
    unit_factors: tuple[float, ...] = ()  # how each input was rescaled since it was loaded
    # An edit that changes the shape of `inputs` must update this too, or it is discarded.
    unused: UnusedData | None = None
    basis_kind: BasisKind = "powers"  # like `center` and `scale`, it applies to a single input
    # Edits keep it; a preset, an import or a new sample gets a new one. Not serialized.
    source_id: int = field(default_factory=count().__next__, compare=False)

    def __post_init__(self) -> None:
        # Rounding depends on the order in memory, and a reopened file must give the same digits.
        object.__setattr__(self, "inputs", np.ascontiguousarray(self.inputs))
        object.__setattr__(self, "y", np.ascontiguousarray(self.y))
        _make_read_only(self.inputs, self.y, self.fold_keys)
        if self.unused and (len(self.unused.values), self.unused.input_count) != self.inputs.shape:
            object.__setattr__(self, "unused", None)

    @property
    def nbytes(self) -> int:
        return self.inputs.nbytes + self.y.nbytes + self.fold_keys.nbytes

    @property
    def is_polynomial(self) -> bool:
        return len(self.names) == 1

    @cached_property
    def has_binary_target(self) -> bool:
        """Whether y has the values 0 and 1 and no other, as class labels do."""
        return bool(0 < np.count_nonzero(self.y) == np.count_nonzero(self.y == 1) < len(self.y))

    @cached_property
    def in_training(self) -> Mask:
        mask: Mask = self.fold_keys != HELD_OUT
        _make_read_only(mask)
        return mask

    @cached_property
    def training(self) -> Samples:
        if self.in_training.all():
            return Samples(self.inputs, self.y)
        return self._select_rows(self.in_training)

    @cached_property
    def held_out(self) -> Samples:
        return self._select_rows(~self.in_training)

    @property
    def training_count(self) -> int:
        return len(self.training.y)

    @property
    def held_out_fraction(self) -> float:
        return len(self.held_out.y) / max(len(self.y), 1)

    @property
    def target_label(self) -> Text:
        return self.get_column_label(self.target)

    def has_same_columns(self, other: Dataset) -> bool:
        """Return whether the inputs and y of `other` are the same quantities, in the same units."""
        first, second = (
            (data.names, data.target, data.unit_factors or (1.0,) * len(data.names))
            for data in (self, other)
        )
        return first == second

    def get_buffers(self) -> list[NDArray[Any]]:
        """Return the arrays that own this data set's memory, cached row subsets included."""
        arrays: list[NDArray[Any]] = [self.inputs, self.y, self.fold_keys]
        if not self.in_training.all():
            arrays += [*self.training, *self.held_out]
        arrays.append(self.in_training)
        if self.unused:
            arrays += [self.unused.values, self.unused.incomplete_rows]
        return [array.base if isinstance(array.base, np.ndarray) else array for array in arrays]

    def get_input_label(self, column: int) -> Text:
        """Return an input's name as it is shown, marking copies and changes of unit."""
        name = self.names[column]
        label = self.get_column_label(name)
        if copy_count := self.names[:column].count(name):
            label = join_messages("", [label, "′" * copy_count])
        if self.unit_factors and not math.isclose(self.unit_factors[column], 1):
            label = create_formula(
                "{name} × {factor}", name=label, factor=self.unit_factors[column]
            )
        return label

    def is_indicator(self, column: int) -> bool:
        """Return whether an input is named `column: level`, and has only 0 and one other value."""
        if ": " not in self.names[column]:
            return False
        values = self.inputs[:, column]
        factor = self.unit_factors[column] if self.unit_factors else 1.0
        return bool(((values == 0) | np.isclose(values, factor, atol=0)).all())

    def _select_rows(self, mask: Mask) -> Samples:
        samples = Samples(self.inputs[mask], self.y[mask])
        _make_read_only(*samples)
        return samples

    def get_column_label(self, name: str) -> Text:
        return Message(name) if self.preset and not set(name) & set("{}") else name


def _make_read_only(*arrays: NDArray[Any]) -> None:
    for array in arrays:
        array.setflags(write=False)


def create_dataset(
    inputs: Matrix, y: Vector, names: tuple[str, ...], target: str, title: str = ""
) -> Dataset:
    """Return a data set of the given rows, all of them for training."""
    first_input = inputs[:, 0]
    loaded_range = (float(first_input.min()), float(first_input.max())) if len(y) else (0.0, 1.0)
    limits = (*compute_padded_range(first_input, 0.1), *compute_padded_range(y, 0.25))
    return Dataset(inputs, y, np.arange(len(y)), names, target, loaded_range, limits, title=title)


def compute_padded_range(values: Vector, margin_fraction: float) -> tuple[float, float]:
    """Return an interval of positive length around the values, with a margin at each end."""
    if not values.size:
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    magnitude = max(abs(low), abs(high))
    margin = (
        margin_fraction * (high - low)
        if high - low > max(1e-12 * magnitude, 1e-280)
        else 0.5 * magnitude
    )
    margin = margin if margin > 1e-285 else 1.0
    return low - margin, high + margin


def is_drawable(limits: AxisLimits) -> bool:
    """Return whether float64 can resolve individual pixels within `limits`."""
    return all(
        max(1e-13 * abs(low), 1e-290) < abs(high - low) < 1e300
        for low, high in (limits[:2], limits[2:])
    )
