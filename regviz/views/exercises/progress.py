"""The student's assignment, code and progress, stored in `QSettings`."""

import hashlib
import json
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QSettings

from regviz.teaching.exercises.stream import normalize_identifier

type Status = Literal["new", "tried", "solved"]


@dataclass(frozen=True)
class StudentProgress:
    """Each pair of assignment and code has its own progress."""

    assignment: str
    student_code: str

    @staticmethod
    def from_settings() -> StudentProgress:
        """Return the pair that was used last."""
        settings = QSettings()
        return StudentProgress(
            *(str(settings.value(f"exercises/{key}", "")) for key in ("assignment", "student"))
        )

    def store_as_default(self) -> None:
        QSettings().setValue("exercises/assignment", self.assignment)
        QSettings().setValue("exercises/student", self.student_code)

    def get_status(self, exercise_id: str) -> Status:
        value = QSettings().value(self._get_key(exercise_id))
        return "solved" if value == "solved" else "tried" if value == "tried" else "new"

    def record_try(self, exercise_id: str, is_solved: bool) -> None:
        if self.get_status(exercise_id) != "solved":
            QSettings().setValue(self._get_key(exercise_id), "solved" if is_solved else "tried")

    def _get_key(self, exercise_id: str) -> str:
        # A slash in a name would start a group, and Windows ignores the case of keys.
        identifiers = json.dumps([*map(normalize_identifier, (self.assignment, self.student_code))])
        digest = hashlib.sha256(identifiers.encode()).hexdigest()[:16]
        return f"exercises/progress/{digest}/{exercise_id}"
