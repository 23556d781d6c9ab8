"""A scene's text with its placeholders filled in asynchronously."""

from collections.abc import Callable
from dataclasses import astuple, replace
from typing import cast

from PySide6.QtWidgets import QWidget

from regviz.figures.content import Content
from regviz.i18n import Language
from regviz.state.lecture import SceneText
from regviz.state.scene import Scene
from regviz.teaching.placeholders import fill_placeholders, mask_placeholders
from regviz.teaching.positions import TextTemplate
from regviz.views import language
from regviz.views.tasks.async_result import AsyncResult


class AsyncSceneText(AsyncResult):
    """Fill placeholders on the GUI thread, or on the worker if that exceeds the frame budget."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(cast(Callable[[Scene], Content], self._fill_placeholders), parent)
        self.text = SceneText()
        self._source: tuple[TextTemplate, Language] = (TextTemplate(SceneText()), "en")
        self._skips_answer = False
        self.result_ready.connect(self._store_result)

    def request_text(self, template: TextTemplate, scene: Scene, skip_answer: bool = False) -> None:
        if skip_answer != self._skips_answer:
            self.stop()
            self._skips_answer = skip_answer
        if (template, language.get_language()) != self._source:
            self.stop()
            self._source = (template, language.get_language())
            self.text = self._mask_placeholders()
        if self.text != template.text or template.condition:
            self.request(scene)

    def _fill_placeholders(self, scene: Scene) -> SceneText:
        template, source_language = self._source
        skipped_fields = {"answer": self.text.answer} if self._skips_answer else {}
        return SceneText(
            **skipped_fields,
            **{
                name: fill_placeholders(text, scene, source_language)
                for name, text in vars(template.select_text(scene)).items()
                if name not in skipped_fields
            },
        )

    def _store_result(self, result: object) -> None:
        self.text = result if isinstance(result, SceneText) else self._mask_placeholders()

    def _mask_placeholders(self) -> SceneText:
        """Return the text to show without a result. An unverified claim is masked whole."""
        template = self._source[0]
        text = template.text
        if template.condition.strip():
            text = replace(template, replacement="…").fallback_text
        return SceneText(*map(mask_placeholders, astuple(text)))
