"""Ink, on-screen buttons, jumping to a scene and typing λ."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from tests.support.lecture_helpers import press_keys, wait_until_worker_idle
from tests.support.presentation_input import (
    create_steps_lecture,
    drag_finger,
    drag_mouse,
    drag_stylus,
)
from tests.support.window_driver import LEFT

STROKE = [QPoint(100, 300), QPoint(150, 300), QPoint(200, 300)]
CROSSING_STROKE = [QPoint(150, 250), QPoint(150, 350)]


def get_presentation_window(driver):
    return driver.window.presentation_controller.session.presentation_window


@pytest.fixture
def screen(driver):
    driver.window.document.reset(create_steps_lecture())
    press_keys("F5")
    yield get_presentation_window(driver)
    driver.window.presentation_controller.stop()


def has_ink(screen, point=STROKE[1]):
    return screen.grab().toImage().pixelColor(point).name() in ("#e0103a", "#ffe14d")


def get_point_position(driver, screen):
    view = screen.panel_grid.views["data"]
    points = view.content.points
    transform = view.body.transform
    position = QPointF(transform.map_x(points.x)[1], transform.map_y(points.y)[1])
    return view.viewport().mapTo(screen, position.toPoint())


def get_button_position(screen, name):
    button = screen.findChild(QWidget, f"{name}-button")
    assert button.isVisible()
    return button.mapTo(screen, button.rect().center())


def type_text(text):
    for character in text:
        QTest.keyClick(QApplication.focusWindow(), character)
    press_keys("Return")


@pytest.mark.parametrize("drag", [drag_mouse, drag_finger, drag_stylus])
def test_pen_and_eraser_never_edit_data(driver, screen, drag):
    lecture, start = driver.window.document.lecture, get_point_position(driver, screen)
    press_keys("P")
    drag(screen, [start, start + QPoint(0, 30), start + QPoint(0, 60)])
    assert has_ink(screen, start + QPoint(0, 30))
    drag(screen, STROKE[:1])
    assert has_ink(screen, STROKE[0])
    press_keys("E")
    drag(screen, [start + QPoint(-40, 50), start + QPoint(40, 50)])
    assert not has_ink(screen, start + QPoint(0, 30)) and has_ink(screen, STROKE[0])
    assert driver.window.document.lecture is lecture


def test_escape_deselects_the_pen_and_points_move_under_the_ink(driver, screen):
    data, start = driver.scene.data, get_point_position(driver, screen)
    press_keys("P")
    drag_mouse(screen, STROKE)
    press_keys("Esc")
    drag_mouse(screen, [start, start + QPoint(0, 30), start + QPoint(0, 60)])
    assert driver.scene.data.y[1] < data.y[1] and has_ink(screen)


@pytest.mark.parametrize("keys", [(), ("Esc",)])
def test_eraser_end_erases_with_or_without_the_pen(driver, screen, keys):
    lecture = driver.window.document.lecture
    press_keys("P")
    drag_stylus(screen, STROKE)
    press_keys(*keys)
    drag_stylus(screen, CROSSING_STROKE, QPointingDevice.PointerType.Eraser)
    assert not has_ink(screen) and driver.window.document.lecture is lecture


def test_eraser_keeps_a_circle_when_used_inside_it(screen):
    press_keys("P")
    drag_mouse(screen, [*STROKE, QPoint(200, 400), QPoint(100, 400), STROKE[0]])
    press_keys("E")
    drag_mouse(screen, [QPoint(150, 350)])
    assert has_ink(screen)


def test_ink_belongs_to_its_scene_and_outlasts_the_presentation(driver, screen):
    press_keys("P")
    drag_mouse(screen, STROKE)
    for keys, expected in (
        (["PgDown"], True),  # a guess stays beside the answer
        (["B"], False),
        (["B"], True),
        (["End"], False),
        (["Home"], True),
        (["Shift+E"], False),
        (["Ctrl+Z"], True),
        (["Esc", "Esc", "F5"], True),
    ):
        press_keys(*keys)
        assert has_ink(get_presentation_window(driver)) == expected, keys
    press_keys("Esc")
    driver.window.file_controller.replaced.emit()
    press_keys("F5")
    assert not has_ink(get_presentation_window(driver))


def test_blank_screen_has_its_own_ink(screen):
    press_keys("B", "P")
    drag_mouse(screen, STROKE)
    assert has_ink(screen)
    press_keys("B")
    assert not has_ink(screen)


def test_touch_pins_the_buttons_below_the_plots(driver, screen):
    navigator = driver.window.navigator
    for name, expected_step in (("forward", 1), ("forward", 2), ("pen", 2), ("back", 1)):
        drag_finger(screen, [get_button_position(screen, name)])
        assert navigator.step_index == expected_step
    assert screen.ink_overlay.tool == "pen" and not screen.ink_overlay.strokes
    assert not screen.button_bar.geometry().intersects(screen.panel_grid.geometry())
    drag_mouse(screen, [get_button_position(screen, "leave")])
    assert driver.window.presentation_controller.session is None


def test_buttons_hide_until_the_pointer_reaches_the_bottom(screen, qtbot):
    QTest.mouseMove(screen.windowHandle(), QPoint(50, 50))
    screen.button_bar._hide_timer.start(1)
    qtbot.waitUntil(screen.button_bar.isHidden, timeout=5000)
    QTest.mouseMove(screen.windowHandle(), QPoint(300, 300))
    assert screen.button_bar.isHidden()
    QTest.mouseMove(screen.windowHandle(), QPoint(50, screen.height() - 5))
    assert screen.button_bar.isVisible()


def test_typed_number_goes_to_the_scene(driver, screen):
    type_text("31")
    prompt = QApplication.activePopupWidget()
    assert prompt.error_label.text() == "Type a scene number from 1 to 3."
    type_text("3")
    assert driver.window.document.lecture.current_index == 2
    press_keys("1", "Esc")
    assert driver.window.document.lecture.current_index == 2 and screen.isVisible()
    assert QApplication.activePopupWidget() is None


def test_typed_lambda_is_exact_and_temporary(driver, screen):
    press_keys("L")
    type_text("-1")
    assert QApplication.activePopupWidget().error_label.isVisible()
    type_text("12.345")
    assert driver.scene.penalty.lam == 12.345 and not driver.window.navigator.is_blank
    assert driver.window.document.persistent_lecture.scene.penalty.lam == 0.1


def test_overview_navigates_by_click_and_keys(driver, screen):
    press_keys("G")
    scene_list = QApplication.activePopupWidget().scene_list
    position = scene_list.visualItemRect(scene_list.item(2)).center()
    QTest.mouseClick(scene_list.viewport(), LEFT, pos=position)
    assert driver.window.document.lecture.current_index == 2
    press_keys("G", "Left", "Return")
    assert driver.window.document.lecture.current_index == 1
    press_keys("G", "Left", "Esc")
    assert driver.window.document.lecture.current_index == 1 and screen.isVisible()


def test_overview_does_not_depend_on_answers_or_notes(driver, screen):
    def grab_overview():
        press_keys("G")
        wait_until_worker_idle()
        image = QApplication.activePopupWidget().scene_list.item(0).icon().pixmap(999).toImage()
        press_keys("Esc")
        return image

    lecture, document = create_steps_lecture(), driver.window.document
    press_keys("PgDown")
    image = grab_overview()
    assert len({image.pixel(x, x // 2) for x in range(image.width())}) > 10
    slide = lecture.slides[0]
    text = replace(slide.get_text("en"), answer="Another answer", notes="")
    slide = replace(slide, texts={"en": text}, later_steps=slide.later_steps[1:])
    document.reset(replace(lecture, slides=(slide, *lecture.slides[1:])))
    assert grab_overview() == image
