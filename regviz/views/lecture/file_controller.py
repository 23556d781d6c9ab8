"""Open and save lecture files, and track the window's unsaved changes."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from regviz.i18n import Text, UserError, create_message
from regviz.model.progress import CancelledError
from regviz.state.lecture import Lecture
from regviz.state.presets import create_preset_scene
from regviz.state.slide_edits import set_builtin
from regviz.state.unsaved_changes import (
    has_dropped_saved_screen,
    has_replaced_saved_data,
    has_unsaved_changes,
    link_data_sources,
)
from regviz.teaching.lesson_ids import LESSON_TITLES, LessonId
from regviz.views.dialogs import ask_question, ask_save_path, ask_to_rename, report_errors
from regviz.views.document import Document
from regviz.views.language import connect_retranslation, tr
from regviz.views.lecture.recent_files import add_recent_file
from regviz.views.lecture.student_copy_dialog import prompt_for_student_copy
from regviz.views.saving import write_atomically
from regviz.views.tasks.progress_dialog import run_to_completion, run_with_progress

_LECTURE_FILE_TYPE = create_message("regviz lecture")


class FileController(QObject):
    """Each action reports its own errors, and changes nothing if it fails."""

    changed = Signal()  # the lecture or its path
    written = Signal()  # `saved_lecture` was written to `path`
    replaced = Signal()  # another lecture was opened

    def __init__(
        self, window: QWidget, document: Document, show_message: Callable[[Text], None]
    ) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self._show_message = show_message
        self.path: Path | None = None
        self.saved_lecture = self._document.lecture
        self._file_contents = self.saved_lecture  # differs from it only after a recovery
        self._name: Text = ""
        self.mtime_ns: int | None = None
        self._document.changed.connect(self.changed)
        self.changed.connect(self._update_modified_marker)
        connect_retranslation(self, self._update_title)

    @property
    def is_modified(self) -> bool:
        return has_unsaved_changes(self._document.persistent_lecture, self.saved_lecture)

    @property
    def stem(self) -> str:
        """The default name, without a suffix, of files derived from this lecture."""
        return tr(self._name or create_message("Lecture"))

    def create_lecture(self) -> None:
        if self.confirm_discard():
            self._load_lecture(Lecture(create_preset_scene("apartments")), None)

    def open_lesson(self, lesson_id: LessonId) -> None:
        from regviz.teaching.lesson import load_lesson

        if self.confirm_discard():
            slides = load_lesson(lesson_id)
            self._load_lecture(
                set_builtin(Lecture(slides[0].scene, slides, 0), True),
                None,
                LESSON_TITLES[lesson_id],
            )

    def open(self, path: Path) -> None:
        with report_errors(self._window):
            lecture, mtime_ns = self.read(path), _get_mtime_ns(path)
            if self.confirm_discard():
                # Answering "Save" may have rewritten this very file.
                self._load_lecture(
                    lecture if mtime_ns == _get_mtime_ns(path) else self.read(path), path.absolute()
                )

    def read(self, path: Path) -> Lecture:
        from regviz.io.lecture_file.files import read_lecture

        return run_with_progress(
            self._window, create_message("Opening the lecture…"), lambda: read_lecture(path)
        )

    def load_recovered(self, lecture: Lecture, path: Path | None, mtime_ns: int | None) -> None:
        """Show a recovered lecture, based on the version of `path` modified at `mtime_ns`."""
        self._load_lecture(lecture, path)
        self.saved_lecture = Lecture(create_preset_scene("blank"))
        self.mtime_ns = mtime_ns
        if path:
            with suppress(UserError, CancelledError):  # the file may be missing or damaged
                self._file_contents = link_data_sources(self.read(path), lecture)
        self.changed.emit()

    def save(self) -> bool:
        if self.path is None:
            return self.save_as()
        if _get_mtime_ns(self.path) not in (None, self.mtime_ns):
            question = create_message(
                "“{name}” has been changed outside this window.", name=self.path.name
            )
        elif has_replaced_saved_data(self._document.persistent_lecture, self._file_contents):
            question = create_message(
                "“{name}” holds points that are no longer in this window. "
                "Save under a new name to keep them.",
                name=self.path.name,
            )
        elif has_dropped_saved_screen(self._document.persistent_lecture, self._file_contents):
            question = create_message(
                "“{name}” was saved with changes on screen that are in no scene. "
                "Save under a new name to keep them.",
                name=self.path.name,
            )
        else:
            return self._save_to(self.path)
        should_rename = ask_to_rename(self._window, question)
        if should_rename is False:
            return self._save_to(self.path)
        return bool(should_rename) and self._prompt_and_save(f"{self.stem} (2)")

    def save_as(self) -> bool:
        return self._prompt_and_save(self.stem)

    def save_for_students(self) -> None:
        with report_errors(self._window):
            lecture = self._document.persistent_lecture
            if request := prompt_for_student_copy(self._window, lecture, self.stem, self.path):
                self._write_lecture(*request)

    def confirm_discard(self) -> bool:
        """Return whether the lecture is saved, or the user has agreed to lose it."""
        self._document.end_gesture()
        if not self.is_modified:
            return True
        name = self.path.name if self.path else self._name or create_message("Untitled")
        question = create_message("“{name}” has changes that are not saved. Save them?", name=name)
        should_save = ask_question(
            self._window,
            question,
            create_message("Save"),
            create_message("Don't Save"),
            create_message("Cancel"),
        )
        return self.save() if should_save else should_save is False

    def _load_lecture(self, lecture: Lecture, path: Path | None, name: Text = "") -> None:
        self._set_file(path, lecture, name)
        self._document.reset(lecture)
        self.replaced.emit()

    def _set_file(self, path: Path | None, saved_lecture: Lecture, name: Text = "") -> None:
        self.path, self.saved_lecture, self._name = path, saved_lecture, path.stem if path else name
        self._file_contents = saved_lecture
        self.mtime_ns = _get_mtime_ns(path) if path else None
        self._update_title()
        if path:
            add_recent_file(path)

    def _prompt_and_save(self, suggested_stem: str) -> bool:
        path = ask_save_path(
            self._window, create_message("Save"), f"{suggested_stem}.regviz", _LECTURE_FILE_TYPE
        )
        return path is not None and self._save_to(path)

    def _save_to(self, path: Path) -> bool:
        self._document.end_gesture()
        lecture = self._document.persistent_lecture
        if is_written := self._write_lecture(path, lecture):
            self._set_file(path, set_builtin(lecture, False))
            self._document.replace_lecture(set_builtin(self._document.lecture, False))
            self.written.emit()
        return is_written

    def _write_lecture(self, path: Path, lecture: Lecture) -> bool:
        from regviz.io.lecture_file.files import serialize_lecture

        with report_errors(self._window):
            contents = run_with_progress(
                self._window,
                create_message("Saving the lecture…"),
                lambda: serialize_lecture(lecture),
            )
            run_to_completion(lambda: write_atomically(path, contents))
            self._show_message(create_message("Saved “{name}”.", name=path.name))
            return True
        return False

    def _update_title(self) -> None:
        name = tr(self._name).replace("[*]", "[*][*]")  # Qt's escape for its own placeholder
        self._window.setWindowTitle(f"{name}[*] – regviz" if name else "regviz[*]")

    def _update_modified_marker(self) -> None:
        # Once the marker is set, the remaining frames of a drag skip the comparison.
        is_marked = self._window.isWindowModified()
        if (
            self._document.gesture_owner is None or not is_marked
        ) and is_marked != self.is_modified:
            self._window.setWindowModified(not is_marked)


def _get_mtime_ns(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None
