"""The first part of the Lecture menu: the lesson, the scene list and edits to it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from regviz.i18n import Text, create_message
from regviz.state.lecture import Lecture
from regviz.state.presentation_edits import can_store_edits
from regviz.state.slide_edits import (
    capture_slide,
    delete_slide,
    duplicate_slide,
    get_next_index,
    move_slide,
)
from regviz.state.step_edits import capture_step, delete_step, get_steps, move_step
from regviz.teaching.lesson_ids import LESSON_TITLES
from regviz.views.actions import ActionRegistry
from regviz.views.docks import DockRegistry
from regviz.views.document import Document
from regviz.views.lecture.file_controller import FileController
from regviz.views.lecture.navigator import SceneNavigator

if TYPE_CHECKING:
    from regviz.views.lecture.scene_list import SceneList

# These actions apply to the scene at its first step, and to the step at a later one.
_SELECTION_TEXTS = {
    "move-up": (create_message("Move the scene up"), create_message("Move the step up")),
    "move-down": (create_message("Move the scene down"), create_message("Move the step down")),
    "delete-scene": (create_message("Delete the scene"), create_message("Delete the step")),
}


def populate_lecture_menu(
    registry: ActionRegistry,
    docks: DockRegistry,
    file_controller: FileController,
    navigator: SceneNavigator,
    show_message: Callable[[Text], None],
) -> None:
    document = navigator.document

    def create_scene_list() -> SceneList:
        from regviz.views.lecture.scene_list import SceneList

        return SceneList(navigator, registry.actions)

    def rename_scene() -> None:
        if dock.show():
            dock.content.editor.focus_title()

    def capture_scene() -> None:
        slide_count = len(document.lecture.slides)
        document.edit_lecture(capture_slide)
        if len(document.lecture.slides) > slide_count and not document.is_presenting:
            show_message(
                create_message("Changes now belong to this scene. Ctrl+K starts the next one.")
            )
        rename_scene()

    def add_step() -> None:
        step_count = navigator.step_count
        document.edit_lecture(capture_step)
        if navigator.step_count > step_count and not document.is_presenting:
            show_message(create_message("Changes now belong to this step."))
            if dock.show():
                dock.content.editor.focus_body()

    dock = docks.add_dock(create_message("Scenes"), create_scene_list, width=260, is_private=True)
    add_action = partial(registry.add_action, "lecture")
    open_lesson = file_controller.open_lesson
    add_action("lesson", LESSON_TITLES["main"], lambda: open_lesson("main"), icon_name="lesson")
    add_action("lesson-questions", LESSON_TITLES["questions"], lambda: open_lesson("questions"))
    add_action("scenes", create_message("Scenes"), dock.toggle, ["F4"], "scenes")
    registry.menus["lecture"].addSeparator()
    add_action("capture", create_message("New scene from the screen"), capture_scene, ["Ctrl+K"])
    add_action("add-step", create_message("Add step"), add_step, ["Ctrl+J"])
    add_action("rename-scene", create_message("Rename the scene"), rename_scene, ["F2"])
    add_action(
        "duplicate-scene",
        create_message("Duplicate the scene"),
        partial(document.edit_lecture, duplicate_slide),
    )
    for name, change, shortcuts in (
        ("move-up", partial(_move_selection, offset=-1), ["Alt+Up"]),
        ("move-down", partial(_move_selection, offset=1), ["Alt+Down"]),
        ("delete-scene", _delete_selection, []),
    ):
        add_action(
            name, _SELECTION_TEXTS[name][0], partial(document.edit_lecture, change), shortcuts
        )
    keep_action = add_action(
        "keep-changes",
        create_message("Keep the presentation's changes"),
        document.store_temporary_edits,
    )
    registry.menus["lecture"].aboutToShow.connect(
        lambda: keep_action.setEnabled(can_store_edits(document.lecture, document.temporary_edits))
    )
    registry.menus["lecture"].addSeparator()
    navigator.changed.connect(partial(_update_actions, registry, document))
    _update_actions(registry, document)


def _move_selection(lecture: Lecture, offset: int) -> Lecture:
    if lecture.step_index:
        return move_step(lecture, lecture.step_index + offset)
    return move_slide(lecture, (lecture.current_index or 0) + offset)


def _delete_selection(lecture: Lecture) -> Lecture:
    return delete_step(lecture) if lecture.step_index else delete_slide(lecture)


def _update_actions(registry: ActionRegistry, document: Document) -> None:
    lecture, actions = document.lecture, registry.actions
    for name in ("add-step", "rename-scene", "duplicate-scene", "delete-scene"):
        actions[name].setEnabled(lecture.current_index is not None)
    for name, texts in _SELECTION_TEXTS.items():
        registry.set_action_text(actions[name], texts[lecture.step_index > 0])
    actions["move-up"].setEnabled(bool(lecture.step_index or lecture.current_index))
    actions["move-down"].setEnabled(
        lecture.step_index + 1 < len(get_steps(lecture))
        if lecture.step_index
        else 0 < get_next_index(lecture) < len(lecture.slides)
    )
