"""A popup with a thumbnail of each scene's first position, without answers or notes."""

from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QHideEvent, QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QScroller,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from regviz.i18n import create_message
from regviz.teaching.positions import compute_position
from regviz.views.export.formats import render_image
from regviz.views.export.page_layout import SLIDE_SIZE
from regviz.views.export.pages import compute_page, create_page_drawing
from regviz.views.language import get_language, tr
from regviz.views.lecture.navigator import SceneNavigator
from regviz.views.lecture.scene_list import get_slide_title
from regviz.views.tasks.worker import Job, get_worker

_COLUMN_COUNT = 5
_CELL_PADDING, _RESERVED_WIDTH = 8, 60  # the latter for the margins and the scroll bar


class SceneOverview(QWidget):
    def __init__(self, parent: QWidget, font: QFont, navigator: SceneNavigator) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("scene-overview")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setStyleSheet(f"QWidget {{ font-size: {font.pixelSize()}px; }}")
        self._navigator, self._slides = navigator, navigator.document.lecture.slides
        self._job: Job | None = None
        self.scene_list = self._create_scene_list(parent.width(), font)
        close_button = QPushButton(tr(create_message("Back to the scene")))
        close_button.setObjectName("close-overview")
        close_button.clicked.connect(self.close)
        column = QVBoxLayout(self)
        column.addWidget(self.scene_list)
        column.addWidget(close_button, 0, Qt.AlignmentFlag.AlignRight)
        self.setGeometry(QRect(parent.mapToGlobal(parent.rect().topLeft()), parent.size()))
        self.show()
        self.scene_list.setCurrentRow(navigator.document.lecture.current_index or 0)
        self.scene_list.setFocus()
        self._request_thumbnail(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._go_to_current_row()
        else:
            super().keyPressEvent(event)  # Esc closes a popup

    def hideEvent(self, _event: QHideEvent) -> None:
        if self._job:
            self._job.cancelled = True

    def _create_scene_list(self, width: int, font: QFont) -> QListWidget:
        cell_width = (width - _RESERVED_WIDTH) // _COLUMN_COUNT
        icon_size = SLIDE_SIZE * ((cell_width - 2 * _CELL_PADDING) / SLIDE_SIZE.width())
        cell_size = QSize(cell_width, icon_size.height() + 3 * font.pixelSize())
        scene_list = QListWidget()
        scene_list.setIconSize(icon_size)
        scene_list.setWordWrap(True)
        scene_list.setAccessibleName(tr(create_message("Overview of the scenes")))
        scene_list.setViewMode(QListWidget.ViewMode.IconMode)
        scene_list.setMovement(QListWidget.Movement.Static)
        scene_list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        QScroller.grabGesture(scene_list.viewport())
        placeholder = QPixmap(icon_size)
        placeholder.fill(self.palette().alternateBase().color())
        # Typing a number selects its item, because the list searches the start of the texts.
        for number, slide in enumerate(self._slides, 1):
            item = QListWidgetItem(placeholder, f"{number}. {get_slide_title(slide)}", scene_list)
            item.setSizeHint(cell_size)
        scene_list.itemClicked.connect(self._go_to_current_row)
        return scene_list

    def _go_to_current_row(self) -> None:
        self.close()
        self._navigator.go_to(self.scene_list.currentRow())
        self._navigator.set_blank(False)

    def _request_thumbnail(self, index: int) -> None:
        if index < len(self._slides):
            slide, language = self._slides[index], get_language()
            self._job = Job(
                lambda: compute_page(compute_position(slide, index, 0, False, language), language),
                partial(self._show_thumbnail, index),
            )
            get_worker().start(self._job)

    def _show_thumbnail(self, index: int, job: Job) -> None:
        if job.cancelled or not isValid(self):
            return
        if job.result:  # a scene that cannot be computed keeps its placeholder
            size = self.scene_list.iconSize() * self.devicePixelRatioF()
            pixmap = QPixmap.fromImage(render_image(create_page_drawing(job.result, size)))
            self.scene_list.item(index).setIcon(QIcon(pixmap))
        self._request_thumbnail(index + 1)
