"""Atomic file replacement."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QIODevice, QSaveFile

from regviz.i18n import UserError, create_message


class FileWriteError(UserError):
    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(
            create_message("“{name}” could not be saved: {reason}", name=path.name, reason=reason)
        )
        self.reason = reason


def write_atomically(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Replace `path` with `data`. If writing or iterating raises, `path` is unchanged."""
    file = QSaveFile(str(path))
    # A buffered QSaveFile can commit although its last block was not written.
    if not file.open(QIODevice.OpenModeFlag.WriteOnly | QIODevice.OpenModeFlag.Unbuffered):
        raise FileWriteError(path, file.errorString())
    try:
        for chunk in [data] if isinstance(data, bytes) else data:
            remaining = chunk
            while remaining:  # a short write sets no error, but the next write does
                if (byte_count := file.write(remaining)) <= 0:
                    raise FileWriteError(path, file.errorString())
                remaining = remaining[byte_count:]
    except BaseException:
        file.cancelWriting()
        file.commit()  # after cancelWriting, this only deletes the temporary file
        raise
    # commit() syncs too, but holds the GIL, which blocks the GUI thread during an autosave.
    with suppress(OSError):
        os.fsync(file.handle())
    if not file.commit():
        raise FileWriteError(path, file.errorString())


def is_same_file(first: Path, second: Path) -> bool:
    # Names alone cannot tell where the file system ignores case.
    try:
        return first.samefile(second)
    except OSError:
        return False
