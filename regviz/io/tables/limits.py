"""Size limits of a table, and the errors for exceeding them."""

from regviz.i18n import UserError, create_message
from regviz.state.dataset import MAX_CELLS, MAX_FEATURES, MAX_ROWS

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE

# These apply before the layout is known, so they allow for titles, text and blank columns.
MAX_GRID_ROWS = MAX_ROWS + 1_000
MAX_GRID_COLUMNS = 2 * MAX_FEATURES + 2
MAX_GRID_CELLS = MAX_CELLS * 5 // 4


def create_row_limit_error() -> UserError:
    return UserError(
        create_message("The table has more than {limit} rows, the limit.", limit=MAX_ROWS)
    )


def create_feature_limit_error() -> UserError:
    return UserError(
        create_message("The table has more than {limit} features, the limit.", limit=MAX_FEATURES)
    )


def create_cell_limit_error() -> UserError:
    millions = MAX_CELLS // 1_000_000
    return UserError(
        create_message("The table has more than {limit} million cells, the limit.", limit=millions)
    )


def check_unpacked_size(byte_count: int) -> None:
    if byte_count > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // MEGABYTE
        raise UserError(
            create_message("The workbook unpacks to more than {limit} MB, the limit.", limit=limit)
        )


def check_file_size(byte_count: int) -> None:
    if byte_count > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // MEGABYTE
        raise UserError(
            create_message("The table is larger than {limit} MB, the limit.", limit=limit)
        )


def check_grid_size(row_count: int, column_count: int, transpose: bool = False) -> None:
    if transpose:
        row_count, column_count = column_count, row_count
    if row_count > MAX_GRID_ROWS:
        raise create_row_limit_error()
    if column_count > MAX_GRID_COLUMNS:
        raise create_feature_limit_error()
    if row_count * column_count > MAX_GRID_CELLS:
        raise create_cell_limit_error()
