"""A 1920 × 1080 main window, and helpers that time its event handling."""

import time
from contextlib import contextmanager
from functools import cache

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtWidgets import QApplication

from regviz.state.dataset import create_dataset
from regviz.state.presets import create_preset_scene, create_table_scene
from regviz.views.main_window import MainWindow
from regviz.views.tasks.worker import get_worker
from tests.support.window_driver import LEFT, NO_BUTTON, WindowDriver, send_mouse_event


@cache
def get_application():
    application = QApplication(["regviz"])
    application.setStyle("Fusion")
    return application


@contextmanager
def open_window():
    get_application()
    window = MainWindow(create_preset_scene("apartments"))
    window.setGeometry(0, 0, 1920, 1080)
    window.show()
    wait_until_exposed(window)
    window.recovery_controller.start_autosave()
    try:
        yield WindowDriver(window)
    finally:
        window.recovery_controller.start_autosave().stop()
        window.hide()
        window.deleteLater()
        get_worker().cancel_all()
        get_worker().wait()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until_exposed(widget):
    while not widget.windowHandle().isExposed():
        QApplication.processEvents()


def run_event_loop(duration_ms):
    loop = QEventLoop()
    QTimer.singleShot(duration_ms, loop.quit)
    loop.exec()


def load_scene(driver, scene):
    driver.window.document.edit(lambda _: scene)
    driver.wait_until_idle(600)


def create_random_scene(row_count, feature_count):
    """Return a scene of weakly correlated features; every fifth has a nonzero coefficient."""
    random = np.random.RandomState(row_count + feature_count)
    inputs = random.randn(row_count, feature_count) + 0.5 * random.randn(row_count, 1)
    y = inputs[:, ::5] @ random.uniform(1, 3, len(inputs.T[::5])) + 2 * random.randn(row_count)
    names = tuple(f"x{index + 1}" for index in range(feature_count))
    return create_table_scene(create_dataset(inputs, y, names, "y"))


def create_drag_path(panel_grid, frame_count):
    """Return the data plot's viewport, its middle point's position, and an elliptical path."""
    view = panel_grid.views["data"]
    points = view.content.points
    middle_index = len(points.x) // 2
    start = QPointF(*view.body.transform.map_point(points.x[middle_index], points.y[middle_index]))
    angles = np.arange(1, frame_count + 1) / 5
    path = [start + QPointF(12 * np.sin(angle), 50 * np.sin(angle + 0.8)) for angle in angles]
    return view.viewport(), start, path


def time_mouse_moves(widget, start, path, finish_frame):
    """Drag from `start` along `path`, and return each frame's duration in milliseconds.

    `finish_frame` takes the frame's start time and returns its end time.
    """
    send_mouse_event(widget, QEvent.Type.MouseButtonPress, start, LEFT, LEFT)
    QApplication.processEvents()
    frame_times_ms = []
    for position in path:
        start_time = time.perf_counter()
        send_mouse_event(widget, QEvent.Type.MouseMove, position, NO_BUTTON, LEFT)
        QApplication.processEvents()
        frame_times_ms.append(1e3 * (finish_frame(start_time) - start_time))
    send_mouse_event(widget, QEvent.Type.MouseButtonRelease, path[-1], LEFT)
    return np.array(frame_times_ms)


class Stopwatch:
    """Measures a block's duration (`ms`) and its longest event-loop stall (`stall_ms`)."""

    def __enter__(self):
        self.stall_ms = 0.0
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._record_tick)
        self._timer.start()
        self._start_time = self._last_tick_time = time.perf_counter()
        return self

    def __exit__(self, *_):
        self._record_tick()
        self._timer.stop()
        self.ms = 1e3 * (self._last_tick_time - self._start_time)

    def _record_tick(self):
        previous_tick_time, self._last_tick_time = self._last_tick_time, time.perf_counter()
        self.stall_ms = max(self.stall_ms, 1e3 * (self._last_tick_time - previous_tick_time))
