"""Reads one sheet of a workbook, in a subprocess with a memory limit.

calamine allocates a dense sheet before its size can be queried, so one distant cell can cost
gigabytes, and a corrupt file can abort the process. A subprocess isolates both, and can be
killed to cancel. The request is JSON in the last argument; the responses are pickles on stdout.
This file runs as a script, so it imports nothing from regviz.
"""

import json
import pickle
import sys
from datetime import date, datetime
from pathlib import Path
from typing import Any

# A frozen executable cannot run a script, so it calls `main` when given this argument.
FROZEN_ARGUMENT = "--read-workbook"

_MAX_MEMORY_BYTES = 520_000_000


def main() -> None:
    """Send the sheet names, the name of each sheet before it is parsed, and then the result."""
    from python_calamine import CalamineError, PasswordError

    request = json.loads(sys.argv[-1])
    _limit_memory()
    _send_response("started")
    try:
        _send_response(*_read_sheet(*request))
    except PasswordError:
        _send_response("locked")
    except CalamineError as error:
        _send_response("too large" if "limit exceeded" in str(error) else "damaged")
    except MemoryError:
        _send_response("too large")


def _read_sheet(path: str, requested_sheet: str | None, size_limits: list[int]) -> tuple[Any, ...]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with Path(path).open("rb") as file:  # by content, since files get renamed
            workbook = CalamineWorkbook.from_filelike(file)
    except CalamineError:
        workbook = CalamineWorkbook.from_path(path)  # by suffix, for a specific error
    sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
    names = [each.name for each in sheets]
    _send_response("sheets", names)
    if requested_sheet is not None and requested_sheet not in names:
        return ("unknown sheet",)
    fallback = None
    for name in names if requested_sheet is None else [requested_sheet]:
        _send_response("sheet", name)
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        size = (sheet.height, sheet.width, sheet.height * sheet.width)
        if any(count > limit for count, limit in zip(size, size_limits, strict=True)):
            return "extent", sheet.end
        rows = sheet.to_python(preserve_errors=True)
        for row in rows:
            row[:] = [cell if type(cell) is float else _convert_cell(cell) for cell in row]
        response = ("rows", name, sheet.start or (0, 0), rows)
        if sum(map(_has_values, rows[:200])) >= 2:
            return response
        fallback = fallback or response
    return fallback or ("damaged",)


def _has_values(row: list[Any]) -> bool:
    """Return whether a row looks like data, and not like part of a cover sheet."""
    return sum(not isinstance(cell, str) or cell[-1:].isdigit() for cell in row) >= 2


def _convert_cell(cell: Any) -> str | float | datetime:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int):
        return float(cell)
    if isinstance(cell, date):
        return datetime.fromisoformat(cell.isoformat())
    return str(getattr(cell, "value", cell))  # an error such as #DIV/0!, a time or a duration


def _send_response(*parts: Any) -> None:
    pickle.dump(parts, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        used_bytes = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
        limit = (
            used_bytes + _MAX_MEMORY_BYTES
            if hard_limit == resource.RLIM_INFINITY
            else min(used_bytes + _MAX_MEMORY_BYTES, hard_limit)
        )
        resource.setrlimit(resource.RLIMIT_AS, (limit, hard_limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    elif sys.platform == "win32":
        import ctypes
        import struct

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION (class 9), with LimitFlags set to
        # PROCESS_MEMORY | DIE_ON_UNHANDLED_EXCEPTION, and ProcessMemoryLimit.
        limits = struct.pack("<16xI92xQ24x", 0x100 | 0x400, _MAX_MEMORY_BYTES)
        kernel.SetInformationJobObject(job, 9, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))


if __name__ == "__main__":
    main()
