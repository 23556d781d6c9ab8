"""Render a `Drawing` as PNG, SVG or PDF."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPoint, QRect, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from regviz.i18n import UserError, create_message
from regviz.io.export_markers import CREATOR, PNG_CREATOR_KEY
from regviz.model.progress import report_progress
from regviz.views.export.page_layout import Drawing
from regviz.views.export.svg_glyphs import embed_glyphs
from regviz.views.tasks.gui_thread import call_on_gui_thread

ExportFormat = Literal["png", "svg", "pdf"]

_PIXELS_PER_INCH = 96


def render_file(drawing: Drawing, file_format: ExportFormat) -> bytes:
    if file_format == "png":
        return encode_png(render_image(drawing))
    return _render_svg(drawing) if file_format == "svg" else render_pdf([drawing], drawing.title)


def render_image(drawing: Drawing) -> QImage:
    # An alpha channel disables subpixel antialiasing, which is specific to one display.
    image = QImage(drawing.size, QImage.Format.Format_ARGB32_Premultiplied)
    if image.isNull():
        raise UserError(create_message("There is not enough memory for a picture of that size."))
    image.fill(drawing.style.get_color("paper"))
    with QPainter(image) as painter:
        drawing.paint(painter)
    return image


def encode_png(image: QImage) -> bytes:
    buffer = _open_buffer()
    writer = QImageWriter(buffer, b"png")
    writer.setText(PNG_CREATOR_KEY, CREATOR)
    if not writer.write(image):
        raise UserError(
            create_message("The picture could not be made: {reason}", reason=writer.errorString())
        )
    return _read_buffer(buffer)


def render_pdf(drawings: Sequence[Drawing], title: str) -> bytes:
    """Return a PDF with one page per drawing. Every page has the size of `drawings[0]`.

    This may run on any thread.
    """
    buffer = _open_buffer()
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(CREATOR)
    writer.setResolution(_PIXELS_PER_INCH)
    size_in_points = QSizeF(drawings[0].size) * 72 / _PIXELS_PER_INCH
    writer.setPageSize(
        QPageSize(size_in_points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for index, drawing in enumerate(drawings):
            report_progress(index / len(drawings))
            if index:
                writer.newPage()
            call_on_gui_thread(partial(drawing.paint, painter))
    return _read_buffer(buffer)


def _render_svg(drawing: Drawing) -> bytes:
    buffer = _open_buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # SVG Tiny has no clipping
    generator.setOutputDevice(buffer)
    generator.setResolution(_PIXELS_PER_INCH)
    generator.setSize(drawing.size)
    generator.setViewBox(QRect(QPoint(), drawing.size))
    generator.setTitle(drawing.title)
    generator.setDescription(CREATOR)
    with QPainter(generator) as painter:
        drawing.paint(painter)
    return embed_glyphs(_read_buffer(buffer))


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _read_buffer(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())
