"""Write a PowerPoint file. Positions and font sizes are in points, on a 960 × 540 slide."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.lang import MSO_LANGUAGE_ID
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.presentation import Presentation
from pptx.util import Pt

from regviz.i18n import Language
from regviz.io.export_markers import CREATOR

type Box = tuple[float, float, float, float]  # left, top, width, height

SLIDE_WIDTH, SLIDE_HEIGHT = 960, 540
COLUMN_GAP = 16
_TEXT_LAYOUT_INDEX, _PICTURE_LAYOUT_INDEX = 1, 8  # in python-pptx's default template
_FONT_NAME = "Arial"  # has Vietnamese and Greek on every system; not wider than Inter
_LANGUAGE_IDS = {"en": MSO_LANGUAGE_ID.ENGLISH_UK, "vi": MSO_LANGUAGE_ID.VIETNAMESE}
_MAX_PROPERTY_LENGTH = 255
_INVALID_XML_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class TextBox:
    box: Box
    font_size: float
    column_count: int
    paragraphs: tuple[tuple[str, str], ...] = ()  # plain text, and its color as #rrggbb


@dataclass(frozen=True)
class Picture:
    box: Box
    png: bytes
    alt_text: str


@dataclass(frozen=True)
class DeckSlide:
    title: TextBox
    body: TextBox
    picture: Picture | None
    notes: str


def encode_pptx(slides: Iterable[DeckSlide], title: str, language: Language) -> bytes:
    presentation = _create_presentation(title)
    for slide in slides:
        _add_slide(presentation, slide, language)
    buffer = BytesIO()
    presentation.save(buffer)
    with ZipFile(buffer, "a") as archive:
        archive.comment = CREATOR.encode()
    return buffer.getvalue()


def _create_presentation(title: str) -> Presentation:
    """Return the default template, widened from 4:3 to 16:9 and without its metadata."""
    presentation = pptx.Presentation()
    width_ratio = Pt(SLIDE_WIDTH) / (presentation.slide_width or 1)
    presentation.slide_width, presentation.slide_height = Pt(SLIDE_WIDTH), Pt(SLIDE_HEIGHT)
    presentation.element.sldSz.attrib.pop("type")
    master = presentation.slide_master
    # Read every position first: a layout's placeholder may inherit the master's.
    positions = [
        (shape, shape.left, shape.top, shape.width, shape.height)
        for template in (master, *presentation.slide_layouts)
        for shape in template.placeholders
    ]
    for shape, left, top, width, height in positions:
        shape.left, shape.top = round(left * width_ratio), top
        shape.width, shape.height = round(width * width_ratio), height
    for font in master.element.xpath(".//a:latin"):
        font.set("typeface", _FONT_NAME)
    properties = presentation.core_properties
    properties.title = _replace_invalid_characters(title)[:_MAX_PROPERTY_LENGTH]
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    return presentation


def _add_slide(presentation: Presentation, content: DeckSlide, language: Language) -> None:
    layout_index = _PICTURE_LAYOUT_INDEX if content.picture else _TEXT_LAYOUT_INDEX
    slide = presentation.slides.add_slide(presentation.slide_layouts[layout_index])
    title, *other_placeholders = slide.placeholders
    _fill_text_placeholder(title, content.title, language, is_bold=True)
    _fill_text_placeholder(other_placeholders[-1], content.body, language, is_bold=False)
    if content.picture:
        picture = other_placeholders[0].insert_picture(BytesIO(content.picture.png))
        picture.crop_left = picture.crop_right = picture.crop_top = picture.crop_bottom = 0
        _set_box(picture, content.picture.box)
        alt_text = _replace_invalid_characters(content.picture.alt_text)
        picture.element.nvPicPr.cNvPr.set("descr", alt_text)
        slide.shapes.element.append(picture.element)  # screen readers read the text first
    if content.notes:
        slide.notes_slide.notes_text_frame.text = _replace_invalid_characters(content.notes)


def _fill_text_placeholder(shape: Any, content: TextBox, language: Language, is_bold: bool) -> None:
    if not content.paragraphs:
        shape.element.getparent().remove(shape.element)
        return
    _set_box(shape, content.box)
    frame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.vertical_anchor, frame.auto_size = MSO_ANCHOR.TOP, MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE
    for index, (text, color) in enumerate(content.paragraphs):
        paragraph = frame.add_paragraph() if index else frame.paragraphs[0]
        paragraph.alignment, paragraph.space_before = PP_ALIGN.LEFT, Pt(content.font_size / 6)
        run = paragraph.add_run()
        run.text = _replace_invalid_characters(text)
        run.font.size, run.font.bold = Pt(content.font_size), is_bold
        run.font.color.rgb = RGBColor.from_string(color.removeprefix("#"))  # type: ignore[no-untyped-call]
        run.font.language_id = _LANGUAGE_IDS[language]
    # python-pptx has no interface for columns, or for the bullets that a placeholder inherits.
    shape.element.txBody.bodyPr.attrib.update(
        {"numCol": str(content.column_count), "spcCol": str(int(Pt(COLUMN_GAP)))}
    )
    for properties in shape.element.xpath(".//a:pPr"):
        properties.attrib.update({"marL": "0", "indent": "0"})
        properties.append(properties.makeelement(properties.tag.replace("pPr", "buNone")))


def _set_box(shape: Any, box: Box) -> None:
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)


def _replace_invalid_characters(text: str) -> str:
    return _INVALID_XML_CHARACTERS.sub(" ", text)
