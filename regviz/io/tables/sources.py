"""Phase 1: read the cells of a file or of pasted text."""

from pathlib import Path

from regviz.i18n import UserError, create_message
from regviz.io.tables.delimited import decode_text, read_delimited
from regviz.io.tables.grid import Grid, format_cell
from regviz.io.tables.limits import MAX_FILE_BYTES, check_file_size
from regviz.io.tables.options import ReadOptions

type Source = Path | str  # a string is the table's text

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # zip, compound file


def read_grid(source: Source, options: ReadOptions) -> Grid:
    """Return the cells of `source`. The format is detected from the content, not the suffix."""
    if isinstance(source, str):
        check_file_size(len(source))
        return read_delimited(source, options)
    content = _read_bytes(source)
    if content.startswith(_WORKBOOK_SIGNATURES):
        from regviz.io.tables.workbook import read_workbook

        return read_workbook(source, content, options)
    text = decode_text(content)
    del content  # up to MAX_FILE_BYTES less at the peak
    return read_delimited(text, options)


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        if isinstance(error, FileNotFoundError):
            reason = create_message("there is no such file")
        elif isinstance(error, IsADirectoryError):
            reason = create_message("it is a folder")
        elif isinstance(error, PermissionError):
            reason = create_message("permission is denied, or another program has it open")
        else:
            reason = create_message("the system reports “{report}”", report=str(error.strerror))
        name = format_cell(str(path))
        raise UserError(
            create_message("Cannot read “{name}”: {reason}.", name=name, reason=reason)
        ) from error
    check_file_size(len(content))
    return content
