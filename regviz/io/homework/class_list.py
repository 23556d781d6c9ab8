"""Read students' codes and names from a table, keeping every cell as text."""

import re
import sys
import unicodedata
from dataclasses import replace
from pathlib import Path

from regviz.i18n import UserError, create_message
from regviz.io.tables.grid import format_cell
from regviz.io.tables.options import ReadOptions
from regviz.io.tables.sources import read_grid
from regviz.teaching.exercises.homework import MAX_STUDENT_COUNT, Student
from regviz.teaching.exercises.stream import normalize_identifier

type Row = list[str]

_MAX_TITLE_ROW_COUNT = 20
# These match `_fold_header`. Earlier code patterns have priority.
_CODE_HEADERS = (
    r"ms(sv|hv|hs)|ma(so)?(sv|hv|hs|sinhvien|hocvien|hocsinh)|student(code|id|number|no)|idnumber",
    r"code|id|ma|maso|sbd|sobaodanh|username",
    r"student",
)
_NAME_HEADER = (
    r"(full|first|last|given|family|sur|student)?name|student|"
    r"ho|(ho(va)?)?(dem|lot|ten(dem|lot)?)(sv|sinhvien|hocvien)?"
)


def read_class_list(path: Path) -> list[Student]:
    """Return the students in file order. docs/exercises.md states how columns are chosen."""
    rows, line_numbers = _read_rows(path)
    start, code_column, name_columns = _find_named_columns(rows) or _infer_columns(rows)
    students, lines_by_code = [], dict[str, int]()
    for row, line in zip(rows[start:], line_numbers[start:], strict=True):
        code, name = row[code_column], " ".join(filter(None, (row[i] for i in name_columns)))
        if not code:
            if name:
                raise UserError(
                    create_message(
                        "Line {line} of the class list has a name, “{name}”, but no code.",
                        line=line,
                        name=name,
                    )
                )
            continue
        first_line = lines_by_code.setdefault(normalize_identifier(code), line)
        if first_line != line:
            raise UserError(
                create_message(
                    "Lines {first} and {second} of the class list have the same code, “{code}”.",
                    first=first_line,
                    second=line,
                    code=code,
                )
            )
        students.append(Student(code, name))
    if not 1 <= len(students) <= MAX_STUDENT_COUNT:
        raise UserError(
            create_message(
                "The class list has {count} students; it must have from 1 to {limit}.",
                count=len(students),
                limit=MAX_STUDENT_COUNT,
            )
        )
    return students


def _read_rows(path: Path) -> tuple[list[Row], list[int]]:
    # A late `header_line` keeps every line as text, and so the leading zeros of codes.
    options = ReadOptions(header_line=sys.maxsize)
    grid = read_grid(path, options)
    if grid.delimiter == " ":  # spaces belong to names
        grid = read_grid(path, replace(options, delimiter="\t"))
    width = max(map(len, grid.rows))
    return [
        [*map(format_cell, row), *[""] * (width - len(row))] for row in grid.rows
    ], grid.line_numbers


def _fold_header(cell: str) -> str:
    """Return the lowercase ASCII letters and digits of `cell`, without diacritics."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", cell.lower().replace("đ", "d")))


def _find_columns(row: Row, pattern: str) -> list[int]:
    return [index for index, cell in enumerate(row) if re.fullmatch(pattern, _fold_header(cell))]


def _find_named_columns(rows: list[Row]) -> tuple[int, int, list[int]] | None:
    """Return the first data row, the code's column and the name's columns, from a header."""
    for index, row in enumerate(rows[:_MAX_TITLE_ROW_COUNT]):
        name_columns = _find_columns(row, _NAME_HEADER)
        for pattern in _CODE_HEADERS:
            # Below the first row, "Mã" alone is more likely a surname than a header.
            if (columns := _find_columns(row, pattern)) and (
                index == 0 or name_columns or pattern == _CODE_HEADERS[0]
            ):
                return index + 1, columns[0], [each for each in name_columns if each != columns[0]]
    return None


def _infer_columns(rows: list[Row]) -> tuple[int, int, list[int]]:
    """Like `_find_named_columns`, for a list whose header, if any, names no code column."""

    def has_digit(text: str) -> bool:
        return any(map(str.isdigit, text))

    is_header = bool(_find_columns(rows[0], _NAME_HEADER)) or (
        all(any(map(has_digit, row)) for row in rows[1:]) and len(rows) > 1
    )
    start = int(is_header and not any(map(has_digit, rows[0])))
    cells = list(zip(*rows[start:], strict=True))
    row_numbers = tuple(str(number + 1) for number in range(len(rows) - start))
    columns = [index for index, column in enumerate(cells) if any(column) and column != row_numbers]
    code_columns = [index for index in columns if has_digit(cells[index][0])]
    code_column = (code_columns or columns or [0])[0]
    name_columns = [
        index for index in columns if index != code_column and index not in code_columns
    ]
    return start, code_column, name_columns[:1]
