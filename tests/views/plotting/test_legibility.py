"""Colors stay distinct under color blindness, and small bars stay visible."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor

from regviz.figures.marks import Line, Rectangles
from regviz.views.theme import THEMES

# Machado, Oliveira and Fernandes (2009), at severity 1, on linear RGB.
VISION_MATRICES = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
RGB_TO_RELATIVE_XYZ = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]


def compute_xyz(color, vision="normal"):
    rgb = np.array(QColor(color).getRgbF()[:3])
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return RGB_TO_RELATIVE_XYZ @ (VISION_MATRICES[vision] @ linear).clip(0, 1)


def compute_lab(color, vision):
    x, y, z = np.cbrt(compute_xyz(color, vision))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISION_MATRICES)
@pytest.mark.parametrize("theme", THEMES.values(), ids=list(THEMES))
def test_series_colors_differ_by_at_least_12_in_cielab(theme, vision):
    for first, second in combinations(theme.series, 2):
        distance = np.linalg.norm(compute_lab(first, vision) - compute_lab(second, vision))
        assert distance >= 12, (first, second)


@pytest.mark.parametrize("theme", THEMES.values(), ids=list(THEMES))
def test_series_colors_have_a_contrast_ratio_of_at_least_3(theme):
    for color in theme.series:
        dark, light = sorted(compute_xyz(each)[1] + 0.05 for each in (color, theme.roles["paper"]))
        assert light / dark >= 3, color


def test_full_fit_on_the_cv_tab_has_a_neutral_color(driver):
    driver.select_preset("ten-points")
    driver.open_tab("cv")
    colors = {label.text: label.color for label in driver.get_placed_labels()}
    assert (colors["all the data"], colors["this fold's fit"]) == ("ink", "series-0")
    assert len(driver.get_marks("data", Line, "ink")) == 1


def test_components_of_ten_points_are_visible_and_read_as_the_svd_gives_them(driver):
    driver.select_preset("ten-points")
    driver.open_tab("svd")
    body = driver.get_panel("components").body
    (bars,) = driver.get_marks("components", Rectangles, "ols")
    assert np.count_nonzero(np.abs(bars.y1 * body.transform.y_scale) > 3) >= 7  # two are nearly 0
    assert {"least squares", "ridge"} <= set(driver.get_labels("components"))
    powers = (2 * driver.scene.data.inputs - 1) ** np.arange(1, 10)
    u, d, _ = np.linalg.svd((powers - powers.mean(axis=0)) / powers.std(axis=0))
    driver.hover((8 - 0.19, bars.y1[8] / 2), "components")
    value = float(body.readout.lines[1].split(" = ")[1].replace("−", "-"))
    assert abs(value) == pytest.approx(abs(u[:, 8] @ driver.scene.data.y / d[8]), rel=1e-3)
