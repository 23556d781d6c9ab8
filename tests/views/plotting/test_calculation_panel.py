"""The calculation panel in the window, on the projector and in exported files."""

from xml.etree.ElementTree import fromstring

import pytest
from PySide6.QtCore import QEvent, QRectF, QSize

from regviz.figures.highlights import DirectionHighlight, RowHighlight
from regviz.state import edits
from regviz.tabs.registry import TABS
from regviz.views.drawing.calculation.layout import CalculationLayout
from regviz.views.drawing.math_fonts import measure_advance
from regviz.views.drawing.style import get_style
from regviz.views.export.formats import render_file
from regviz.views.export.page_layout import create_panel_drawing
from regviz.views.theme import THEMES
from tests.support.lecture_helpers import press_keys, wait_until_worker_idle
from tests.support.panel_content import create_tab_scene, get_panel_content
from tests.support.pixels import get_rgb
from tests.support.window_driver import send_mouse_event


def open_calculation(driver, tab):
    driver.open_tab(tab)
    driver.toggle_panel("calculation")
    return driver.get_panel("calculation")


def get_painted_texts(view):
    return [text for _, text, *_ in view.body.calculation_layout.text_runs]


def hover_over_term(driver, view, target):
    rect = next(rect for rect, each in view.body.calculation_layout.links if each == target)
    send_mouse_event(view.viewport(), QEvent.Type.MouseMove, rect.center())
    driver.wait_until_idle()


def grab_pixels(driver, panel_id):
    return get_rgb(driver.get_panel(panel_id).grab().toImage()).copy()


def test_numbers_follow_drag_and_font_size_never_grows(driver):
    view = open_calculation(driver, "overfitting")
    assert "0.0045" in get_painted_texts(view)
    driver.press_mouse((80, 2.4))
    sizes = []
    for y in (2.713, 3.0, 2.9):
        driver.move_mouse((80, y))
        driver.wait_until_idle()
        slope = (driver.scene.data.inputs[:, 0] - 70) / 10 @ driver.scene.data.y / 20
        assert f"{slope:.4g}" in get_painted_texts(view)
        sizes.append(view.body.calculation_layout.arrangement.font_size)
    driver.release_mouse()
    assert sizes == sorted(sizes, reverse=True)


def test_hovering_over_term_highlights_its_point_until_pointer_leaves(driver):
    view = open_calculation(driver, "overfitting")
    before = grab_pixels(driver, "data")
    hover_over_term(driver, view, RowHighlight((2,)))
    rows, columns = (grab_pixels(driver, "data") != before).any(axis=2).nonzero()
    point = driver.map_to_pixel((80, 2.4))
    assert (columns.mean(), rows.mean()) == pytest.approx((point.x(), point.y()), abs=3)
    view.leaveEvent(QEvent(QEvent.Type.Leave))
    assert (grab_pixels(driver, "data") == before).all()


@pytest.mark.parametrize(
    ("tab", "panel_id", "targets"),
    [
        ("overfitting", "coefficients", (0, 2)),
        ("svd", "components", (DirectionHighlight(0), DirectionHighlight(2))),
    ],
)
def test_hovering_over_term_highlights_its_bar(driver, tab, panel_id, targets):
    driver.type_value("degree", 3)
    view = open_calculation(driver, tab)
    images = [grab_pixels(driver, panel_id)]
    for target in targets:
        hover_over_term(driver, view, target)
        images.append(grab_pixels(driver, panel_id))
    assert len({image.tobytes() for image in images}) == 3


def test_revealing_lines_moves_nothing_and_hides_the_rest_from_screen_readers(driver):
    view = open_calculation(driver, "ridge")
    all_runs = view.body.calculation_layout.text_runs
    driver.select_option("calculation-lines", "2")
    runs = view.body.calculation_layout.text_runs
    assert runs == all_runs[: len(runs)] and runs[-1][1] == "4.8"
    assert "0.12" not in view.accessibleDescription()
    driver.select_option("calculation-lines", "All lines")
    assert "4.8/(20 + 20) = 0.12" in view.accessibleDescription()


@pytest.mark.parametrize("tab", TABS)
def test_presented_calculation_is_legible_at_1024_by_768(driver, tab):
    driver.open_tab(tab)
    driver.window.document.edit(lambda scene: edits.show_panels(scene, ("data", "calculation")))
    press_keys("F5")
    window = driver.window.presentation_controller.session.presentation_window
    window.showNormal()
    window.resize(1024, 768)
    wait_until_worker_idle()
    layout = window.panel_grid.views["calculation"].body.calculation_layout
    assert window.size() == QSize(1024, 768)
    assert layout.arrangement.font_size >= window.panel_grid.current_style.fonts["body"].pixelSize()
    press_keys("Esc")


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize("preset", ["apartments", "ten-points", "diabetes"])
def test_text_stays_inside_panel(qapp, preset, tab):
    content = get_panel_content(create_tab_scene(preset, tab), "calculation")
    for size in ((220, 160), (300, 700), (1500, 300)):
        rect = QRectF(10, 10, *size)
        layout = CalculationLayout(content, rect, get_style(THEMES["light"], "vi", 1.0))
        assert len(layout.text_runs) > 30
        for position, text, face, pixel_size, _ in layout.text_runs:
            assert rect.contains(position)
            assert position.x() + 0.9 * pixel_size * measure_advance(text, face) <= rect.right()


def render_ridge_calculation(file_format):
    scene = create_tab_scene("apartments", "ridge")
    panel, style = TABS["ridge"].panels["calculation"], get_style(THEMES["light"], "vi", 1.0)
    drawing = create_panel_drawing(
        scene, panel, panel.compute_content(scene), QSize(900, 600), style
    )
    return render_file(drawing, file_format)


def test_svg_holds_text_and_outlines_of_math_font(qapp):
    root = fromstring(render_ridge_calculation("svg"))
    assert {"4,8", "0,12"} <= {element.text for element in root.findall(".//{*}text")}
    assert not root.findall(".//{*}image")


def test_pdf_embeds_math_font(qapp):
    pdf = render_ridge_calculation("pdf")
    assert b"STIXTwoMath" in pdf and b"/Subtype /Image" not in pdf
