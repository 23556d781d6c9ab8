import gc

import pytest
from PySide6.QtCore import QEvent, QSettings

from regviz.state.presets import create_preset_scene
from regviz.views import language
from regviz.views.lecture.transition_controller import set_animation_enabled
from regviz.views.main_window import MainWindow
from regviz.views.tasks.worker import get_worker
from tests.support.window_driver import WindowDriver


@pytest.fixture(autouse=True)
def _reset_application(qapp):
    qapp.setOrganizationName("regviz-tests")
    qapp.setApplicationName("regviz-tests")
    set_animation_enabled(False)  # tests of transitions enable it
    yield
    get_worker().cancel_all()
    get_worker().wait()
    qapp.processEvents()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    language.set_language("en")
    QSettings().clear()
    gc.collect(0)


@pytest.fixture
def driver(qtbot):
    """Return the driver of a 1366 × 768 main window that shows the `apartments` preset."""
    window = MainWindow(create_preset_scene("apartments"))
    window.resize(1366, 768)
    with qtbot.waitActive(window, timeout=10_000):
        window.show()
        window.activateWindow()
    yield WindowDriver(window)
    window.document.end_gesture()
    window.hide()  # closing would ask about unsaved changes
    window.deleteLater()
