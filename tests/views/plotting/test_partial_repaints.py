"""After partial repaints, the screen equals a full repaint."""

import numpy as np
import pytest

from regviz.tabs.registry import TABS
from tests.support.pixels import get_rgb


def assert_screen_is_current(driver):
    driver.wait_until_idle()
    grid = driver.window.panel_grid
    area = grid.rect().translated(grid.mapTo(driver.window, grid.rect().topLeft()))
    screen = driver.window.screen().grabWindow(driver.window.winId()).copy(area)
    difference = np.abs(
        get_rgb(screen.toImage()) - get_rgb(driver.window.grab().copy(area).toImage())
    )
    assert difference.max() <= 2


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize("preset", ["ten-points", "sparse"])
def test_partial_repaints_leave_no_stale_pixels(driver, preset, tab):
    driver.select_preset(preset)
    driver.open_tab(tab)
    x, y = driver.scene.data.inputs[4, 0], driver.scene.data.y[4]
    driver.press_mouse((x, y))
    for step in (0.01, 0.02, 0.3):  # the last passes other points, which reorders the folds
        driver.move_mouse((x + step, y - 2 * step))
        assert_screen_is_current(driver)
    driver.release_mouse()
    for degree in (3, 4):
        driver.type_value("degree", degree)
        assert_screen_is_current(driver)
