"""Bulk parsing of lines of plain numbers, without a Python string for each cell."""

from itertools import zip_longest

import msgspec
import numpy as np

from regviz.io.tables.decimal_mark import collect_mark_evidence
from regviz.io.tables.grid import Grid
from regviz.io.tables.limits import check_grid_size
from regviz.io.tables.options import DecimalMark
from regviz.model.arrays import Matrix
from regviz.model.progress import report_progress

_CHUNK_LENGTH = 2**18
# Lines of plain numbers become JSON arrays by replacing separators. This decoder rounds
# correctly, and is several times faster than float() and numpy.loadtxt.
_DECODER = msgspec.json.Decoder(list[list[float]])


def parse_numeric_tail(
    text: str, start: int, head: Grid, decimal_mark: DecimalMark | None
) -> Matrix | None:
    """Return `text[start:]` as a matrix, or None if any line needs the general parser.

    `head` holds the cells before `start`. Unless `decimal_mark` is given, the tail may only use
    a mark that `head` has already decided.
    """
    delimiter, width = head.delimiter or ",", len(head.rows[-1])
    if decimal_mark is None:
        columns = zip_longest(*head.rows[-32:], fillvalue="")
        decimal_mark = collect_mark_evidence(columns).get_unanimous_mark()
    if decimal_mark == delimiter:
        return None
    forbidden = {*"[].,"} - {delimiter, decimal_mark}
    end = len(text)
    while end > start and text[end - 1] == "\n":
        end -= 1
    chunks: list[Matrix] = []
    row_count = len(head.rows)
    while start < end:
        report_progress()
        stop = text.find("\n", start + _CHUNK_LENGTH, end)
        stop = end if stop < 0 else stop
        chunk = text[start:stop]
        if any(character in chunk for character in forbidden):
            return None
        if decimal_mark == ",":
            chunk = chunk.replace(",", ".")
        try:
            rows = _DECODER.decode("[[" + chunk.replace(delimiter, ",").replace("\n", "],[") + "]]")
            chunks.append(np.array(rows))
        except msgspec.DecodeError, ValueError:
            return None
        if chunks[-1].shape[1] != width:
            return None
        row_count += len(rows)
        check_grid_size(row_count, width)
        start = stop + 1
    if not chunks:
        return None
    # Later phases read by column.
    return np.concatenate(chunks, out=np.empty((row_count - len(head.rows), width), order="F"))
