"""Places a figure's labels inside the plot: never on each other or a bar, and off the data."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regviz.figures.marks import Color, CurveLabels, Label, LabelSide, Mark, ReferenceLine
from regviz.views.drawing.style import Style
from regviz.views.plotting.obstacles import Box, Obstacles, OccupancyGrid
from regviz.views.plotting.render_context import RenderContext

type Directions = tuple[tuple[int, int], ...]

TEXT_PADDING = 2
CURVE_LABEL_GAP = 5  # pixels at scale 1
_MAX_CANDIDATE_COUNT = 48
_GAP, _DIAGONAL_GAP = 8, 5  # between an anchor and its label, in pixels at scale 1
# Multiples of the gap. A bar's value moves out along its column, past its neighbors.
_DISTANCES = (1.0, 2.2)
_BAR_VALUE_DISTANCES = (0.3, 0.9, 1.5, 2.2, 2.8, 3.4, 4.1)
# Directions from the anchor to the label, in order of preference. Positive y is down.
_DIRECTIONS: dict[LabelSide, Directions] = {
    "above": ((0, -1), (1, -1), (-1, -1), (0, 1), (1, 1), (-1, 1)),
    "below": ((0, 1), (1, 1), (-1, 1), (0, -1), (1, -1), (-1, -1)),
    "over": ((0, -1),),
    "under": ((0, 1),),
    "left": ((-1, 0), (-1, -1), (-1, 1), (1, 0), (1, -1), (1, 1), (0, -1), (0, 1)),
    "right": ((1, 0), (1, -1), (1, 1), (-1, 0), (-1, -1), (-1, 1), (0, -1), (0, 1)),
}


class PlacedLabel(NamedTuple):
    box: Box
    text: str
    color: Color
    covers_marks: bool  # it needs a background to be legible


class Candidate(NamedTuple):
    """A position for a label, relative to one of its anchors."""

    anchor_index: int
    direction: tuple[int, int]
    distance: float


# For each label in placement order: its candidate, and whether it covers marks there.
type Choices = list[tuple[Candidate, bool] | None]


def get_curve_label_texts(labels: CurveLabels, style: Style, plot_width: float) -> list[str]:
    return style.elide_names(list(map(style.tr, labels.texts)), "label", plot_width / 4)


class LabelPlacer:
    def __init__(
        self,
        context: RenderContext,
        obstacles: Sequence[Obstacles],
        fixed_labels: Sequence[PlacedLabel] = (),
        previous_choices: Choices | None = None,
    ) -> None:
        """A label keeps its entry of `previous_choices` while that is valid."""
        self._previous_choices = dict(enumerate(previous_choices or ()))
        self.choices: Choices = []
        self._context, self._obstacles = context, obstacles
        self._transform, self._style = context.transform, context.style
        self._height = 0.92 * context.style.line_heights["label"]
        self._vertical_lines = [x for layer in obstacles for x in layer.vertical_lines]
        self._horizontal_lines = [y for layer in obstacles for y in layer.horizontal_lines]
        self._label_boxes = [label.box for label in fixed_labels]
        self.labels: list[PlacedLabel] = []

    @cached_property
    def _grid(self) -> OccupancyGrid:
        return OccupancyGrid(self._obstacles, self._context)

    @cached_property
    def _bar_boxes(self) -> list[Box]:
        transform = self._context.item_transform
        boxes = []
        for bars in (bars for layer in self._obstacles for bars in layer.bars):
            for x0, y0, x1, y1 in bars.T.tolist():
                (left, start), (right, end) = (
                    transform.map_point(x0, y0),
                    transform.map_point(x1, y1),
                )
                boxes.append(Box(left, min(start, end), right, max(start, end)))
        return boxes

    def place_curve_labels(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            if isinstance(mark, CurveLabels):
                self._stack_labels(mark)

    def place_labels(self, marks: Iterable[Mark]) -> None:
        """Place the labels of reference lines, then essential labels, then the others."""
        labels: list[Label] = []
        for mark in marks:
            if isinstance(mark, Label):
                labels.append(mark)
            elif isinstance(mark, ReferenceLine) and mark.label is not None:
                self._place_line_label(mark)
        for label in sorted(labels, key=lambda label: not label.essential):
            anchors = self._map_anchors(label.x, label.y)
            text = self._style.tr(label.text)
            distances = _BAR_VALUE_DISTANCES if label.side in ("over", "under") else _DISTANCES
            self._place_text(text, label.color, anchors, _DIRECTIONS[label.side], distances)

    def _map_anchors(self, x: ArrayLike, y: ArrayLike) -> list[tuple[float, float]]:
        if isinstance(x, float | int) and isinstance(y, float | int):
            return [self._transform.map_point(x, y)]
        x_values, y_values = np.ravel(x).tolist(), np.ravel(y).tolist()
        return list(map(self._transform.map_point, x_values, y_values, strict=True))

    def _place_line_label(self, line: ReferenceLine) -> None:
        transform, inset = self._transform, self._height / 2 + 1
        x, y = transform.map_point(line.x or 0.0, line.y or 0.0)
        if line.x is not None:
            anchors = [(x, transform.top + inset), (x, transform.bottom - inset)]
            anchors += [(x, transform.top + 3 * inset), (x, transform.bottom - 3 * inset)]
            directions = ((1, 0), (-1, 0))
        else:
            anchors, directions = [(transform.right, y), (transform.left, y)], ((-1, -1), (-1, 1))
        self._place_text(self._style.tr(line.label), line.color, anchors, directions, (1.0,))

    def _place_text(
        self,
        text: str,
        color: Color,
        anchors: Sequence[tuple[float, float]],
        directions: Directions,
        distances: tuple[float, ...],
    ) -> None:
        choice = self._previous_choices.get(len(self.choices))
        if choice is None and len(self.choices) in self._previous_choices:
            self.choices.append(None)  # it had no valid position in the last search
            return
        width = self._style.measure_width(text, "label") + 2 * TEXT_PADDING
        box = None
        if choice and choice[0].anchor_index < len(anchors) and choice[0].direction in directions:
            box = self._compute_box(choice[0], anchors, width)
        if box is None:
            candidates = (
                Candidate(index, direction, distance)
                for distance, index, direction in product(
                    distances, range(len(anchors)), directions
                )
            )
            box, choice = self._find_best_candidate(candidates, anchors, width)
        self.choices.append(choice)
        if box and choice:
            self._add_label(box, text, color, choice[1])

    def _find_best_candidate(
        self, candidates: Iterable[Candidate], anchors: Sequence[tuple[float, float]], width: float
    ) -> tuple[Box, tuple[Candidate, bool]] | tuple[None, None]:
        """Return the first valid candidate that covers no mark, or else the one covering least."""
        best: tuple[int, Box, Candidate] | None = None
        valid_count = 0
        for candidate in candidates:
            if (box := self._compute_box(candidate, anchors, width)) is None:
                continue
            # A vertical line has no cost, or labels would jump as a cursor passes them.
            cost = self._grid.count_occupied_cells(box)
            cost += 3 * sum(box.top + 1 < y < box.bottom - 1 for y in self._horizontal_lines)
            if best is None or cost < best[0]:
                best = cost, box, candidate
            valid_count += 1
            if not cost or valid_count == _MAX_CANDIDATE_COUNT:
                break
        return (best[1], (best[2], best[0] > 0)) if best else (None, None)

    def _compute_box(
        self, candidate: Candidate, anchors: Sequence[tuple[float, float]], width: float
    ) -> Box | None:
        """Return the candidate's box; None if it leaves the plot, or overlaps a label or a bar."""
        plot, height = self._transform, self._height
        (x, y), (x_direction, y_direction) = anchors[candidate.anchor_index], candidate.direction
        if not (plot.left - 1 <= x <= plot.right + 1 and plot.top - 1 <= y <= plot.bottom + 1):
            return None
        gap: float = _DIAGONAL_GAP if x_direction and y_direction else _GAP
        gap *= candidate.distance * self._style.scale
        left = x - width / 2 + x_direction * (width / 2 + gap)
        if y_direction:  # above or below its anchor, a label may slide to fit
            left = max(min(left, plot.right - width), plot.left)
        top = y - height / 2 + y_direction * (height / 2 + gap)
        box = Box(left, top, left + width, top + height)
        is_blocked = _overlaps_any(box, self._label_boxes) or _overlaps_any(box, self._bar_boxes)
        return box if self._is_inside_plot(box) and not is_blocked else None

    def _stack_labels(self, labels: CurveLabels) -> None:
        """Place each name as close to its curve's end as the preceding names allow."""
        plot, style, height = self._transform, self._style, 0.9 * self._height
        x = min(max(plot.map_point(labels.x, 0)[0], plot.left), plot.right)
        texts = get_curve_label_texts(labels, style, plot.right - plot.left)
        gap, tops = CURVE_LABEL_GAP * style.scale, list[float]()
        for y, text, color in zip(plot.map_y(labels.y).tolist(), texts, labels.colors, strict=True):
            width = style.measure_width(text, "label") + 2 * TEXT_PADDING
            left = x - width - gap if labels.side == "left" else x + gap
            left = min(max(left, plot.left), plot.right - width)
            preferred_top = y - height / 2
            adjacent_tops = (top + offset for top in tops for offset in (-height, height))
            for top in sorted(
                [preferred_top, *adjacent_tops], key=lambda t: abs(t - preferred_top)
            ):
                if not abs(top - preferred_top) <= 1.6 * height:
                    break
                box = Box(left, top, left + width, top + height)
                if self._is_inside_plot(box) and not _overlaps_any(box, self._label_boxes):
                    tops.append(top)
                    is_on_line = any(top < line < box.bottom for line in self._horizontal_lines)
                    # Only labels away from the plot's edge can lie on other curves.
                    is_inset = plot.left + plot.rect.width() / 8 < x < plot.right - 2 * width
                    self._add_label(box, text, color, is_on_line or is_inset)
                    break

    def _add_label(self, box: Box, text: str, color: Color, covers_marks: bool) -> None:
        for x in self._vertical_lines:
            covers_marks |= box.left < x < box.right
        self._label_boxes.append(box)
        self.labels.append(PlacedLabel(box, text, color, covers_marks))

    def _is_inside_plot(self, box: Box) -> bool:
        plot = self._transform
        is_inside_x = plot.left - 0.01 <= box.left and box.right <= plot.right + 0.01
        return is_inside_x and plot.top <= box.top and box.bottom <= plot.bottom


def _overlaps_any(box: Box, others: Iterable[Box]) -> bool:
    left, top, right, bottom = box.left, box.top + 0.01, box.right, box.bottom - 0.01
    for other_left, other_top, other_right, other_bottom in others:
        if left < other_right and other_left < right and top < other_bottom and other_top < bottom:
            return True
    return False
