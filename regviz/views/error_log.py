"""The log file of uncaught exceptions."""

import logging
from contextlib import closing
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QStandardPaths

_MAX_LOG_BYTES = 500_000


class _RaisingFileHandler(RotatingFileHandler):
    def handleError(self, _record: logging.LogRecord) -> None:
        raise  # the exception that `emit` is handling


def append_to_error_log(report: str) -> Path:
    """Append `report` and return the log's path. Raise OSError if it cannot be written."""
    location = QStandardPaths.StandardLocation.AppLocalDataLocation
    path = Path(QStandardPaths.writableLocation(location), "errors.log")
    path.parent.mkdir(parents=True, exist_ok=True)
    handler = _RaisingFileHandler(path, maxBytes=_MAX_LOG_BYTES, backupCount=1, encoding="utf-8")
    # On Windows, an open handle would prevent another regviz process from rotating the file.
    with closing(handler):
        handler.handle(logging.makeLogRecord({"msg": report}))
    return path
