"""The current UI language, and retranslation of widgets when it changes."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QCoreApplication, QLocale, QObject, QTranslator, Signal

from regviz.i18n import Language, Text, create_message, translate_template, translate_text

# Qt ships no Vietnamese. Listing its strings here adds them to the catalog.
QT_TEXTS = (
    create_message("OK"),
    create_message("Cancel"),
    create_message("Save"),
    create_message("Open"),
    create_message("Close"),
    create_message("Discard"),
    create_message("Yes"),
    create_message("No"),
    create_message("Undo"),
    create_message("Redo"),
    create_message("Cut"),
    create_message("Copy"),
    create_message("Paste"),
    create_message("Delete"),
    create_message("Select All"),
    create_message("Don't Save"),
    create_message("Close without Saving"),
    create_message("Show Details..."),
    create_message("Hide Details..."),
    create_message("Look in:"),
    create_message("File name:"),
    create_message("Files of type:"),
    create_message("Directory:"),
    create_message("Choose"),
    create_message("Name"),
    create_message("Size"),
    create_message("Type"),
    create_message("Date Modified"),
    create_message("Computer"),
    create_message("Back"),
    create_message("Forward"),
    create_message("Parent Directory"),
    create_message("Create New Folder"),
    create_message("New Folder"),
    create_message("Folder"),
    create_message("Rename"),
    create_message("Show hidden files"),
    create_message("List View"),
    create_message("Detail View"),
    create_message("%1 already exists.\nDo you want to replace it?"),
    create_message("%1\nFile not found.\nPlease verify the correct file name was given."),
    create_message("%1\nDirectory not found.\nPlease verify the correct directory name was given."),
)


class _Translator(QTranslator):
    language_changed = Signal()
    ui_language: Language = "en"

    def translate(  # None means "no translation" to Qt; "" does not
        self, _context: str, source: str, _disambiguation: str | None = None, _n: int = -1
    ) -> str | None:
        template = source.replace("&", "")
        translation = translate_template(template, self.ui_language)
        return None if translation == template else translation

    def isEmpty(self) -> bool:
        return False


class _Listener(QObject):
    """A child of `parent`, so that Qt disconnects `callback` when `parent` is destroyed."""

    def __init__(self, parent: QObject, callback: Callable[[], object]) -> None:
        super().__init__(parent)
        self._callback = callback

    def invoke_callback(self) -> None:
        self._callback()


@cache
def _get_translator() -> _Translator:
    return _Translator()


def get_language() -> Language:
    return _get_translator().ui_language


def get_system_language() -> Language:
    ui_languages = QLocale.system().uiLanguages()
    return "vi" if ui_languages and ui_languages[0].startswith("vi") else "en"


def set_language(language: Language) -> None:
    translator = _get_translator()
    if language == translator.ui_language:
        return
    translator.ui_language = language
    QLocale.setDefault(QLocale("vi_VN" if language == "vi" else "en_GB"))
    if language == "en":
        QCoreApplication.removeTranslator(translator)
    else:
        QCoreApplication.installTranslator(translator)
    translator.language_changed.emit()


def tr(text: Text) -> str:
    return translate_text(text, get_language())


def connect_retranslation(owner: QObject, retranslate: Callable[[], object]) -> None:
    """Call `retranslate` now and on every language change, until `owner` is destroyed."""
    retranslate()
    _get_translator().language_changed.connect(_Listener(owner, retranslate).invoke_callback)
