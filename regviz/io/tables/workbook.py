"""xlsx, xls and ods workbooks."""

import io
import json
import os
import pickle
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

from regviz.i18n import Message, UserError, create_message
from regviz.io.tables import limits, workbook_process
from regviz.io.tables.grid import Grid, collect_rows, format_cell, get_column_letters
from regviz.io.tables.options import ReadOptions
from regviz.model.progress import report_progress
from regviz.state.dataset import MAX_CELLS, MAX_FEATURES, MAX_ROWS

# RuntimeError is how zipfile reports encryption, and features that it lacks.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError)


class SheetError(UserError):
    """One sheet cannot be read, though the workbook's others may."""

    def __init__(self, message: Message, sheet: str | None, sheets: tuple[str, ...]) -> None:
        super().__init__(message)
        self.sheet, self.sheets = sheet, sheets


def read_workbook(path: Path, content: bytes, options: ReadOptions) -> Grid:
    """Read `options.sheet`, or else the first sheet with a table. `content` is that of `path`."""
    if content.startswith(b"PK"):
        _check_archive(content)
    sheet, transpose = options.sheet, bool(options.transpose)
    max_shape = (limits.MAX_GRID_ROWS, limits.MAX_GRID_COLUMNS)[:: -1 if transpose else 1]
    responses = _run_reader_process([str(path), sheet, [*max_shape, limits.MAX_GRID_CELLS]])
    sheets = tuple(responses.get("sheets", [()])[0])
    if "rows" not in responses:
        last_sheet = responses.get("sheet", [None])[0]
        raise SheetError(_describe_failure(responses, sheet or "", sheets), last_sheet, sheets)
    name, (top, left), rows = responses["rows"]
    try:
        # Restore the leading blank columns, so that columns keep their letters.
        padding = [""] * left if left < 26 else []
        numbered_rows = ((line, tuple(padding + row)) for line, row in enumerate(rows, top + 1))
        cells = collect_rows(numbered_rows, transpose)
    except UserError as error:
        raise SheetError(error.message, name, sheets) from error
    return Grid(*cells, sheet=name, sheets=sheets)


def _describe_damage() -> Message:
    return create_message(
        "The file is damaged or cut short, or is not an xlsx, xls or ods workbook."
    )


def _check_archive(content: bytes) -> None:
    """Reject an oversized archive before parsing. Unpacking also verifies the declared sizes."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = archive.infolist()
            limits.check_unpacked_size(sum(entry.file_size for entry in entries))
            for entry in entries:
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise UserError(_describe_damage())
                with archive.open(entry) as member:
                    _check_cell_count(member)
    except _ZIP_ERRORS as error:
        raise UserError(_describe_damage()) from error


def _check_cell_count(member: IO[bytes]) -> None:
    cell_count = 0
    while chunk := member.read(4 * limits.MEGABYTE):
        report_progress()
        cell_count += chunk.count(b"</v>")  # ends each value of an xlsx sheet
        if cell_count > limits.MAX_GRID_CELLS:
            raise limits.create_cell_limit_error()


def _run_reader_process(request: list[Any]) -> dict[str, list[Any]]:
    """Run `workbook_process`, and return the payload of its last response of each kind."""
    is_frozen = getattr(sys, "frozen", False)
    arguments = (
        [workbook_process.FROZEN_ARGUMENT] if is_frozen else ["-P", workbook_process.__file__]
    )
    with subprocess.Popen(
        [sys.executable, *arguments, json.dumps(request)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "RUST_BACKTRACE": "0"},
    ) as process:
        try:
            stdout, stderr = _wait_for_output(process)
        finally:
            process.kill()
    responses: dict[str, list[Any]] = {"too large": []} if b"memory alloc" in stderr else {}
    stream = io.BytesIO(stdout)
    while True:
        try:
            kind, *payload = pickle.load(stream)
        except EOFError, pickle.UnpicklingError:
            return responses
        responses[kind] = payload


def _wait_for_output(process: subprocess.Popen[bytes]) -> tuple[bytes, bytes]:
    while True:
        report_progress()
        try:
            return process.communicate(timeout=0.1)
        except subprocess.TimeoutExpired:
            continue


def _describe_failure(
    responses: dict[str, list[Any]], requested_sheet: str, sheets: tuple[str, ...]
) -> Message:
    if "started" not in responses:
        return create_message(
            "The workbook reader could not start. Reinstall regviz, or save the sheet as CSV."
        )
    if "locked" in responses:
        return create_message("The workbook has a password. Save a copy without one.")
    if "unknown sheet" in responses:
        names = ", ".join(map(format_cell, sheets))
        return create_message(
            "There is no sheet “{name}”. Try: {known}.",
            name=format_cell(requested_sheet),
            known=names,
        )
    if "extent" in responses:
        row, column = responses["extent"][0]
        extent = create_message(
            "The sheet reaches cell {cell}", cell=f"{get_column_letters(column)}{row + 1}"
        )
    elif "too large" in responses:
        extent = create_message("A sheet reaches too far")
    else:
        return _describe_damage()
    return create_message(
        "{extent}: the limits are {rows} rows, {features} features and {cells} million cells. "
        "Look for stray cells far from the table.",
        extent=extent,
        rows=MAX_ROWS,
        features=MAX_FEATURES,
        cells=MAX_CELLS // 1_000_000,
    )
