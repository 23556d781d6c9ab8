"""Detection of the delimiter of a text table.

clevercsv chooses by regularity, which is not enough for numbers: in "area, m2;price, bn" above
"30,5;1,5", the comma is as regular as the semicolon. It is therefore offered only the
delimiters that leave the numbers whole.
"""

import csv
import re
from _csv import Reader
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from regviz.io.tables.dates import is_date
from regviz.io.tables.numerals import is_missing, is_numeral
from regviz.io.tables.options import DELIMITERS
from regviz.io.tables.quantities import split_quantity

_DIGIT = re.compile(r"\d")
_SAMPLE_LINE_COUNT = 100
_MIN_SAMPLE_LINE_COUNT = 8
_SAMPLE_LENGTH = 20_000
_MAX_INSPECTED_CELLS = 40


def detect_delimiter(lines: Iterable[str]) -> str:
    """Return the delimiter of the first `lines`, or a comma if they have none."""
    sample: list[str] = []
    sample_length = 0
    for line in islice(filter(str.strip, lines), _SAMPLE_LINE_COUNT):
        sample.append(line[:_SAMPLE_LENGTH])
        sample_length += len(line)
        if sample_length > _SAMPLE_LENGTH and len(sample) > _MIN_SAMPLE_LINE_COUNT:
            break
    scores = {delimiter: _score_delimiter(sample, delimiter) for delimiter in DELIMITERS.values()}
    best_score = max(scores.values())
    candidates = [delimiter for delimiter, score in scores.items() if score == best_score]
    if len(candidates) == 1:
        return candidates[0]
    from clevercsv import Detector

    # clevercsv would count padding as empty columns, and an apostrophe as a quote.
    text = "\n".join(line.strip(" \n") for line in sample)[:_SAMPLE_LENGTH].replace("'", "")
    text = re.sub(r" ?([\t;,|]) ?", r"\1", re.sub(" +", " ", text))
    dialect = Detector().detect(text, delimiters=candidates) if text else None
    return (dialect and dialect.delimiter) or ","


def split_lines(lines: Iterable[str], delimiter: str) -> Reader:
    """Return a CSV reader. A space delimiter stands for any run of spaces and tabs."""
    if delimiter == " ":
        lines = (
            line.replace("\t", " ").strip(" \n") + "\n" * line.endswith("\n") for line in lines
        )
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _score_delimiter(sample: list[str], delimiter: str) -> int:
    """Return 2 if most lines with a digit split into values alone, 1 if into some, else 0."""
    scores = []
    with suppress(csv.Error):
        for record in split_lines(sample, delimiter):
            cells = [cell.strip() for cell in record[:_MAX_INSPECTED_CELLS]]
            if any(map(_DIGIT.search, cells)):
                is_value = [_is_whole_value(cell) for cell in cells if not is_missing(cell)]
                has_value = len(cells) > 1 and any(is_value)
                scores.append(has_value + (len(is_value) > 1 and all(is_value)))
    return sorted(scores)[(len(scores) - 1) // 2] if scores else 0


def _is_whole_value(cell: str) -> bool:
    """Return whether `cell` is one number or date, with no delimiter left at its end."""
    is_value = is_numeral(cell) or split_quantity(cell) or is_date(cell)
    return bool(is_value) and not cell.endswith(",")
