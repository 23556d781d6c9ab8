"""Reading a source as `regviz fit` does, and making workbooks to read."""

import zipfile
from pathlib import Path

from regviz.i18n import translate_text
from regviz.io.tables.options import ReadOptions
from regviz.io.tables.roles import infer_roles
from regviz.io.tables.selection import select_data
from regviz.io.tables.sources import read_grid
from regviz.io.tables.table import parse_table

CASES_DIRECTORY = Path(__file__).parent / "cases"


def read_table(source, **overrides):
    options = ReadOptions(**overrides)
    return parse_table(read_grid(source, options), options)


def read_selection(source, **overrides):
    table = read_table(source, **overrides)
    return select_data(table, infer_roles(table))


def get_names(selection):
    """Return the names of the inputs, and then that of the target."""
    data = selection.build_dataset()
    return [*data.names, data.target]


def get_assumptions(selection):
    return " ".join(translate_text(each.message, "en") for each in selection.table.assumptions)


def get_points(selection):
    data = selection.build_dataset()
    return [[*row, y] for row, y in zip(data.inputs.tolist(), data.y.tolist(), strict=True)]


def get_notes(selection):
    return " ".join(translate_text(note, "en") for note in selection.collect_notes())


def write_workbook(path, sheets):
    """Write {sheet: {(row, column): value}} in the format of the path's suffix."""
    {".xlsx": _write_xlsx, ".xls": _write_xls, ".ods": _write_ods}[path.suffix](path, sheets)
    return path


def index_cells(rows, top=0, left=0):
    return {
        (top + i, left + j): value
        for i, row in enumerate(rows)
        for j, value in enumerate(row)
        if value is not None
    }


def _write_xlsx(path, sheets):
    import openpyxl

    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, cells in sheets.items():
        sheet = workbook.create_sheet(name)
        for (row, column), value in cells.items():
            sheet.cell(row + 1, column + 1, value)
    workbook.save(path)


def _write_xls(path, sheets):
    import xlwt

    workbook = xlwt.Workbook()
    for name, cells in sheets.items():
        sheet = workbook.add_sheet(name)
        for (row, column), value in cells.items():
            sheet.write(row, column, value)
    workbook.save(str(path))


def _write_ods(path, sheets):
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableCell, TableRow
    from odf.text import P

    workbook = OpenDocumentSpreadsheet()
    for name, cells in sheets.items():
        table, next_row = Table(name=name), 0
        for index in sorted({row for row, _ in cells}):
            if index > next_row:
                table.addElement(gap := TableRow(numberrowsrepeated=index - next_row))
                gap.addElement(TableCell())
            table.addElement(row := TableRow())
            next_row, next_column = index + 1, 0
            for column in sorted(column for each, column in cells if each == index):
                if column > next_column:
                    row.addElement(TableCell(numbercolumnsrepeated=column - next_column))
                value, next_column = cells[index, column], column + 1
                if isinstance(value, str):
                    row.addElement(cell := TableCell(valuetype="string"))
                    cell.addElement(P(text=value))
                else:
                    row.addElement(TableCell(valuetype="float", value=value))
        workbook.spreadsheet.addElement(table)
    workbook.save(str(path))


def rewrite_archive(path, change):
    """Replace each member of a zip file by change(name, content)."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, change(name, content))
