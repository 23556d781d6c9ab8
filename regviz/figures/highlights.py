"""What the pointer is over in one panel, and so is highlighted in all of them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class RowHighlight:
    rows: tuple[int, ...]  # indices into the whole data set, held-out rows included


@dataclass(frozen=True, slots=True)
class DirectionHighlight:
    index: int  # of a singular direction


# An int is the index of a feature, as it is in a mark's color.
Highlight = int | RowHighlight | DirectionHighlight
