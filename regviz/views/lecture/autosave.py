"""Autosave of unsaved changes to a recovery file, and discovery of orphaned ones."""

import glob
import os
import threading
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer, Signal
from shiboken6 import isValid

from regviz.i18n import Text, UserError, create_message
from regviz.model.progress import report_progress
from regviz.state.lecture import Lecture
from regviz.views.document import Document
from regviz.views.lecture.file_controller import FileController
from regviz.views.saving import FileWriteError, write_atomically
from regviz.views.tasks.worker import Job, get_worker

_AUTOSAVE_DELAY_MS = 1000


def get_recovery_directory() -> Path:
    location = QStandardPaths.StandardLocation.AppLocalDataLocation
    return Path(QStandardPaths.writableLocation(location)) / "recovery"


class Origin(NamedTuple):
    """The lecture file that a recovery copy belongs to."""

    path: Path | None = None
    mtime_ns: int | None = None  # of `path` when the window last opened or saved it


class RecoveryFile:
    """One window's recovery copy. The window holds its lock file for as long as it runs."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._origin_path = path.with_suffix(".origin")
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale only if the owning process has exited

    def try_lock(self) -> bool:
        if self._lock.isLocked() or self._lock.tryLock(0):
            return True
        # Qt never considers an empty lock file, or one with another host name, to be stale.
        # Removal fails while a process holds the operating system's lock on the file.
        return self._lock.removeStaleLockFile() and self._lock.tryLock(0)

    def unlock(self) -> None:
        self._lock.unlock()

    @property
    def modified_ns(self) -> int:
        return self.path.stat().st_mtime_ns

    @property
    def origin(self) -> Origin:
        with suppress(OSError, ValueError):
            name, _, mtime_ns = self._origin_path.read_bytes().partition(b"\0")
            if name:
                return Origin(Path(os.fsdecode(name)), int(mtime_ns) if mtime_ns else None)
        return Origin()

    def write(self, lecture: Lecture, origin: Origin) -> None:
        has_new_origin = origin != self.origin
        if has_new_origin:  # a crash between the two writes must not pair a copy with another file
            self._origin_path.unlink(missing_ok=True)
        write_atomically(self.path, _encode_within_limits(lecture))
        if has_new_origin and origin.path:
            mtime_ns = b"" if origin.mtime_ns is None else b"%d" % origin.mtime_ns
            write_atomically(self._origin_path, [os.fsencode(origin.path), b"\0", mtime_ns])

    def remove(self) -> None:
        """Delete the copy, its origin and any temporary file of an interrupted write."""
        for path in list(self.path.parent.glob(f"{glob.escape(self.path.stem)}.*")):
            if path.suffix != ".lock":
                with suppress(OSError):
                    path.unlink()


def _encode_within_limits(lecture: Lecture) -> Iterator[bytes]:
    """Yield the file's chunks, and raise if it becomes too large to be opened again."""
    from regviz.io.lecture_file.reader import check_size
    from regviz.io.lecture_file.writer import iter_lecture_chunks

    byte_count = comma_count = 0
    for chunk in iter_lecture_chunks(lecture):
        byte_count += len(chunk)
        comma_count += chunk.count(b",")
        check_size(byte_count, comma_count)
        yield chunk


def find_orphaned_recovery_files() -> list[RecoveryFile]:
    """Lock and return the recovery files whose process has exited, newest first."""
    recovery_files = []
    directory = get_recovery_directory()
    for stem in {entry.name.partition(".")[0] for entry in directory.glob("[!.]*")}:
        path = directory / f"{stem}.regviz"
        recovery_file = RecoveryFile(path)
        if not recovery_file.try_lock():
            continue
        if path.is_file():
            recovery_files.append(recovery_file)
        else:
            recovery_file.remove()
            recovery_file.unlock()
    return sorted(recovery_files, key=lambda recovery_file: -recovery_file.modified_ns)


class Autosave(QObject):
    """Write the recovery file on the worker thread, `_AUTOSAVE_DELAY_MS` after a change."""

    failed = Signal(object)

    def __init__(self, document: Document, file_controller: FileController) -> None:
        super().__init__(file_controller)
        self._document, self._file_controller = document, file_controller
        self._recovery_file = RecoveryFile(get_recovery_directory() / f"{uuid.uuid4().hex}.regviz")
        self._job: Job | None = None
        self._write_lock = threading.Lock()
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_DELAY_MS)
        self._timer.timeout.connect(self._start_write)
        file_controller.changed.connect(self._schedule_write)
        self._schedule_write()

    def set_recovery_file(self, recovery_file: RecoveryFile) -> None:
        """Take over a locked `recovery_file`, so that a recovered lecture always has one."""
        self._discard_recovery_file()
        self._recovery_file = recovery_file

    def stop(self) -> None:
        self._file_controller.changed.disconnect(self._schedule_write)
        self._discard_recovery_file()

    def _discard_recovery_file(self) -> None:
        self._timer.stop()
        if self._job:
            self._job.cancelled = True
        with self._write_lock:
            self._recovery_file.remove()
        self._recovery_file.unlock()

    def _schedule_write(self) -> None:
        if not self._timer.isActive():  # a restart would postpone the write during a long drag
            self._timer.start()

    def _start_write(self) -> None:
        recovery_file, lecture = self._recovery_file, self._document.lecture
        origin = Origin(self._file_controller.path, self._file_controller.mtime_ns)
        if self._job:
            self._timer.start()
        elif not self._file_controller.is_modified:
            recovery_file.remove()
        else:
            with suppress(OSError):  # the write then fails and reports the cause
                recovery_file.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            recovery_file.try_lock()
            self._job = Job(
                lambda: self._write_on_worker(recovery_file, lecture, origin), self._on_job_finished
            )
            get_worker().start(self._job, urgent=True)

    def _write_on_worker(
        self, recovery_file: RecoveryFile, lecture: Lecture, origin: Origin
    ) -> None:
        with self._write_lock:
            report_progress()  # raises if cancelled, so a discarded file is not recreated
            recovery_file.write(lecture, origin)

    def _on_job_finished(self, job: Job) -> None:
        self._job = None
        if job.cancelled or not isValid(self):
            return
        if job.error and not self._has_warned:
            reason: Text = getattr(job.error, "strerror", None) or str(job.error)
            if isinstance(job.error, FileWriteError):
                reason = job.error.reason
            elif isinstance(job.error, UserError):
                reason = job.error.message
            self.failed.emit(
                create_message(
                    "No recovery copy could be kept ({reason}). Save your work.", reason=reason
                )
            )
        self._has_warned = job.error is not None
