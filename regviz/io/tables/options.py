"""The user's overrides of what the reader infers."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from regviz.i18n import Message, UserError

type DecimalMark = Literal[".", ","]
type DateOrder = Literal["dmy", "mdy"]

DECIMAL_MARKS: dict[str, DecimalMark] = {"point": ".", "comma": ","}
DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
ROW_NAME_OPTIONS = ("--row-names", "--no-row-names")


@dataclass(frozen=True)
class ReadOptions:
    """A field that is None is inferred from the file."""

    sheet: str | None = None
    delimiter: str | None = None
    decimal_mark: DecimalMark | None = None
    transpose: bool | None = None
    header_line: int | Literal["none"] | None = None
    has_row_names: bool | None = None  # whether the first column has no cell in the header
    missing_codes: tuple[str, ...] = ()
    date_order: DateOrder | None = None


class Assumption(NamedTuple):
    """An inference that the file leaves open, and the command-line option that reverses it."""

    message: Message
    option: str


class AmbiguityError(UserError):
    """The file has two readings. `options` holds the command-line option for each."""

    def __init__(self, message: Message, options: tuple[str, str]) -> None:
        super().__init__(message)
        self.options = options
