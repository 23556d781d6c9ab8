"""Chooses the values and texts of an axis's ticks."""

import math

from regviz.figures.content import Axis
from regviz.i18n import format_number, format_superscript
from regviz.views.drawing.style import Style

type Ticks = list[tuple[float, str]]

_MAX_EXPONENT = 300  # a logarithmic axis can be panned beyond the range of float64
_MAX_ASINH = 100.0
_MIN_NAME_WIDTH = 26  # pixels at scale 1; a category's name is not elided further
_NAME_GAP = 3


def compute_ticks(
    axis: Axis,
    start: float,
    end: float,
    length: float,
    is_horizontal: bool,
    style: Style,
    row_count: int = 1,
) -> Ticks:
    """Return as many ticks between `start` and `end` as fit into `length` pixels.

    Category names alternate between `row_count` rows, by leading newlines.
    """
    low, high = min(start, end), max(start, end)
    if axis.tick_labels is not None:
        ticks = _compute_category_ticks(axis, low, high, row_count * length, is_horizontal, style)
        return [
            (value, "\n" * (index % row_count) + text) for index, (value, text) in enumerate(ticks)
        ]
    min_spacing = 34 if axis.integer_ticks else 62 if is_horizontal else 40
    max_count = max(length / (min_spacing * style.scale), 2)
    compute = _compute_log_ticks if axis.is_log else _compute_linear_ticks
    if axis.linear_width:
        compute = _compute_asinh_ticks
    if len(compute(axis, low, high, max_count, style)) < 3 - is_horizontal:
        max_count *= 1.7  # a single tick shows no scale
    while True:
        ticks = compute(axis, low, high, max_count, style)
        max_width = max((style.measure_width(text, "small") for _, text in ticks), default=0)
        if not is_horizontal or len(ticks) < 3 or (max_width + 8) * len(ticks) <= length:
            return ticks
        max_count *= 0.7


def count_tick_rows(axis: Axis, length: float, style: Style) -> int:
    """Return the rows of text under a horizontal axis of `length` pixels.

    It is 2 if one row would elide category names, and two rows can name every category.
    """
    if axis.tick_labels is None:
        return 1
    if not axis.tick_labels:
        return 0
    spacing, min_width = length / (axis.high - axis.low), _MIN_NAME_WIDTH * style.scale
    if len(axis.tick_labels) == 1 or 2 * spacing < min_width + _NAME_GAP:
        return 1
    max_width = max(style.measure_width(style.tr(name), "small") for name in axis.tick_labels)
    return 2 if max_width > max(spacing - _NAME_GAP, min_width) else 1


def _round_up_step(min_step: float) -> float:
    power = 10.0 ** math.floor(math.log10(min_step))
    steps = (factor * power for factor in (1, 2, 5, 10))
    return next(step for step in steps if step >= min_step * (1 - 1e-9))


def _list_multiples(low: float, high: float, step: float) -> list[float]:
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _compute_linear_ticks(
    axis: Axis, low: float, high: float, max_count: float, style: Style
) -> Ticks:
    step = _round_up_step((high - low) / (max_count + 0.9))
    step = max(step, 1) if axis.integer_ticks else step
    max_exponent = math.floor(math.log10(max(-low, high, step)))
    digit_count = max_exponent - math.floor(math.log10(step) + 1e-9) + 1
    return [
        (value, format_number(value, style.language, str(digit_count)))
        for value in _list_multiples(low, high, step)
    ]


def _compute_log_ticks(
    axis: Axis, low: float, high: float, max_count: float, style: Style
) -> Ticks:
    is_representable, decades = max(-low, high) < _MAX_EXPONENT, high - low
    if is_representable and decades < 0.7:
        ticks = _compute_linear_ticks(axis, 10**low, 10**high, max_count, style)
        return [(math.log10(value), text) for value, text in ticks]
    if is_representable and (decades < 1.5 or (decades < 3 and 3 * decades <= max_count + 2)):
        exponents = _list_multiples(low - 1, high, 1.0)
        values = [factor * 10**exponent for exponent in exponents for factor in (1, 2, 5)]
        return [
            (math.log10(value), format_number(value, style.language))
            for value in values
            if low <= math.log10(value) <= high
        ]
    return [
        (exponent, {0: "1", 1: "10"}.get(int(exponent), "10" + format_superscript(int(exponent))))
        for exponent in _list_multiples(low, high, math.ceil(decades / (max_count + 2)))
    ]


def _compute_asinh_ticks(
    axis: Axis, low: float, high: float, max_count: float, style: Style
) -> Ticks:
    """Return 0 and signed powers of 10, or evenly spaced values if too few of those are visible."""
    low, high = (min(max(end, -_MAX_ASINH), _MAX_ASINH) for end in (low, high))
    stride = max(math.ceil((high - low) / math.log(10) / (1.8 * max_count)), 1)
    ratios = [10.0**exponent for exponent in range(stride, int(_MAX_ASINH / math.log(10)), stride)]
    ticks = [
        (position, format_number(ratio * axis.linear_width, style.language))
        for ratio in sorted([0, *ratios, *(-ratio for ratio in ratios)])
        if low <= (position := math.asinh(ratio)) <= high
    ]
    if len(ticks) > 1 or low == high:
        return ticks
    start, end = (axis.linear_width * math.sinh(position) for position in (low, high))
    return [
        (math.asinh(value / axis.linear_width), text)
        for value, text in _compute_linear_ticks(axis, start, end, 2, style)
    ]


def _compute_category_ticks(
    axis: Axis, low: float, high: float, length: float, is_horizontal: bool, style: Style
) -> Ticks:
    labels = axis.tick_labels or ()
    indices = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(labels)))
    ticks = [(index, style.tr(labels[index])) for index in indices]
    spacing = length / (high - low)
    if is_horizontal:
        max_width = max((style.measure_width(text, "small") for _, text in ticks), default=0)
        min_spacing = min(max_width, _MIN_NAME_WIDTH * style.scale) + _NAME_GAP
    else:
        min_spacing = 0.9 * style.line_heights["small"]
    stride = max(math.ceil(min_spacing / spacing), 1)
    available_width = stride * spacing - _NAME_GAP if is_horizontal else 90 * style.scale
    texts = style.elide_names([text for _, text in ticks], "small", available_width)
    return [*zip(indices[::stride], texts[::stride], strict=True)]
