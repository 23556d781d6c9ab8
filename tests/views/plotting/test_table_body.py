"""Tables on screen are `QTableView`s."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView

from tests.support.window_driver import LEFT


def open_table(driver, preset):
    driver.select_preset(preset)
    driver.open_tab("cv")
    return driver.get_panel("held-out").findChild(QTableView)


def read_column(view, column):
    return [view.model().index(row, column).data() for row in range(view.model().rowCount())]


def test_the_model_holds_the_rows_and_follows_a_drag(driver):
    view = open_table(driver, "apartments")
    assert view.model().headerData(2, Qt.Orientation.Horizontal) == "Actual"
    assert sorted(read_column(view, 2)) == ["1.500", "2.100", "2.400", "3.000"]
    driver.drag((60, 2.1), to=(60, 2.8))
    assert sorted(read_column(view, 2)) == ["1.500", "2.400", "2.800", "3.000"]


def test_clicking_a_row_selects_its_fold(driver):
    view = open_table(driver, "apartments")
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(2, 1)).center())
    assert driver.scene.cv.fold == 2


def test_the_view_scrolls_to_the_selected_fold(driver):
    view = open_table(driver, "sparse")
    driver.press_key(Qt.Key.Key_Down, panel="held-out")
    assert driver.scene.cv.fold == 1
    assert view.rowAt(0) == driver.get_content("held-out").highlighted.start > 0
