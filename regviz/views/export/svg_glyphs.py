"""Embed glyph outlines in an SVG, so that it renders identically without the font.

librsvg and office suites ignore @font-face, and a wider substitute font overruns the layout.
Each line of text stays in the file, transparent, to be searched, copied and read aloud.
"""

import re
from xml.etree.ElementTree import Element, SubElement, fromstring, register_namespace, tostring

from PySide6.QtGui import QPainterPath, QRawFont, QTextLayout

from regviz.views.drawing.math_fonts import MATH_FONT_FAMILY, get_font
from regviz.views.drawing.style import create_font

_SVG_NAMESPACE, _XLINK_NAMESPACE = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
# Qt escapes markup, but passes on characters that XML forbids.
_INVALID_XML_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PATH_COMMANDS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}


def embed_glyphs(svg: bytes) -> bytes:
    """Return the QSvgGenerator output `svg` with glyph outlines for each <text> element."""
    root = fromstring(_INVALID_XML_CHARACTERS.sub("\ufffd", svg.decode()))
    glyphs = _GlyphDefinitions()
    for group in list(root.iter()):
        children = []
        for child in group:
            if child.tag == f"{{{_SVG_NAMESPACE}}}text":
                children.append(glyphs.create_glyph_group(child))
                child.set("fill-opacity", "0")
                child.set("font-family", "Inter, Arial, sans-serif")
            children.append(child)
        group[:] = children
    root.insert(2, glyphs.definitions)  # after the title and the description
    register_namespace("", _SVG_NAMESPACE)
    register_namespace("xlink", _XLINK_NAMESPACE)
    return bytes(tostring(root, "utf-8", xml_declaration=True))


class _GlyphDefinitions:
    def __init__(self) -> None:
        self.definitions = Element(f"{{{_SVG_NAMESPACE}}}defs")
        self._ids: dict[tuple[object, ...], str] = {}

    def create_glyph_group(self, text: Element) -> Element:
        attributes = text.attrib
        pixel_size = round(float(attributes["font-size"]))
        font = (
            get_font("math", pixel_size)
            if attributes["font-family"] == MATH_FONT_FAMILY
            else create_font(pixel_size, int(attributes["font-weight"]) > 400)
        )
        layout = QTextLayout(text.text or "", font)
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()
        left, top = float(attributes["x"]), float(attributes["y"]) - line.ascent()
        # Without these attributes the group would inherit the brush of the previous shape.
        paint_attributes = {name: attributes[name] for name in ("fill", "fill-opacity", "stroke")}
        group = Element(f"{{{_SVG_NAMESPACE}}}g", paint_attributes | {"fill-rule": "nonzero"})
        for run in layout.glyphRuns():
            raw_font = run.rawFont()
            for glyph, position in zip(run.glyphIndexes(), run.positions(), strict=True):
                reference = {
                    f"{{{_XLINK_NAMESPACE}}}href": f"#{self._get_glyph_id(raw_font, glyph)}"
                }
                x, y = f"{left + position.x():.2f}", f"{top + position.y():.2f}"
                SubElement(group, f"{{{_SVG_NAMESPACE}}}use", reference, x=x, y=y)
        return group

    def _get_glyph_id(self, raw_font: QRawFont, glyph: int) -> str:
        key = (
            raw_font.familyName(),
            raw_font.styleName(),
            raw_font.weight(),
            raw_font.pixelSize(),
            glyph,
        )
        if key not in self._ids:
            name = self._ids[key] = f"glyph{len(self._ids)}"
            path_data = _format_path_data(raw_font.pathForGlyph(glyph))
            SubElement(self.definitions, f"{{{_SVG_NAMESPACE}}}path", id=name, d=path_data)
        return self._ids[key]


def _format_path_data(path: QPainterPath) -> str:
    elements = map(path.elementAt, range(path.elementCount()))
    return "".join(
        f"{_PATH_COMMANDS[element.type]}{element.x:.2f},{element.y:.2f}" for element in elements
    )
