"""Rows that are totals or means of other rows, recognized by label and by arithmetic."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from regviz.io.tables.columns import Column
from regviz.io.tables.grid import Cell, fold_text, format_cell
from regviz.model.arrays import Indices, Mask, Matrix, Vector
from regviz.model.progress import report_progress

# No observation has these labels.
_CERTAIN_LABEL = re.compile(
    r"(grand |sub-? ?)totals?|tổng (cộng|số)|tong (cong|so)|cả nước|ca nuoc|toàn quốc|∑"
)
# These are trusted in the last rows only: Total is also a company, and "average" a level.
_TOTAL_LABEL = re.compile(r"totals?|sum|tổng|cộng|tong|σ")
_MEAN_LABEL = re.compile(r"mean|average|trung bình")
# These need the arithmetic to agree: TB is also a province and a grade.
_POSSIBLE_LABEL = re.compile(
    r"(totals?|sum|tổng|cộng|tong|σ|mean|average|trung bình|toàn|all)( .*)?|.* total"
    r"|tb|tc|avg|overall|world|chung|bình quân"
)
_MAX_LABEL_LENGTH = 40
_FOOTER_ROW_COUNT = 5
_MAX_SUBTOTAL_SEARCH_ROWS = 300
_MAX_SUBTOTAL_SEARCH_COLUMNS = 8
_MAX_LABELED_CANDIDATES = 200
# Bounds on the probability that an observation matches the sum or the mean by coincidence.
_MAX_CHANCE = 1e-4
_MAX_LABELED_CHANCE = 0.25
_RELATIVE_TOLERANCE = 1e-9


class SummaryRows(NamedTuple):
    certain: list[int]
    suspected: list[int]  # equal to the sum of the others, but possibly by coincidence


class _Match(NamedTuple):
    chance: float
    independent_column_count: int
    is_exact_sum: bool  # in every column


def find_summary_rows(columns: Sequence[Column], is_data_row: Mask) -> SummaryRows:
    numeric = [
        column.parsed.values
        for column in columns
        if not column.parsed.is_date and column.parsed.value_count > column.parsed.is_text.sum()
    ]
    if not numeric:
        return SummaryRows([], [])
    # Footnotes have no numbers.
    is_active = is_data_row & np.any([~np.isnan(values) for values in numeric], axis=0)
    certain, labeled = _find_labeled_rows(columns, is_active)
    is_active[certain] = False
    suspected = []
    with np.errstate(all="ignore"):
        subtotals = _find_subtotals(numeric, np.flatnonzero(is_active), labeled)
        is_active[subtotals] = False
        certain += subtotals
        rows = np.flatnonzero(is_active).tolist()
        for row in dict.fromkeys([*rows[-3:], *rows[1::-1], *sorted(labeled)]):
            if not is_active[row]:
                continue
            others = np.flatnonzero(is_active)
            before, after = others[others < row], others[others > row]
            block = before if len(before) >= len(after) else after
            match = _match_block(numeric, row, block, row in labeled)
            if _is_convincing(match, len(block), row in labeled):
                is_active[row] = False
                certain.append(row)
            elif match.is_exact_sum and len(block) == len(others) - 1 > 2:
                suspected.append(row)
    return SummaryRows(sorted(certain), suspected)


def _find_labeled_rows(columns: Sequence[Column], is_active: Mask) -> tuple[list[int], set[int]]:
    """Return the rows whose label is sufficient, and those whose label needs confirmation."""
    rows = np.flatnonzero(is_active)
    label_rows: dict[int, bool] = {}  # whether the label is sufficient in the footer
    certain = set()
    for column in columns:
        text_rows = np.flatnonzero(column.parsed.is_text & is_active).tolist()
        cells = [column.cells[row] for row in text_rows]
        distinct = set(cells)
        labels: dict[Cell, str] = {
            cell: label
            for cell in distinct
            if isinstance(cell, str) and len(cell) <= _MAX_LABEL_LENGTH
            if _POSSIBLE_LABEL.fullmatch(label := _normalize_label(cell))
            or _CERTAIN_LABEL.fullmatch(label)
        }
        if not labels:
            continue
        repeated = (
            {cell for cell in labels if cells.count(cell) > 1} if len(labels) < 50 else labels
        )
        for row, cell in zip(text_rows, cells, strict=True):
            if cell not in labels:
                continue
            label = labels[cell]
            if _CERTAIN_LABEL.fullmatch(label) and 2 * cells.count(cell) <= len(rows):
                certain.add(row)
            elif _TOTAL_LABEL.fullmatch(label):
                label_rows[row] = cell not in repeated
            elif cell not in repeated:
                is_level = len(distinct) < len(cells)
                label_rows[row] = bool(_MEAN_LABEL.fullmatch(label)) and not is_level
            if len(certain) + len(label_rows) > _MAX_LABELED_CANDIDATES:
                break
    for row in rows[:0:-1][:_FOOTER_ROW_COUNT].tolist():
        if label_rows.get(row):
            certain.add(row)
        elif row not in certain and row not in label_rows:
            break
    return sorted(certain), set(label_rows) - certain


def _normalize_label(cell: str) -> str:
    return (cell.lower() if cell.isascii() else fold_text(format_cell(cell))).strip(" :.*")


def _find_subtotals(numeric: list[Vector], rows: Indices, labeled: set[int]) -> list[int]:
    """Return the rows that are the sum of a block directly above or below them."""
    if len(rows) > _MAX_SUBTOTAL_SEARCH_ROWS and not labeled:
        return []
    matrix = np.column_stack([values[rows] for values in numeric[:_MAX_SUBTOTAL_SEARCH_COLUMNS]])
    resolutions = np.array([_get_decimal_resolution(column[:20]) for column in matrix.T])
    subtotals = []
    for index, row in enumerate(rows.tolist()):
        is_labeled = row in labeled
        if len(rows) > _MAX_SUBTOTAL_SEARCH_ROWS and not is_labeled:
            continue
        report_progress()
        for block in _iterate_summing_blocks(matrix, index, resolutions):
            match = _match_block(numeric, row, rows[block], is_labeled)
            # Every row and block length is another opportunity for a coincidence.
            trial_count = 1 if is_labeled else len(block) * len(rows)
            match = match._replace(chance=match.chance * trial_count)
            if _is_convincing(match, len(block), is_labeled):
                subtotals.append(row)
                break
    # In a recurrence, most rows are sums of their neighbors.
    return subtotals if 3 * len(subtotals) <= len(rows) else []


def _iterate_summing_blocks(matrix: Matrix, index: int, resolutions: Vector) -> Iterator[Indices]:
    """Yield the block on each side of row `index` whose sums best match that row."""
    target = matrix[index]
    for neighbors in (np.arange(index - 1, -1, -1), np.arange(index + 1, len(matrix))):
        neighbors = neighbors[:_MAX_SUBTOTAL_SEARCH_ROWS]
        if len(neighbors) < 2:
            continue
        errors = np.abs(np.nancumsum(matrix[neighbors], axis=0) - target)
        tolerances = 1.5 * resolutions + _RELATIVE_TOLERANCE * np.abs(target)
        match_counts = ((errors <= tolerances) & (np.abs(target) > 10 * resolutions)).sum(axis=1)
        length = int(match_counts[1:].argmax()) + 2
        if 2 * match_counts[length - 1] >= max(np.count_nonzero(~np.isnan(target)), 1):
            yield neighbors[:length]


def _is_convincing(match: _Match, block_length: int, is_labeled: bool) -> bool:
    if is_labeled:
        return block_length >= 2 and match.chance <= _MAX_LABELED_CHANCE
    return block_length >= 3 and match.independent_column_count >= 2 and match.chance <= _MAX_CHANCE


def _match_block(numeric: list[Vector], row: int, block: Indices, is_labeled: bool) -> _Match:
    """Compare `row` with the sums and means of the rows `block`.

    At least half of the columns must match: the others may be ratios. An unlabeled row that
    relies on means must match in all, because a typical observation is near the mean.
    """
    filled = [values for values in numeric if math.isfinite(values[row])]
    chance, mismatch_count, exact_sum_count, has_mean = 1.0, 0, 0, False
    independent: list[Vector] = []
    for values in filled:
        value, parts = float(values[row]), values[block]
        present = parts[np.isfinite(parts)]
        error = None
        if len(present) >= 2:
            resolution = _get_decimal_resolution(np.append(present[:20], value))
            roundoff = _RELATIVE_TOLERANCE * abs(value)
            total = float(present.sum())
            mean = total / len(present)
            exact_sum_count += abs(value - total) <= roundoff and value != 0
            # Published totals are sums of the unrounded values.
            if abs(value - total) <= resolution * math.sqrt(len(present)) / 2 + roundoff:
                error = abs(value - total)
            elif abs(value - mean) <= resolution / 2 + roundoff:
                error, has_mean = abs(value - mean), True
        if error is None:
            mismatch_count += 1
            if 2 * mismatch_count > len(filled):
                return _Match(1.0, 0, False)
            continue
        # A designed experiment has a center point, and centered data sums to 0.
        is_center = math.isclose(value, (present.min() + present.max()) / 2) and not is_labeled
        if value == 0 or is_center or _is_collinear(parts, independent):
            continue
        independent.append(parts)
        step = max(
            _get_common_step(np.append(present[:50], value), resolution), 2 * error, roundoff
        )
        chance *= min(1.0, step / max(float(present.std()), abs(value - mean), step))
    if has_mean and mismatch_count and not is_labeled:
        return _Match(1.0, 0, False)
    # Any subset of the columns could have been the one that matches.
    chance *= math.comb(len(filled), mismatch_count)
    return _Match(chance, len(independent), exact_sum_count == len(filled) > 1)


def _is_collinear(values: Vector, others: list[Vector]) -> bool:
    values = np.nan_to_num(values[:200])
    return any(
        abs(np.corrcoef(values, np.nan_to_num(other[:200]))[0, 1]) > 1 - _RELATIVE_TOLERANCE
        for other in others[:_MAX_SUBTOTAL_SEARCH_COLUMNS]
    )


def _get_decimal_resolution(values: Vector) -> float:
    """Return the value of the last decimal digit that any of `values` uses, at most 1."""
    exponents = [
        int(Decimal(f"{value:.12g}").as_tuple().exponent)
        for value in values.tolist()
        if math.isfinite(value)
    ]
    return 10.0 ** max(min([0, *exponents]), -300)


def _get_common_step(values: Vector, resolution: float) -> float:
    """Return the greatest multiple of `resolution` that divides all `values`: 20 for 40, 60."""
    multiples = (values / resolution).tolist()
    return resolution * (math.gcd(*(round(x) for x in multiples if math.isfinite(x))) or 1)
