"""Changes that are on screen but in no scene are never lost without notice."""

import json

import pytest
from PySide6.QtWidgets import QApplication

from regviz.views import language
from tests.support.lecture_helpers import VERSION_1_SAMPLE, answer_dialogs, press_keys


def get_degrees(document):
    return [slide.scene.degree for slide in document.lecture.slides]


def test_changes_to_every_presented_scene_can_be_kept(driver):
    window, document = driver.window, driver.window.document
    for _ in range(3):
        window.action_registry.actions["capture"].trigger()
    press_keys("F5", "Home", "+", "PgDown", "+", "R", "PgDown", "+", "+", "Esc")
    assert get_degrees(document) == [1, 1, 1]
    assert "Keep the presentation's changes" in window.toast.text()
    window.action_registry.actions["keep-changes"].trigger()
    assert get_degrees(document) == [2, 1, 3] and driver.scene.degree == 3
    document.undo()
    assert get_degrees(document) == [1, 1, 1]


def test_keeping_changes_does_not_overwrite_a_later_edit(driver):
    window = driver.window
    window.action_registry.actions["capture"].trigger()
    press_keys("F5", "+", "Esc")
    driver.type_value("degree", 3)
    window.action_registry.actions["keep-changes"].trigger()
    assert get_degrees(window.document) == [3]


def test_presentation_without_changes_ends_without_a_message(driver):
    driver.window.action_registry.actions["capture"].trigger()
    press_keys("F5", "Ctrl+2", "Esc")
    assert "presentation" not in driver.window.toast.text()


def test_saved_screen_of_a_version_1_file_is_not_dropped_silently(driver, tmp_path):
    window, path = driver.window, tmp_path / "old.regviz"
    record = json.loads(VERSION_1_SAMPLE.read_bytes())
    record |= {"current": 0, "screen": record["scenes"][0]["scene"] | {"degree": 3}}
    path.write_text(json.dumps(record))
    window.open_file(path)
    saved_screen = driver.scene
    assert (saved_screen.degree, get_degrees(window.document)[0]) == (3, 1)
    window.navigator.go_to(1)
    assert "Undo brings them back" in window.toast.text()
    with answer_dialogs("Cancel") as messages:
        window.file_controller.save()
    assert "in no scene" in messages[0] and json.loads(path.read_bytes()) == record
    window.document.undo()
    assert driver.scene == saved_screen
    with answer_dialogs():
        assert window.file_controller.save()


@pytest.mark.parametrize("language_code", ["en", "vi"])
def test_toast_fits_its_text_after_the_presentation_is_resized(driver, language_code):
    language.set_language(language_code)
    driver.window.open_file(VERSION_1_SAMPLE)
    driver.window.navigator.go_to(1)
    press_keys("F5")
    window = driver.window.presentation_controller.session.presentation_window
    for width, height in ((1920, 1080), (1024, 768)):
        window.setGeometry(0, 0, width, height)
        for _ in range(2):
            QApplication.processEvents()
        toast = window.toast
        assert toast.isVisible() and window.rect().contains(toast.geometry())
        assert toast.height() >= toast.heightForWidth(toast.width())
    press_keys("Esc")
