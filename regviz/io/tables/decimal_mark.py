"""Detection of a table's decimal mark."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from regviz.i18n import create_message
from regviz.io.tables.grid import Cell, format_cell
from regviz.io.tables.numerals import get_other_mark, match_numeral, parse_numeral
from regviz.io.tables.options import DECIMAL_MARKS, Assumption, DecimalMark
from regviz.io.tables.quantities import split_quantity
from regviz.model.progress import report_progress

# A wide table needs fewer votes from each column.
_TARGET_VOTE_COUNT = 1000
_MIN_VOTES_PER_COLUMN = 4
_MAX_VOTES_PER_COLUMN = 50


@dataclass
class MarkEvidence:
    # Numerals that are valid under one mark only.
    votes: Counter[DecimalMark] = field(default_factory=Counter)
    # Numerals such as 1.500, which are valid under both.
    ambiguous_count: int = 0
    ambiguous_example: str | None = None

    def get_unanimous_mark(self) -> DecimalMark | None:
        return next(iter(self.votes)) if len(self.votes) == 1 else None


def collect_mark_evidence(columns: Iterable[Sequence[Cell]]) -> MarkEvidence:
    evidence, columns = MarkEvidence(), list(columns)
    max_vote_count = min(
        max(_TARGET_VOTE_COUNT // (len(columns) or 1), _MIN_VOTES_PER_COLUMN), _MAX_VOTES_PER_COLUMN
    )
    for cells in columns:
        report_progress()
        vote_count = 0
        for cell in cells:
            if not isinstance(cell, str) or ("." not in cell and "," not in cell):
                continue
            numeral = cell
            if not (marks := _find_valid_marks(cell)) and (terms := split_quantity(cell)):
                numeral = terms[0].numeral
                marks = _find_valid_marks(numeral)
            if len(marks) == 1:
                evidence.votes[marks[0]] += 1
                vote_count += 1
                if vote_count == max_vote_count:
                    break
            elif marks and ("." in numeral or "," in numeral):
                evidence.ambiguous_count += 1
                evidence.ambiguous_example = evidence.ambiguous_example or numeral
    return evidence


def _find_valid_marks(numeral: str) -> list[DecimalMark]:
    return [mark for mark in DECIMAL_MARKS.values() if match_numeral(numeral, mark)]


def detect_decimal_mark(
    columns: Iterable[Sequence[Cell]], default: DecimalMark
) -> tuple[DecimalMark, Assumption | None]:
    """Return the mark under which more cells are numbers, or `default` in a tie."""
    evidence = collect_mark_evidence(columns)
    mark = max(DECIMAL_MARKS.values(), key=lambda mark: (evidence.votes[mark], mark == default))
    # One typo such as 2.50 must not silently turn a column of 1.500 into 1.5.
    is_decided = evidence.get_unanimous_mark() and (
        mark == default or evidence.votes[mark] >= evidence.ambiguous_count
    )
    if is_decided or (example := evidence.ambiguous_example) is None:
        return mark, None
    message = create_message(
        "The decimal mark is unclear: “{text}” was read as {value:15}, not {other:15}.",
        text=format_cell(example),
        value=parse_numeral(example, mark),
        other=parse_numeral(example, get_other_mark(mark)),
    )
    return mark, Assumption(message, "--decimal comma" if mark == "." else "--decimal point")
