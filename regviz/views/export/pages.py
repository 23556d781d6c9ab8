"""The computation and layout of a lecture's exported pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QMargins, QRect, QSize
from PySide6.QtGui import QPainter

from regviz.i18n import Language
from regviz.state.lecture import Lecture, SceneText
from regviz.state.scene import Scene
from regviz.teaching.answer_visibility import hide_results
from regviz.teaching.formulas import convert_to_plain_text
from regviz.teaching.positions import Position, list_handout_positions
from regviz.views.drawing.style import Style, get_style
from regviz.views.drawing.text_fitting import FittedText, TextFitter, fit_text_slide
from regviz.views.export.page_layout import Drawing, compute_layout_rect
from regviz.views.plotting.tab_layout import PANEL_GAP, TabSnapshot
from regviz.views.tasks.progress_steps import map_with_progress
from regviz.views.theme import THEMES

_PAGE_LAYOUT_SIZE = QSize(1040, 640)  # the minimum, in logical pixels
_PAGE_MARGINS = QMargins(32, 32, 32, 32)
_MAX_TEXT_FRACTION = 0.36  # of the height inside the margins
_MIN_TEXT_SCALE = 0.85
_LAYOUT_GROWTH_FACTOR = 1.2


@dataclass(frozen=True)
class Page:
    """What the audience sees at one position. It has no private notes and no hidden answer."""

    snapshot: TabSnapshot | None  # None for a text-only scene
    text: SceneText
    language: Language
    page_label: str


def get_page_style(language: Language) -> Style:
    return get_style(THEMES["light"], language, 1.0)


def compute_snapshot(scene: Scene, hides_results: bool) -> TabSnapshot:
    snapshot = TabSnapshot.from_scene(scene)
    if not hides_results:
        return snapshot
    return replace(snapshot, summary=hide_results(snapshot.summary), shows_captions=False)


def compute_page(position: Position, language: Language, page_label: str = "") -> Page:
    """Compute the panels of `position`. This may be slow, and may run on any thread."""
    if position.is_text_only:
        return Page(None, position.text, language, page_label)
    snapshot = compute_snapshot(position.scene, position.hides_results)
    return Page(snapshot, position.text, language, page_label)


def compute_pages(
    lecture: Lecture, language: Language, include_answers: bool, *, last_step_only: bool = False
) -> list[Page]:
    """Compute one page per step, or without answers one for each slide's first step."""
    positions = list_handout_positions(lecture, language, include_answers=include_answers)
    last_positions = {position.slide_index: position for position in positions}
    if last_step_only:
        positions = list(last_positions.values())

    def compute_numbered_page(position: Position) -> Page:
        page_label = f"{position.slide_index + 1} / {len(last_positions)}"
        return compute_page(position, language, page_label)

    return list(map_with_progress(compute_numbered_page, positions))


def create_page_drawing(
    page: Page, size: QSize, sibling_texts: Sequence[SceneText] = ()
) -> Drawing:
    """Lay out `page`, scaling it down until all of its text fits.

    The panels also leave space for `sibling_texts`, so that they do not move in an animation.
    """
    style, layout_size = get_page_style(page.language), _PAGE_LAYOUT_SIZE
    while True:
        layout_rect = compute_layout_rect(size, layout_size)
        layouts = [_fit_page_text(page, text, layout_rect) for text in (page.text, *sibling_texts)]
        if not any(layout.is_truncated for layout in layouts):
            break
        layout_size = layout_size * _LAYOUT_GROWTH_FACTOR
    text_height = max(layout.height for layout in layouts)

    def draw(painter: QPainter, rect: QRect) -> None:
        rect -= _PAGE_MARGINS
        left = rect.right() - style.measure_width(page.page_label, "small")
        style.draw_text(painter, left, rect.bottom() + 4, page.page_label, "small", "muted")
        painter.save()
        if page.snapshot:
            painter.translate(rect.topLeft())
        layouts[0].paint(painter)
        painter.restore()
        if page.snapshot:
            page.snapshot.paint(painter, rect.adjusted(0, text_height + PANEL_GAP, 0, 0), style)

    return Drawing(convert_to_plain_text(page.text.title), size, layout_size, style, draw)


def _fit_page_text(page: Page, text: SceneText, layout_rect: QRect) -> FittedText:
    style = get_page_style(page.language)
    if page.snapshot is None:
        return fit_text_slide(text, layout_rect.size(), style, True, _MIN_TEXT_SCALE)
    rect = layout_rect - _PAGE_MARGINS
    max_height = _MAX_TEXT_FRACTION * rect.height()
    return TextFitter(rect.width(), max_height, style, True, min_scale=_MIN_TEXT_SCALE).fit_text(
        text
    )
