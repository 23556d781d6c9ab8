"""Opening, pasting and saving tables, as a user does."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QComboBox, QPushButton, QWidget

from regviz.i18n import translate_text
from regviz.model.progress import CancelledError
from regviz.state.edits import open_tab
from regviz.state.point_edits import hold_out_fraction
from regviz.state.presets import create_preset_scene
from regviz.views import dialogs
from regviz.views.table_import import actions, preview
from regviz.views.table_import.preview import PreviewDialog
from tests.io.tables.helpers import index_cells, write_workbook

MESSY = "who;<b>a</b>;b;y\nAn;1;5;1.500\nBa;2;oops;2.500\nCa;3;7;4.500\n"


class PreviewDriver:
    """Runs the table actions, and operates the preview dialog that they open."""

    def __init__(self, qtbot, window, directory):
        self.qtbot, self.directory, self.errors = qtbot, directory, []
        self.document = window.document
        self.document.edit(lambda scene: open_tab(scene, "ridge"))
        self.initial_scene = self.document.scene
        self.actions = window.table_actions

    @property
    def data(self):
        return self.document.scene.data

    def write_file(self, text):
        (path := self.directory / "table.csv").write_text(text, encoding="utf-8")
        return path

    def open_file(self, path, operate_dialog):
        self.run_with_preview(lambda: self.actions.open_file(path), operate_dialog)

    def run_with_preview(self, action, operate_dialog):
        """Run the action, and call `operate_dialog` once its preview is on screen."""
        opened_dialogs = []

        def poll_for_dialog():
            if isinstance(dialog := QApplication.activeModalWidget(), PreviewDialog):
                timer.stop()
                self.dialog = dialog
                opened_dialogs.append(dialog)
                try:
                    operate_dialog()
                finally:
                    if dialog.isVisible():
                        dialog.reject()

        timer = QTimer(interval=5, timeout=poll_for_dialog)
        timer.start()
        action()
        timer.stop()
        assert opened_dialogs

    def get_widget(self, name):
        return self.dialog.findChild(QWidget, name)

    def click(self, name="use"):
        self.qtbot.mouseClick(self.get_widget(name), Qt.MouseButton.LeftButton)

    def press(self, name, key):
        self.qtbot.keyClick(self.get_widget(name), key)

    def get_notes(self):
        return self.get_widget("notes").toPlainText()

    def get_cells(self):
        model = self.get_widget("rows").model()
        rows, columns = range(model.rowCount()), range(model.columnCount())
        return [[model.index(row, column).data() for column in columns] for row in rows]


@pytest.fixture
def preview_driver(qtbot, driver, tmp_path, monkeypatch):
    preview_driver = PreviewDriver(qtbot, driver.window, tmp_path)
    monkeypatch.setattr(actions, "ask_save_path", lambda _p, _t, name, _f: tmp_path / name)
    for module in (actions, dialogs):
        monkeypatch.setattr(
            module,
            "show_error",
            lambda _, message: preview_driver.errors.append(translate_text(message, "en")),
        )
    return preview_driver


def test_clean_file_is_imported_with_one_click(preview_driver):
    def operate_dialog():
        assert preview_driver.get_cells() == [["1", "2.5"], ["2", "4"]]
        assert not preview_driver.get_widget("notes").isVisible()
        controls = preview_driver.dialog.findChildren(
            QComboBox
        ) + preview_driver.dialog.findChildren(QPushButton)
        controls += map(preview_driver.get_widget, ("features", "rows", "notes", "only-left-out"))
        assert all(control.accessibleName() for control in controls)
        preview_driver.click()

    preview_driver.open_file(preview_driver.write_file("x;y\n1;2,5\n2;4\n"), operate_dialog)
    assert (preview_driver.data.y.tolist(), preview_driver.data.title) == ([2.5, 4], "table.csv")
    assert preview_driver.document.scene.view.tab == "ridge"


def test_pasted_cells_are_imported_with_return_key(preview_driver):
    QApplication.clipboard().setText("x\ty\r\n1\t2,5\r\n2\t4\r\n")
    preview_driver.run_with_preview(
        preview_driver.actions.paste, lambda: preview_driver.press("use", Qt.Key.Key_Return)
    )
    assert preview_driver.data.y.tolist() == [2.5, 4]


def test_cancelling_changes_nothing(preview_driver):
    preview_driver.open_file(
        preview_driver.write_file(MESSY), lambda: preview_driver.click("cancel")
    )
    assert preview_driver.document.scene is preview_driver.initial_scene


def test_excluded_rows_are_shown_and_restored_by_unchecking_their_column(preview_driver):
    def operate_dialog():
        assert preview_driver.get_widget("status").text() == "Rows: 2 of 3. Features: 2."
        assert "Unused columns: who (text)" in preview_driver.get_notes()
        preview_driver.press("only-left-out", Qt.Key.Key_Space)
        assert preview_driver.get_cells() == [
            ["“oops” in “b” is not a number", "Ba", "2", "oops", "2500"]
        ]
        preview_driver.get_widget("features").setCurrentRow(2)
        preview_driver.press("features", Qt.Key.Key_Space)
        assert len(preview_driver.get_cells()) == 3
        preview_driver.click()

    preview_driver.open_file(preview_driver.write_file(MESSY), operate_dialog)
    assert (preview_driver.data.names, len(preview_driver.data.y)) == (("<b>a</b>",), 3)


def test_ambiguous_decimal_mark_is_reported_and_can_be_overridden(preview_driver):
    def operate_dialog():
        assert "“1.500” was read as 1500, not 1.5" in preview_driver.get_notes()
        preview_driver.press("target", Qt.Key.Key_Home)
        preview_driver.press("decimal", Qt.Key.Key_Up)
        assert "unclear" not in preview_driver.get_notes()
        preview_driver.click()

    preview_driver.open_file(preview_driver.write_file(MESSY), operate_dialog)
    assert (preview_driver.data.target, preview_driver.data.names) == ("<b>a</b>", ("b", "y"))
    assert preview_driver.data.inputs[:, 1].tolist() == [1.5, 4.5]


def test_use_button_is_disabled_without_features(preview_driver):
    def operate_dialog():
        preview_driver.click("none")
        assert not preview_driver.get_widget("use").isEnabled()
        assert "needs a target of numbers and a feature" in preview_driver.get_notes()
        preview_driver.click("all")
        preview_driver.click()

    preview_driver.open_file(preview_driver.write_file(MESSY), operate_dialog)
    assert preview_driver.data.names == ("<b>a</b>", "b")


def test_delimiter_can_be_overridden(preview_driver):
    def operate_dialog():
        preview_driver.get_widget("delimiter").setCurrentText("Spaces")
        preview_driver.click()

    preview_driver.open_file(
        preview_driver.write_file("a;b x y\n1;2 1 2.5\n3;4 2 4.5\n"), operate_dialog
    )
    assert preview_driver.data.y.tolist() == [2.5, 4.5]


def test_another_sheet_can_be_chosen_when_one_is_refused(preview_driver):
    small = index_cells([["x", "y"], [1, 2], [2, 3]])
    path = write_workbook(
        preview_driver.directory / "a.xlsx", {"Far": {**small, (200_000, 1): 1}, "Ok": small}
    )

    def operate_dialog():
        assert "reaches cell B200001" in preview_driver.get_notes()
        preview_driver.press("sheet", Qt.Key.Key_Down)
        preview_driver.click()

    preview_driver.open_file(path, operate_dialog)
    assert preview_driver.data.y.tolist() == [2, 3]


def test_canceled_reload_restores_option(preview_driver, monkeypatch):
    def cancel(*_):
        raise CancelledError

    def operate_dialog():
        monkeypatch.setattr(preview, "run_with_progress", cancel)
        preview_driver.press("decimal", Qt.Key.Key_Up)
        assert preview_driver.get_widget("decimal").currentText() == "Comma: 1.500,5"
        preview_driver.click()

    preview_driver.open_file(preview_driver.write_file(MESSY), operate_dialog)
    assert preview_driver.data.y.tolist() == [1500, 4500]


def test_unreadable_source_shows_error_and_keeps_scene(preview_driver):
    preview_driver.actions.open_file(preview_driver.write_file(""))
    preview_driver.actions.open_file(preview_driver.write_file("\0\1\2"))
    QApplication.clipboard().clear()
    preview_driver.actions.paste()
    causes = ("is empty", "not a table", "nothing to paste")
    assert all(cause in error for cause, error in zip(causes, preview_driver.errors, strict=True))
    assert preview_driver.document.scene is preview_driver.initial_scene


def test_header_row_and_orientation_can_be_overridden(preview_driver):
    def operate_dialog():
        preview_driver.press("transpose", Qt.Key.Key_Space)
        assert preview_driver.get_cells() == [["400", "1", "2"], ["500", "5", "7"]]
        preview_driver.press("transpose", Qt.Key.Key_Space)
        preview_driver.press("header-row", Qt.Key.Key_Down)
        preview_driver.click()

    preview_driver.open_file(preview_driver.write_file("400,500\n1,5\n2,7\n"), operate_dialog)
    assert (preview_driver.data.names, preview_driver.data.y.tolist()) == (("400",), [5, 7])


def test_clicking_check_boxes_restores_and_excludes_rows(preview_driver):
    def click_check_box(row, expected_status):
        view = preview_driver.get_widget("rows")
        cell = view.visualRect(view.model().index(row, 0))
        position = QPoint(cell.left() + 10, cell.center().y())
        preview_driver.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=position)
        status = preview_driver.get_widget("status")
        preview_driver.qtbot.waitUntil(lambda: expected_status in status.text(), timeout=2000)

    def operate_dialog():
        click_check_box(3, "4 of 4")
        click_check_box(0, "3 of 4")
        assert "line 2: you left it out" in preview_driver.get_notes()
        preview_driver.click()

    text = "who,x,y\nShell,1,5\nBP,2,7\nEni,3,8\nTotal,4,11\n"
    preview_driver.open_file(preview_driver.write_file(text), operate_dialog)
    assert preview_driver.data.y.tolist() == [7, 8, 11]


def test_column_type_override_survives_new_missing_code(preview_driver):
    def operate_dialog():
        preview_driver.get_widget("features").setCurrentRow(1)
        preview_driver.get_widget("type").setCurrentText("categories")
        field = preview_driver.get_widget("missing")
        field.setFocus()
        preview_driver.qtbot.keyClicks(field, "-200; 99")
        preview_driver.press("missing", Qt.Key.Key_Return)
        assert preview_driver.dialog.isVisible()
        assert preview_driver.get_widget("status").text() == "Rows: 3 of 5. Features: 3."
        preview_driver.click()

    text = "x,zone,y\n1,3,5\n2,1,-200\n3,2,8\n4,1,11\n5,99,9\n"
    preview_driver.open_file(preview_driver.write_file(text), operate_dialog)
    assert preview_driver.data.names == ("x", "zone: 2", "zone: 3")


@pytest.mark.parametrize(
    ("text", "field", "expected"),
    [
        ("day,y\n01/02/2025,5\n03/02/2025,7\n", "date-order", [0, 2]),
        ("x,y\n1,40,5\n2,60,7\n", "row-names", [40, 60]),
    ],
)
def test_ambiguous_file_requires_choice(preview_driver, text, field, expected):
    def operate_dialog():
        assert not preview_driver.get_widget("use").isEnabled()
        assert "Choose which above" in preview_driver.get_notes()
        assert preview_driver.get_widget(field).isVisible()
        preview_driver.press(field, Qt.Key.Key_Down)
        preview_driver.click()

    preview_driver.open_file(preview_driver.write_file(text), operate_dialog)
    assert preview_driver.data.inputs[:, 0].tolist() == expected


def test_split_column_can_be_disabled(preview_driver):
    def operate_dialog():
        assert preview_driver.get_widget("split").currentText() == "train"
        preview_driver.press("split", Qt.Key.Key_Home)
        preview_driver.click()

    preview_driver.open_file(preview_driver.write_file("x,y,train\n1,5,1\n2,7,0\n"), operate_dialog)
    assert (preview_driver.data.target, preview_driver.data.training_count) == ("y", 2)


def test_saved_points_open_as_the_same_data(preview_driver):
    preview_driver.document.edit(lambda _: hold_out_fraction(create_preset_scene("cars"), 0.2))
    saved = preview_driver.data
    preview_driver.actions.save_points()
    preview_driver.open_file(preview_driver.directory / "points.csv", preview_driver.click)
    assert preview_driver.data is not saved
    for field in ("inputs", "y", "in_training"):
        assert np.array_equal(getattr(preview_driver.data, field), getattr(saved, field))


@pytest.mark.parametrize(
    ("action", "name", "start"),
    [
        ("save_coefficients", "coefficients.csv", "Term,Coefficient,"),
        ("save_path", "path.csv", "λ,Degrees of freedom,u\n"),
        ("save_cv_table", "cross-validation.csv", "λ,Cross-validation error,"),
    ],
)
def test_results_are_saved(preview_driver, action, name, start):
    getattr(preview_driver.actions, action)()
    assert (preview_driver.directory / name).read_text(encoding="utf-8-sig").startswith(start)


def test_copy_as_python(preview_driver):
    preview_driver.actions.copy_as_python()
    exec(QApplication.clipboard().text(), variables := {})
    assert variables["coefficients"] == pytest.approx([0.12])


def test_without_a_result_nothing_is_saved_or_copied(preview_driver):
    preview_driver.document.edit(lambda _: create_preset_scene("blank"))
    QApplication.clipboard().setText("mine")
    preview_driver.actions.save_coefficients()
    preview_driver.actions.copy_as_python()
    assert ["no points" in error for error in preview_driver.errors] == [True, True]
    assert (QApplication.clipboard().text(), list(preview_driver.directory.iterdir())) == (
        "mine",
        [],
    )
