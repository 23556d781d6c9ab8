"""Importing a large table must not block the GUI thread in the garbage collector."""

import gc
import weakref

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from regviz.io.tables.options import ReadOptions
from regviz.views.table_import.loading import load_table
from regviz.views.table_import.preview import PreviewDialog

TABLE_TEXT = "x,y,group\n" + "".join(f"{i % 97},{i % 89},{'ab'[i % 2]}\n" for i in range(34_000))


@pytest.fixture
def disable_gc():
    gc.disable()
    yield
    gc.enable()


def test_cells_of_large_table_skip_young_collections(disable_gc):
    result = load_table(TABLE_TEXT, ReadOptions())
    assert len(result.grid.rows) == 34_001
    assert not any(value is result.grid.rows for value in gc.get_objects(0))
    assert gc.get_freeze_count() == 0


def test_cells_are_freed_without_full_collection(driver, tmp_path):
    path, references = tmp_path / "table.csv", []
    path.write_text(TABLE_TEXT)

    def accept_preview():
        if isinstance(dialog := QApplication.activeModalWidget(), PreviewDialog):
            references.append(weakref.ref(dialog.selection.table))
            dialog.accept()

    timer = QTimer(interval=5, timeout=accept_preview)
    timer.start()
    driver.window.open_file(path)
    timer.stop()
    driver.wait_until_idle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    assert references[0]() is None
