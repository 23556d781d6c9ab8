"""Read lecture files and serialize lectures, without Qt."""

from pathlib import Path

from regviz.i18n import Text, UserError, create_message
from regviz.io.lecture_file.reader import MAX_BYTES, check_size, parse_lecture
from regviz.io.lecture_file.validation import check_condition
from regviz.io.lecture_file.writer import iter_lecture_chunks
from regviz.state.edits import open_tab
from regviz.state.lecture import Lecture
from regviz.tabs.registry import select_panels


def read_lecture(path: Path) -> Lecture:
    reason: Text
    try:
        check_size(path.stat().st_size)
        if not path.is_file():  # reading a pipe or a device could block forever
            raise UserError(create_message("It is not a file."))
        with path.open("rb") as file:
            return parse_and_validate_lecture(file.read(MAX_BYTES + 1))
    except OSError as error:
        reason = error.strerror or type(error).__name__
    except UserError as error:
        reason = error.message
    raise UserError(
        create_message("“{name}” could not be opened. {reason}", name=path.name, reason=reason)
    )


def serialize_lecture(lecture: Lecture) -> bytes:
    """Return the file's content, after parsing it to verify that it can be opened."""
    content = b"".join(iter_lecture_chunks(lecture))
    try:
        parse_and_validate_lecture(content)
    except UserError as error:
        raise UserError(
            create_message("The lecture cannot be saved. {reason}", reason=error.message)
        ) from error
    return content


def parse_and_validate_lecture(content: bytes) -> Lecture:
    """Parse `content`, and validate its panel ids against the tab registry."""
    lecture = parse_lecture(content)
    scenes = {}
    for index, slide in enumerate(lecture.slides):
        scenes[f"scenes[{index}].scene"] = slide.scene
        for step_index, step in enumerate(slide.later_steps):
            scenes[f"scenes[{index}].steps[{step_index}].scene"] = step.scene
    expected = create_message("1 to 4 distinct panel ids")
    for scene_path, scene in (scenes | {"screen": lecture.scene}).items():
        for tab, panel_ids in scene.view.panels.items():
            path = f"{scene_path}.view.panels.{tab}"
            is_printable = all(name.isprintable() and len(name) < 50 for name in panel_ids)
            check_condition(is_printable, path, expected)
            selected_ids = select_panels(open_tab(scene, tab), panel_ids).view.panels[tab]
            check_condition(selected_ids == panel_ids, path, expected)
    return lecture
