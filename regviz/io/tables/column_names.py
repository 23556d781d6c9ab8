"""What a column's heading says about it, and unique names for columns."""

import re
from collections.abc import Sequence

from regviz.io.tables.grid import fold_text

_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|[\s_.\-/:]+")
_ENTITY = (
    "user|product|customer|client|student|patient|subject|order|item|employee|person|record|row"
)
_IDENTIFIER = re.compile(
    rf"(.+ )?(id|uuid|guid|identifier)|id .+|({_ENTITY})id|row ?(names?|labels?|num(ber)?)"
    r"|(serial|sl|sr|s) ?(no|num|number)|stt|số (tt|thứ tự|báo danh|hiệu)|so thu tu|sbd|ms[sn]v"
    r"|mã(?! lực)( .+)?|ma ?(so|sv|hs|nv|kh|sp|hang)|unnamed \d+( \d+)?"
)
# These also name measurements (a price index, nitric oxide), so the values must be distinct.
_COUNTER = re.compile(rf"#|index|idx|(({_ENTITY}|case|roll|sample) )?no|nr|row|tt|obs|serial|s n")
_GENERATED_HEADING = re.compile(r"|Unnamed: 0|\.\.\.1|rownames")
_DATE_HEADING = re.compile(r"(.+ )?(date|day|ngày|ngay)( .+)?")


def normalize_heading(heading: str) -> str:
    """Return the lowercase words of `heading`: "product id" for productId or PRODUCT_ID."""
    return fold_text(" ".join(filter(None, _WORD_BOUNDARY.split(heading))))


def is_identifier_name(heading: str) -> bool:
    return _IDENTIFIER.fullmatch(normalize_heading(heading)) is not None


def is_counter_name(heading: str) -> bool:
    return _COUNTER.fullmatch(normalize_heading(heading)) is not None


def is_generated_name(heading: str) -> bool:
    """Return whether `heading` is what R or pandas writes above its row index."""
    return _GENERATED_HEADING.fullmatch(heading) is not None


def is_date_name(heading: str) -> bool:
    return _DATE_HEADING.fullmatch(normalize_heading(heading)) is not None


def deduplicate_names(names: Sequence[str], defaults: Sequence[str]) -> list[str]:
    """Replace an empty name with its default, and number the repeats of a name."""
    original_names = set(names)
    unique_names: dict[str, None] = {}
    for original, default in zip(names, defaults, strict=True):
        name = stem = original or default
        copy_number = 1
        while name in unique_names or (name != original and name in original_names):
            copy_number += 1
            name = f"{stem} ({copy_number})"
        unique_names[name] = None
    return list(unique_names)
