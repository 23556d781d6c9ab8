"""CSV that Excel opens under the user's regional settings, and that regviz reads back exactly."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from regviz.i18n import Language, Message, Text, create_message, translate_text
from regviz.io.tables.dates import is_date
from regviz.io.tables.numerals import is_missing, is_numeral
from regviz.io.tables.quantities import split_quantity
from regviz.model.progress import report_progress
from regviz.state.dataset import Dataset

# These must match `split_marks.SAVED_MARKS` in every language.
_ROLE = create_message("Role")
_TRAINING, _HELD_OUT = create_message("training row"), create_message("held-out row")

# The characters that start a spreadsheet formula, and the apostrophe that escapes them.
_FORMULA_PREFIX = re.compile(r"\s*[=+\-@＝＋－＠']")


class CsvDialect(NamedTuple):
    delimiter: str
    decimal_mark: str

    @classmethod
    def from_regional_settings(cls, decimal_mark: str, list_separator: str) -> Self:
        """Return Excel's dialect: the list separator, or ";" if that is also the decimal mark."""
        decimal_mark = "," if decimal_mark == "," else "."
        is_usable = list_separator in {",", ";", "|", "\t"} - {decimal_mark}
        return cls(list_separator if is_usable else ";", decimal_mark)


_COMMA_DIALECT = CsvDialect(",", ".")


def encode_csv(
    rows: Iterable[Sequence[Text | float]], language: Language, dialect: CsvDialect = _COMMA_DIALECT
) -> bytes:
    """Return rows as CSV with every digit kept. A number that is not finite is left blank.

    Excel needs the BOM to read UTF-8, and ignores it after a `sep=` line, so there is none.
    """
    # Encoded incrementally, because one call for the whole text would hold the GIL for 0.1 s.
    content = io.BytesIO()
    content.write(codecs.BOM_UTF8)
    text = io.TextIOWrapper(content, encoding="utf-8", errors="replace", newline="")
    writer = csv.writer(text, delimiter=dialect.delimiter)
    for index, row in enumerate(rows):
        if index % 512 == 0:
            report_progress()
        writer.writerow([_format_cell(cell, language, dialect) for cell in row])
    text.flush()
    return content.getvalue()


def iterate_point_rows(data: Dataset) -> Iterable[Sequence[Text | float]]:
    """Yield a header and then the points, each marked as training or held out."""
    yield [*map(data.get_input_label, range(len(data.names))), data.target_label, _ROLE]
    for inputs, y, in_training in zip(data.inputs, data.y, data.in_training, strict=True):
        yield [*inputs.tolist(), float(y), _TRAINING if in_training else _HELD_OUT]


def unescape_text(name: str) -> str:
    """Return `name` without the apostrophe that `_escape_text` added."""
    return name[1:] if name.startswith("'") and _needs_escape(name[1:]) else name


def _needs_escape(text: str) -> bool:
    is_value = is_missing(text) or is_numeral(text) or is_date(text) or split_quantity(text)
    return bool(text and (_FORMULA_PREFIX.match(text) or is_value))


@lru_cache(maxsize=8)
def _escape_text(text: str) -> str:
    return f"'{text}" if _needs_escape(text) else text


def _format_cell(cell: Text | float, language: Language, dialect: CsvDialect) -> str:
    if isinstance(cell, Message | str):
        return _escape_text(translate_text(cell, language))
    if not math.isfinite(cell):
        return ""
    text = repr(float(cell) + 0.0).removesuffix(".0")
    # The reader resolves "1.234" by the delimiter: ";" implies a decimal comma. "1.2340" is clear.
    if (dialect.delimiter == ";") != (dialect.decimal_mark == ",") and re.search(r"\.\d{3}$", text):
        text += "0"
    return text.replace(".", dialect.decimal_mark)
