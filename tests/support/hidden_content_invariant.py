"""The invariant that nothing hidden is on the audience's screen or in an export without answers."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from regviz.i18n import translate_text
from regviz.state import edits, slide_edits, step_edits
from regviz.state.lecture import Lecture, SceneText
from regviz.tabs.summary import build_summary
from regviz.views import language
from regviz.views.export.formats import render_file
from regviz.views.export.page_layout import SLIDE_SIZE
from regviz.views.export.pages import compute_pages, create_page_drawing
from regviz.views.plotting.panel_frame import get_content_text
from regviz.views.plotting.panel_view import PanelView
from tests.support.lecture_helpers import wait_until_worker_idle

ANSWER, NOTES, STEP_TEXT = "SecretAnswer", "SecretNotes", "SecretStep"


def write_hidden_text(window):
    """Give the current scene an answer and notes, after capturing a scene if there is none."""
    if window.document.lecture.current_index is None:
        window.document.edit_lecture(slide_edits.capture_slide)
    text = SceneText(question="Why?", answer=ANSWER, notes=NOTES)
    window.document.edit_lecture(lambda lecture: slide_edits.set_slide_text(lecture, "en", text))


def add_hidden_step(window, degree):
    """Add a step whose text is secret, after capturing a scene if there is none."""
    write_hidden_text(window)
    window.document.edit_lecture(step_edits.capture_step)
    window.document.edit(lambda scene: edits.set_degree(scene, degree))
    window.document.edit_lecture(lambda lecture: step_edits.set_step_text(lecture, "en", STEP_TEXT))
    window.document.edit_lecture(
        lambda lecture: step_edits.set_previous_curve(lecture, degree % 2 == 1)
    )


def assert_nothing_hidden_is_shown(window, is_window_public=False):
    """Check one screen. The main window is public while presenting, or if `is_window_public`."""
    wait_until_worker_idle()
    session, lecture = window.presentation_controller.session, window.document.lecture
    slide = slide_edits.get_current_slide(lecture)
    has_answer = slide is not None and slide.get_text("en").answer == ANSWER
    top_levels = [window, session.presentation_window] if session else [window]
    widgets = [
        child
        for parent in top_levels
        for child in parent.findChildren(QWidget)
        if child.isVisible()
    ]
    texts = [widget.accessibleDescription() for widget in widgets]
    if session or is_window_public:
        texts += [each.toPlainText() for each in widgets if isinstance(each, QPlainTextEdit)]
    secrets = [NOTES]
    if has_answer and not window.navigator.is_revealed:
        secrets += [ANSWER, *_get_summary_texts(lecture.scene, language.get_language())]
        contents = [widget.content for widget in widgets if isinstance(widget, PanelView)]
        captions = (get_content_text(content, "caption") for content in contents)
        secrets += map(language.tr, filter(None, captions))
    if slide and lecture.step_index == 0 and slide.get_text("en").text != STEP_TEXT:
        secrets.append(STEP_TEXT)  # unless that step was moved to the front
    assert not [secret for secret in secrets if secret in "\n".join(texts)]
    if has_answer:
        _assert_export_has_no_secret(slide)


def _assert_export_has_no_secret(slide):
    (page,) = compute_pages(Lecture(slide.scene, (slide,)), "en", include_answers=False)
    svg = render_file(create_page_drawing(page, SLIDE_SIZE), "svg").decode()
    assert page.snapshot.scene is slide.scene
    assert "Why?" in svg and not page.snapshot.summary.metrics
    secrets = (ANSWER, NOTES, *_get_summary_texts(slide.scene, "en"))
    assert not [secret for secret in secrets if secret[:60] in svg]


def _get_summary_texts(scene, language_code):
    """Return the summary's sentence, unless it is an error notice, which panels show too."""
    summary = build_summary(scene)
    return [translate_text(summary.sentence, language_code)] if summary.metrics else []
