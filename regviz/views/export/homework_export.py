"""Render an assignment in any of its formats, without a window."""

from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Literal

from PIL import Image
from PySide6.QtCore import QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from regviz.i18n import UserError, create_message
from regviz.io.homework.moodle import encode_question_bank
from regviz.io.homework.records import encode_answer_key, encode_json
from regviz.io.tables.writer import CsvDialect
from regviz.teaching.exercises.definition import Picture, Variant
from regviz.teaching.exercises.homework import Homework
from regviz.views.drawing.style import Style, get_style
from regviz.views.export.exercise_sheets import create_sheet_drawings, paint_question_picture
from regviz.views.export.formats import render_image, render_pdf
from regviz.views.export.page_layout import Drawing
from regviz.views.saving import is_same_file
from regviz.views.theme import THEMES

type HomeworkFormat = Literal["json", "pdf", "moodle", "csv"]

_PICTURE_SIZE = QSize(480, 320)


def render_homework(
    homework: Homework, file_format: HomeworkFormat, include_answers: bool, dialect: CsvDialect
) -> bytes:
    """Return the file's content. `pdf` and `moodle` need a `QApplication`, and its thread."""
    if file_format == "json":
        return encode_json(homework, include_answers)
    if file_format == "csv":
        return encode_answer_key(homework, dialect)
    style = get_style(THEMES["light"], homework.language, 1.0)
    if file_format == "moodle":
        return encode_question_bank(homework, partial(_render_picture, style=style))
    return render_pdf(create_sheet_drawings(homework, include_answers, style), homework.assignment)


def check_not_class_list(output_path: Path, class_list_path: Path | None) -> None:
    if class_list_path and is_same_file(output_path, class_list_path):
        raise UserError(
            create_message(
                "“{name}” is the class list itself. Choose another name.", name=output_path.name
            )
        )


def _render_picture(variant: Variant, picture: Picture, style: Style) -> bytes:
    def draw(painter: QPainter, rect: QRect) -> None:
        paint_question_picture(painter, QRectF(rect), variant, picture, style)

    image = render_image(Drawing("", _PICTURE_SIZE, _PICTURE_SIZE, style, draw))
    # A palette makes the bank, which can hold thousands of pictures, much smaller.
    rgb_image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = Image.frombytes("RGBX", (image.width(), image.height()), bytes(rgb_image.constBits()))
    pixels.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(
        buffer := BytesIO(), "PNG"
    )
    return buffer.getvalue()
