"""CSV, TSV and space-separated text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from regviz.i18n import UserError, create_message
from regviz.io.tables.delimiter_detection import detect_delimiter, split_lines
from regviz.io.tables.grid import Grid, Row, collect_rows
from regviz.io.tables.limits import MEGABYTE, create_row_limit_error
from regviz.io.tables.numeric_tail import parse_numeric_tail
from regviz.io.tables.options import ReadOptions

_ENCODINGS = ["utf_8", "utf_16", "cp1258", "cp1252"]  # in order of preference
_SEPARATOR_LINE = re.compile(r'"?sep=([^\n"])"?[^\w\n]*(?=\n)', re.IGNORECASE)
_HEAD_LINE_COUNT = 256  # lines that are always split into text cells, for layout detection
_MAX_LINE_LENGTH = MEGABYTE
_MAX_LINE_COUNT = 2**20 + 1  # a spreadsheet may save all of its blank rows
_SENTINEL = "\0"  # follows the last line, and becomes part of a cell if a quote is unclosed


def decode_text(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library ranks for prose: in a table it puts "âˆ’2" above "−2", and "Nãm" above "Năm".
    for encoding in _ENCODINGS:
        for match in from_bytes(content, cp_isolation=[encoding], threshold=math.inf):
            return str(match)
    raise _create_binary_file_error()


def read_delimited(text: str, options: ReadOptions) -> Grid:
    """Split `text` into cells at `options.delimiter`, or else at the detected delimiter."""
    if _SENTINEL in text:
        raise _create_binary_file_error()
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if "\r" in text:
        text = _normalize_newlines(text)
    delimiter = options.delimiter
    if declaration := _SEPARATOR_LINE.match(text):
        text, delimiter = text[declaration.end() :], delimiter or declaration[1]
    if text.count("\n") > _MAX_LINE_COUNT:
        raise create_row_limit_error()
    delimiter = delimiter or detect_delimiter(_iterate_lines(text))
    grid = _read_with_numeric_tail(text, delimiter, options)
    return grid or _read_cells(text, delimiter, options)


def _normalize_newlines(text: str) -> str:
    """Replace CRLF and CR with LF, in chunks so that the GUI thread can acquire the GIL."""
    decoder = io.IncrementalNewlineDecoder(None, translate=True)
    return "".join(
        decoder.decode(text[start : start + MEGABYTE], final=start + MEGABYTE >= len(text))
        for start in range(0, len(text), MEGABYTE)
    )


def _read_cells(text: str, delimiter: str, options: ReadOptions) -> Grid:
    records = _iterate_records(_iterate_lines(text), delimiter)
    rows, line_numbers = collect_rows(records, bool(options.transpose))
    return Grid(rows, line_numbers, delimiter=delimiter, starts_with_quote=text.startswith('"'))


def _read_with_numeric_tail(text: str, delimiter: str, options: ReadOptions) -> Grid | None:
    """Return the grid if all lines after the first _HEAD_LINE_COUNT are plain numbers."""
    head_length = sum(map(len, islice(_iterate_lines(text), _HEAD_LINE_COUNT)))
    has_late_header = isinstance(options.header_line, int) and (
        options.header_line >= _HEAD_LINE_COUNT
    )
    if head_length >= len(text) or options.transpose or has_late_header:
        return None
    try:
        head = _read_cells(text[:head_length], delimiter, options)
    except UserError:  # the head may be blank, or end inside a quoted cell
        return None
    tail = parse_numeric_tail(text, head_length, head, options.decimal_mark)
    if tail is None:
        return None
    tail_lines = range(_HEAD_LINE_COUNT + 1, _HEAD_LINE_COUNT + 1 + len(tail))
    return replace(head, line_numbers=[*head.line_numbers, *tail_lines], numeric_tail=tail)


def _create_binary_file_error() -> UserError:
    return UserError(
        create_message("This is not a table: regviz reads CSV, TSV, text, xlsx, xls and ods.")
    )


def _iterate_lines(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        if end - start >= _MAX_LINE_LENGTH:
            raise UserError(create_message("A line has over a million characters, the limit."))
        yield text[start:end]
        start = end


def _iterate_records(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, Row]]:
    reader = split_lines(chain(lines, [_SENTINEL]), delimiter)
    line_number = 1
    try:
        for record in reader:
            if record and record[-1].endswith(_SENTINEL):
                if record == [_SENTINEL]:
                    return
                break
            if any(record):
                yield line_number, tuple(map(str.strip, record))
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            create_message(
                "Line {line} has a cell that is too long, or an unclosed quote.", line=line_number
            )
        ) from error
    raise UserError(
        create_message(
            "A quote on line {line} is never closed: the file may be cut short.", line=line_number
        )
    )
