"""Lay out an assignment as A4 sheets. Each student's sheet starts on a new page."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF
from PySide6.QtGui import QPainter

from regviz.figures.marks import Color
from regviz.i18n import Text, create_message, join_messages
from regviz.model.progress import report_progress
from regviz.teaching.exercises.definition import AnswerState, Picture, Variant
from regviz.teaching.exercises.homework import Homework, Student, Task
from regviz.teaching.exercises.text import (
    describe_answer,
    describe_question,
    format_options,
    format_solution,
    format_table_rows,
    protect_formulas,
)
from regviz.views.drawing.style import FontRole, Style
from regviz.views.export.page_layout import A4_SIZE, Drawing
from regviz.views.plotting.panel_export import paint_panel

_PAGE_SIZE = A4_SIZE.transposed()
_MARGIN, _GAP, _CELL_WIDTH = 60, 8, 58
_WIDTH = _PAGE_SIZE.width() - 2 * _MARGIN
_PICTURE_SIZE = QSizeF(350, 230)
_GENERATION_FRACTION = 0.3  # of the progress; painting is the rest

_ANSWER_LINE = create_message("Answer: ____________________")
_GOAL_NOTE = create_message(
    "Do this one in regviz: choose Exercises, and type the assignment and your "
    "code from the top of this sheet. The value that you set: __________"
)


class _Block:
    """A column of text, tables and pictures that is never split across pages."""

    def __init__(self, style: Style) -> None:
        self._style, self.height = style, 0.0
        self._painters: list[Callable[[QPainter], None]] = []

    def add_text(
        self, text: Text, role: FontRole = "body", color: Color = "ink", width: float = _WIDTH
    ) -> None:
        style, top = self._style, self.height
        lines = style.wrap_text(style.tr(text), role, width)
        self._painters.append(
            lambda painter: style.draw_text_lines(painter, 0, top, lines, role, color)
        )
        self.height += len(lines) * style.line_heights[role] + _GAP / 2

    def add_table(self, rows: list[list[str]]) -> None:
        style, top, row_height = self._style, self.height, self._style.line_heights["body"] + 2

        def paint_table(painter: QPainter) -> None:
            for row_index, row in enumerate(rows):
                for column_index, text in enumerate(row):
                    rect = QRectF(
                        column_index * _CELL_WIDTH,
                        top + row_index * row_height,
                        _CELL_WIDTH,
                        row_height,
                    )
                    painter.setPen(style.get_color("faint"))
                    painter.drawRect(rect)
                    x = rect.center().x() - style.measure_width(text, "body") / 2
                    style.draw_text(painter, x, rect.top() + 1, text, "body", "ink")

        self._painters.append(paint_table)
        self.height += len(rows) * row_height + _GAP

    def add_picture(self, variant: Variant, picture: Picture, top: float) -> None:
        """Add `picture` at the right margin, beside the content from `top` on."""
        rect = QRectF(QPointF(_WIDTH - _PICTURE_SIZE.width(), top), _PICTURE_SIZE)
        self._painters.append(
            lambda painter: paint_question_picture(painter, rect, variant, picture, self._style)
        )
        self.height = max(self.height, rect.bottom() + _GAP)

    def paint(self, painter: QPainter) -> None:
        for paint_part in self._painters:
            paint_part(painter)


def paint_question_picture(
    painter: QPainter, rect: QRectF, variant: Variant, picture: Picture, style: Style
) -> None:
    figure = picture.build(variant.scene, AnswerState())
    paint_panel(painter, rect, picture.title, figure, style, None, False)


def create_sheet_drawings(homework: Homework, include_answers: bool, style: Style) -> list[Drawing]:
    pages: list[list[_Block]] = []
    for student, tasks in groupby(
        homework.generate_tasks(_GENERATION_FRACTION), lambda task: task.student
    ):
        header = _create_header(homework.assignment, student, style)
        pages.append([header])
        for number, task in enumerate(tasks, 1):
            block = _create_task_block(number, task, include_answers, style)
            height = sum(each.height + 2 * _GAP for each in pages[-1]) + block.height
            if height > _PAGE_SIZE.height() - 2 * _MARGIN:
                pages.append([header])
            pages[-1].append(block)

    def draw_page(index: int, painter: QPainter, _rect: QRect) -> None:
        report_progress(_GENERATION_FRACTION + (1 - _GENERATION_FRACTION) * index / len(pages))
        painter.translate(_MARGIN, _MARGIN)
        for block in pages[index]:
            block.paint(painter)
            painter.translate(0, block.height + 2 * _GAP)

    return [
        Drawing("", _PAGE_SIZE, _PAGE_SIZE, style, partial(draw_page, index))
        for index in range(len(pages))
    ]


def _create_header(assignment: str, student: Student, style: Style) -> _Block:
    block = _Block(style)
    block.add_text(
        create_message("Assignment: {name}", name=assignment)
        if assignment
        else create_message("Exercises"),
        "heading",
    )
    code = create_message("Student code: {code}", code=student.code) if student.code else ""
    block.add_text(join_messages("   ·   ", list(filter(None, (student.name, code)))))
    return block


def _create_task_block(number: int, task: Task, include_answers: bool, style: Style) -> _Block:
    _, exercise, variant = task
    block = _Block(style)
    block.add_text(f"{number}. {style.tr(exercise.title)}", "title", "accent")
    block.add_text(protect_formulas(style.tr(describe_question(variant))))
    if variant.table:
        block.add_table(format_table_rows(variant, style.language))
    if variant.options:
        top = block.height
        for option in format_options(variant, style.language):
            block.add_text(option, width=_WIDTH - _PICTURE_SIZE.width() - 2 * _GAP)
        block.add_picture(variant, variant.pictures[0], top)
    if include_answers:
        block.add_text(describe_answer(variant), "title", "truth")
        for line in format_solution(variant, style.language):
            block.add_text(line, "small", "muted")
    elif not variant.options:
        block.add_text(_GOAL_NOTE if variant.goal else _ANSWER_LINE, color="muted")
    return block
