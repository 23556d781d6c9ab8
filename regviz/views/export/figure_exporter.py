"""Copy and save figures, handouts, slides and animations, with dialogs and progress."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from regviz.i18n import Language, Text, create_message
from regviz.state.lecture import Lecture
from regviz.state.slide_edits import get_current_slide, get_next_index
from regviz.state.step_edits import get_displayed_scene
from regviz.tabs.registry import get_visible_panels
from regviz.tabs.tab import Panel
from regviz.views import language
from regviz.views.dialogs import ask_save_path, report_errors, show_error
from regviz.views.drawing.style import get_style
from regviz.views.export.figure_dialog import FILE_TYPES, FigureDialog, get_default_size
from regviz.views.export.formats import encode_png, render_file, render_image
from regviz.views.export.page_layout import (
    Drawing,
    create_panel_drawing,
    create_tab_drawing,
)
from regviz.views.export.pages import compute_snapshot
from regviz.views.saving import write_atomically
from regviz.views.tasks.progress_dialog import (
    process_events_except_input,
    run_to_completion,
    run_with_progress,
)
from regviz.views.theme import Theme

_PROGRESS_LABEL = create_message("Preparing the figures…")


class FigureExporter:
    """Export one immutable `lecture`, which playback cannot change during a dialog."""

    def __init__(
        self,
        parent: QWidget,
        lecture: Lecture,
        theme: Theme,
        stem: str,
        show_message: Callable[[Text], None],
        *,
        hides_results: bool,
    ) -> None:
        """`hides_results` applies to pictures of the current scene, which match the screen."""
        self._scene, self._hides_results = get_displayed_scene(lecture), hides_results
        self._parent, self._lecture = parent, lecture
        self._language = language.get_language()
        self._theme, self._stem, self._show_message = theme, stem, show_message

    def copy_figure(self, panel: Panel | None) -> None:
        """Copy `panel` to the clipboard, or the whole tab if it is None."""
        with report_errors(self._parent):
            QGuiApplication.clipboard().setImage(
                render_image(self._create_drawing(panel, get_default_size(panel)))
            )
            self._show_message(create_message("The picture is on the clipboard."))

    def save_figure(self) -> None:
        parent, scene = self._parent, self._scene
        dialog = FigureDialog(parent, get_visible_panels(scene))
        is_accepted = dialog.exec()
        panel, file_format, size = dialog.get_selection()
        dialog.deleteLater()
        name = f"{panel.id if panel else scene.view.tab}.{file_format}"
        title = create_message("Save a figure")
        if is_accepted and (path := ask_save_path(parent, title, name, FILE_TYPES[file_format])):
            with report_errors(self._parent):
                drawing = self._create_drawing(panel, size)
                if file_format == "png":  # compressing a large picture takes seconds
                    data = run_with_progress(
                        parent, _PROGRESS_LABEL, partial(encode_png, render_image(drawing))
                    )
                else:
                    data = render_file(drawing, file_format)
                run_to_completion(partial(write_atomically, path, data))
                self._show_message(create_message("“{name}” is ready.", name=path.name))

    def save_handout(self, include_answers: bool) -> None:
        from regviz.views.export.lecture_export import render_handout

        self._save_file(
            create_message("Export a PDF handout"),
            create_message("{name} with answers", name=self._stem)
            if include_answers
            else self._stem,
            ("pdf", FILE_TYPES["pdf"]),
            partial(render_handout, self._lecture, self._language, include_answers=include_answers),
        )

    def save_deck(self, include_answers: bool, include_notes: bool) -> None:
        from regviz.views.export.deck import render_deck

        stem: Text = self._stem
        if include_notes:
            stem = create_message("{name} with notes", name=stem)
        elif include_answers:
            stem = create_message("{name} with answers", name=stem)
        self._save_file(
            create_message("Export to PowerPoint"),
            stem,
            ("pptx", create_message("PowerPoint presentation")),
            partial(
                render_deck,
                self._lecture,
                self._language,
                include_answers=include_answers,
                include_notes=include_notes,
            ),
        )

    def save_steps_gif(self) -> None:
        from regviz.views.export.animation import render_steps_gif

        slide = get_current_slide(self._lecture)
        if slide is None or not slide.later_steps:
            show_error(
                self._parent, create_message("An animation needs a scene with several steps.")
            )
            return
        stem = f"{self._stem}-{get_next_index(self._lecture):02}"
        self._save_gif(stem, partial(render_steps_gif, slide))

    def save_playback_gif(self) -> None:
        from regviz.views.export.animation import render_playback_gif

        render = partial(render_playback_gif, self._scene, hides_results=self._hides_results)
        self._save_gif(self._scene.view.tab, render)

    def _save_gif(self, stem: str, render: Callable[[Language], bytes]) -> None:
        self._save_file(
            create_message("Export an animated GIF"),
            stem,
            ("gif", create_message("Animated GIF")),
            lambda _title: render(self._language),
        )

    def _save_file(
        self,
        dialog_title: Text,
        stem: Text,
        file_type: tuple[str, Text],
        render: Callable[[str], bytes],
    ) -> None:
        """Ask for a path, and write the result of `render(title)`, which runs on the worker."""
        parent, (suffix, type_name) = self._parent, file_type
        if path := ask_save_path(parent, dialog_title, f"{language.tr(stem)}.{suffix}", type_name):
            with report_errors(parent):
                data = run_with_progress(parent, _PROGRESS_LABEL, partial(render, path.stem))
                run_to_completion(partial(write_atomically, path, data))
                self._show_message(create_message("“{name}” is ready.", name=path.name))

    def _create_drawing(self, panel: Panel | None, size: QSize) -> Drawing:
        parent, scene = self._parent, self._scene
        style = get_style(self._theme, language.get_language(), 1.0)
        if panel is None:
            return create_tab_drawing(
                run_with_progress(
                    parent, _PROGRESS_LABEL, partial(compute_snapshot, scene, self._hides_results)
                ),
                size,
                style,
                process_events_except_input,
            )
        content = run_with_progress(parent, _PROGRESS_LABEL, partial(panel.compute_content, scene))
        return create_panel_drawing(
            scene, panel, content, size, style, hides_caption=self._hides_results
        )
