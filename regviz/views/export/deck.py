"""Export a lecture as PowerPoint slides, one for each press of the forward key."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter

from regviz.i18n import Language
from regviz.io.powerpoint import (
    COLUMN_GAP,
    SLIDE_HEIGHT,
    SLIDE_WIDTH,
    Box,
    DeckSlide,
    Picture,
    TextBox,
    encode_pptx,
)
from regviz.state.lecture import Lecture, SceneText
from regviz.teaching.formulas import convert_to_plain_text
from regviz.teaching.placeholders import fill_placeholders
from regviz.teaching.positions import Position, list_positions
from regviz.views.drawing.style import FontRole, Style
from regviz.views.export.formats import encode_png, render_image
from regviz.views.export.page_layout import Drawing
from regviz.views.export.pages import compute_page, get_page_style
from regviz.views.plotting.panel_frame import get_content_text
from regviz.views.plotting.tab_layout import TabSnapshot
from regviz.views.tasks.gui_thread import call_on_gui_thread
from regviz.views.tasks.progress_steps import map_with_progress

# Lengths are in points.
_MARGIN, _TEXT_ONLY_MARGIN, _GAP = 20, 64, 6
_TITLE_FONT_SIZE, _BODY_FONT_SIZE, _TEXT_ONLY_FONT_FACTOR = 24, 16, 1.5
_MAX_TITLE_HEIGHT, _MAX_BODY_HEIGHT = 66, 120
_MAX_COLUMN_COUNT, _MIN_ONE_COLUMN_FRACTION = 3, 0.8  # the latter of the largest font size
_LINE_SPACING = 1.2 + 1 / 6  # with the space before a paragraph
_PIXELS_PER_POINT = 3  # a slide is then 2880 pixels wide
_LAYOUT_PIXELS_PER_POINT = 1.2


def render_deck(
    lecture: Lecture, language: Language, title: str, *, include_answers: bool, include_notes: bool
) -> bytes:
    """Return a PPTX file. This may run on any thread."""
    positions = list_positions(lecture, language, include_answers=include_answers)

    def create_slide(position: Position) -> DeckSlide:
        texts = [other.text for other in positions if other.slide_index == position.slide_index]
        slide = call_on_gui_thread(partial(_create_text_slide, position, texts, language))
        if include_notes and lecture.slides:
            source = lecture.slides[position.slide_index]
            notes = fill_placeholders(source.get_text(language).notes, position.scene, language)
            slide = replace(slide, notes=convert_to_plain_text(notes))
        if snapshot := compute_page(position, language).snapshot:
            _, body_top, _, body_height = slide.body.box
            slide = replace(
                slide, picture=_render_picture(snapshot, body_top + body_height, language)
            )
        return slide

    return encode_pptx(map_with_progress(create_slide, positions), title, language)


def _create_text_slide(
    position: Position, step_texts: list[SceneText], language: Language
) -> DeckSlide:
    """Size the text boxes for the longest of `step_texts`, so that the picture does not move."""
    style, is_text_only = get_page_style(language), position.is_text_only
    margin = _TEXT_ONLY_MARGIN if is_text_only else _MARGIN
    factor = _TEXT_ONLY_FONT_FACTOR if is_text_only else 1
    left, width = margin, SLIDE_WIDTH - 2 * margin
    titles = [SceneText(title=text.title) for text in step_texts]
    title_area = left, margin, width, factor * _MAX_TITLE_HEIGHT
    title = _fit_text_box(titles, "heading", factor * _TITLE_FONT_SIZE, title_area, style)
    top = margin + title.box[3] + (3 * _GAP if is_text_only else 0)
    body_area = (
        left,
        top,
        width,
        SLIDE_HEIGHT - top - 2 * _MARGIN if is_text_only else _MAX_BODY_HEIGHT,
    )
    bodies = [replace(text, title="") for text in step_texts]
    body = _fit_text_box(bodies, "body", factor * _BODY_FONT_SIZE, body_area, style)
    return DeckSlide(
        replace(title, paragraphs=_list_paragraphs(SceneText(title=position.text.title), style)),
        replace(body, paragraphs=_list_paragraphs(replace(position.text, title=""), style)),
        picture=None,
        notes="",
    )


def _fit_text_box(
    texts: list[SceneText], role: FontRole, max_font_size: float, area: Box, style: Style
) -> TextBox:
    """Return an empty box within `area`, with the largest font at which each of `texts` fits."""
    left, top, width, max_height = area
    paragraph_lists = [_list_paragraphs(text, style) for text in texts]
    for font_size in range(round(max_font_size), 0, -1):
        allows_columns = role == "body" and font_size < _MIN_ONE_COLUMN_FRACTION * max_font_size
        for column_count in range(1, 1 + (_MAX_COLUMN_COUNT if allows_columns else 1)):
            column_width = (width + COLUMN_GAP) / column_count - COLUMN_GAP
            wrap_width = column_width * style.fonts[role].pixelSize() / font_size
            line_count = max(
                sum(len(style.wrap_text(text, role, wrap_width)) or 1 for text, _ in paragraphs)
                for paragraphs in paragraph_lists
            )
            height = math.ceil(line_count / column_count) * font_size * _LINE_SPACING
            if height <= max_height:
                return TextBox((left, top, width, height), font_size, column_count)
    return TextBox(area, 1, _MAX_COLUMN_COUNT)


def _list_paragraphs(text: SceneText, style: Style) -> tuple[tuple[str, str], ...]:
    fields = (
        (text.title, "ink"),
        (text.text, "ink"),
        (text.question, "accent"),
        (text.answer, "ink"),
    )
    return tuple(
        (line, style.theme.roles[role])
        for field, role in fields
        for line in convert_to_plain_text(field).strip().splitlines()
    )


def _render_picture(snapshot: TabSnapshot, text_bottom: float, language: Language) -> Picture:
    top = round(text_bottom + _GAP)
    size = QSize(SLIDE_WIDTH - 2 * _MARGIN, SLIDE_HEIGHT - top - _MARGIN)
    style = call_on_gui_thread(partial(get_page_style, language))

    def draw(painter: QPainter, rect: QRect) -> None:
        snapshot.paint(painter, rect, style)

    drawing = Drawing("", size * _PIXELS_PER_POINT, size * _LAYOUT_PIXELS_PER_POINT, style, draw)
    png = encode_png(call_on_gui_thread(partial(render_image, drawing)))
    box = _MARGIN, top, size.width(), size.height()
    return Picture(box, png, _describe_snapshot(snapshot, style))


def _describe_snapshot(snapshot: TabSnapshot, style: Style) -> str:
    """Return a line for each panel and one for the summary, with only text that is visible."""
    rows = [
        (panel.title, *(get_content_text(content, name) for name in ("subtitle", "message")))
        for panel, content in snapshot.panels
    ]
    rows.append((*snapshot.summary.metrics, snapshot.summary.sentence))
    return "\n".join("; ".join(filter(None, map(style.tr, row))) for row in rows)
