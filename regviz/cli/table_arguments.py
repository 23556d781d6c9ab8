"""The options of `regviz fit` that control how a table is read."""

from argparse import ArgumentParser, BooleanOptionalAction


def add_table_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading the table", "Each default is inferred. A COLUMN is a name, or a position from 1."
    )
    add = group.add_argument
    add("--sheet", metavar="NAME", help="of a workbook (default: the first that holds a table)")
    add(
        "--delimiter",
        choices=["comma", "semicolon", "tab", "space", "bar"],
        help="between the columns of a text file",
    )
    add("--header-row", metavar="N|none", help="the file's line that holds the header")
    add("--transpose", action=BooleanOptionalAction, help="whether the variables are in rows")
    add(
        "--row-names",
        action=BooleanOptionalAction,
        help="whether a header that is one cell short omits the first column or the last",
    )
    add("--keep-line", action="append", metavar="N", help="use a row that was taken for a total")
    add("--drop-line", action="append", metavar="N", help="leave out the row on that line")
    add("--decimal", choices=["point", "comma"], help="the decimal mark")
    add("--date-order", choices=["dmy", "mdy"], help="of dates such as 03/04/2025")
    add("--missing", action="append", metavar="VALUE", help="a code for a missing value")
    add("--categorical", action="append", metavar="A,B,...", help="columns to read as categories")
    add("--target", metavar="COLUMN", help="default: the last column of numbers")
    add("--features", metavar="A,B,...", help="default: the other numbers, and the categories")
    add("--split-column", metavar="COLUMN|none", help="the column that says which rows train")
