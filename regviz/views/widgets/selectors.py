"""The data set selector and the tab selector."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence, QShortcut, QWheelEvent
from PySide6.QtWidgets import QComboBox, QTabBar, QWidget

from regviz.i18n import create_message
from regviz.state.edits import open_tab
from regviz.state.presets import PRESETS, create_preset_scene
from regviz.state.scene import Scene
from regviz.state.tab_ids import TabId
from regviz.tabs.registry import TABS
from regviz.views.document import MAX_REMEMBERED_TABLES, Document
from regviz.views.drawing.style import create_font
from regviz.views.language import connect_retranslation, tr

_POPUP_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Space)


def add_tab_shortcuts(parent: QWidget, document: Document) -> None:
    """Bind Ctrl+digit, and Ctrl+Tab for layouts such as `vn` that have letters on the digits."""
    edits: list[tuple[QKeySequence | QKeySequence.StandardKey, Callable[[Scene], Scene]]] = [
        (QKeySequence.StandardKey.NextChild, partial(_cycle_tab, offset=1)),
        (QKeySequence.StandardKey.PreviousChild, partial(_cycle_tab, offset=-1)),
    ]
    for number, tab in enumerate(TABS, 1):
        edits.append((QKeySequence(f"Ctrl+{number}"), partial(_select_tab, tab=tab)))
    for keys, edit in edits:
        QShortcut(keys, parent).activated.connect(partial(document.edit, edit))


def _select_tab(scene: Scene, tab: TabId) -> Scene:
    return scene if tab == scene.view.tab else open_tab(scene, tab)


def _cycle_tab(scene: Scene, offset: int) -> Scene:
    tabs = list(TABS)
    return open_tab(scene, tabs[(tabs.index(scene.view.tab) + offset) % len(tabs)])


class DatasetSelector(QComboBox):
    """Lists the presets, and then the tables that this window has shown."""

    def __init__(self, document: Document) -> None:
        super().__init__(maxVisibleItems=len(PRESETS) + MAX_REMEMBERED_TABLES)
        self.setObjectName("preset")
        self.setMinimumWidth(224)
        # A long file name must not widen the window.
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(21)
        self._document = document
        for name in PRESETS:
            self.addItem("", name)
        self.activated.connect(self._load_dataset)
        document.changed.connect(self._update_from_scene)
        connect_retranslation(self, self._retranslate)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # a stray scroll must not replace the points

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Only open the list: a closed `QComboBox` activates an item on an arrow or a letter."""
        if event.key() in _POPUP_KEYS:
            self.showPopup()
        else:
            event.ignore()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        event.ignore()  # `QComboBox` would search for the committed text

    def _load_dataset(self, index: int) -> None:
        if index < len(PRESETS):
            self._document.switch_data(create_preset_scene(self.itemData(index)))
        elif index != self._get_current_index():
            scenes = list(self._document.table_scenes.values())
            self._document.switch_data(scenes[index - len(PRESETS)])

    def _get_current_index(self) -> int:
        data = self._document.scene.data
        if data.preset is not None:
            return self.findData(data.preset)
        return len(PRESETS) + list(self._document.table_scenes).index(data.title)

    def _update_from_scene(self) -> None:
        if self._document.gesture_owner is not None:
            return
        titles = [
            title or tr(create_message("Your table")) for title in self._document.table_scenes
        ]
        if titles != [self.itemText(index) for index in range(len(PRESETS), self.count())]:
            self.model().removeRows(len(PRESETS), self.count() - len(PRESETS))
            self.addItems(titles)
        self.setCurrentIndex(self._get_current_index())

    def _retranslate(self) -> None:
        self.setAccessibleName(tr(create_message("Data set")))
        for index, preset in enumerate(PRESETS.values()):
            self.setItemText(index, tr(preset.title))
        self._update_from_scene()


class TabSelector(QTabBar):
    def __init__(self, document: Document) -> None:
        super().__init__(drawBase=False, expanding=False, usesScrollButtons=False)
        self.setObjectName("tabs")
        self._document, self._tab_ids = document, list(TABS)
        self.setFont(create_font(14, bold=True))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for _ in TABS:
            self.addTab("")
        add_tab_shortcuts(self, document)
        self._update_from_scene()
        self.currentChanged.connect(self._open_tab_at)
        document.changed.connect(self._update_from_scene)
        connect_retranslation(self, self._retranslate)

    def _open_tab_at(self, index: int) -> None:
        if self._tab_ids[index] != self._document.scene.view.tab:
            self._document.edit(partial(open_tab, tab=self._tab_ids[index]))

    def _update_from_scene(self) -> None:
        self.setCurrentIndex(self._tab_ids.index(self._document.scene.view.tab))

    def _retranslate(self) -> None:
        self.setAccessibleName(tr(create_message("Topics")))
        for index, tab in enumerate(TABS.values()):
            self.setTabText(index, tr(tab.title))
