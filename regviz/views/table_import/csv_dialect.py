"""The CSV dialect that Excel expects, which follows the system's regional settings."""

import sys

from PySide6.QtCore import QLocale

from regviz.io.tables.writer import CsvDialect


def get_system_csv_dialect() -> CsvDialect:
    return CsvDialect.from_regional_settings(QLocale.system().decimalPoint(), _get_list_separator())


def _get_list_separator() -> str:
    """Return Windows' list separator. Other systems have no such setting, and use a comma."""
    separator = ","
    if sys.platform == "win32":
        import winreg
        from contextlib import suppress

        key_path = r"Control Panel\International"
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key_path) as key:
            separator = str(winreg.QueryValueEx(key, "sList")[0])
    return separator
