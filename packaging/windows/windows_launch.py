"""The entry point for launcher.c: runs launch.py, or edits PATH for the installer."""

import ctypes
import io
import sys
import winreg
from contextlib import suppress
from pathlib import Path


def update_user_path(include_bin: bool) -> None:
    """Add the bin directory to the user's PATH, or remove it. NSIS truncates a long PATH."""
    bin_directory = str(Path(__file__).parents[2] / "bin")
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        path, value_type = "", winreg.REG_EXPAND_SZ
        with suppress(FileNotFoundError):
            path, value_type = winreg.QueryValueEx(key, "Path")
        entries = [
            entry for entry in path.split(";") if path and entry.lower() != bin_directory.lower()
        ]
        winreg.SetValueEx(
            key,
            "Path",
            0,
            value_type,
            ";".join([*entries, bin_directory] if include_bin else entries),
        )


def run_without_console() -> int:
    """Run regviz; on a nonzero exit status, show its standard error in a message box."""
    sys.stderr = error_output = io.StringIO()
    try:
        exit_status = run_application()
    except Exception:
        sys.excepthook(*sys.exc_info())
        exit_status = 1
    if exit_status:
        error_icon = 0x10
        ctypes.windll.user32.MessageBoxW(
            None, error_output.getvalue()[-2000:], "regviz", error_icon
        )
    return exit_status


def run_application() -> int:
    import launch

    return launch.main()


if __name__ == "__main__":
    sys.frozen = True
    if sys.argv[1:] in (["--add-to-path"], ["--remove-from-path"]):
        update_user_path(sys.argv[1] == "--add-to-path")
    else:
        sys.exit(run_application() if sys.stderr else run_without_console())
