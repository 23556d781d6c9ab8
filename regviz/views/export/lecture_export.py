"""Headless export of a lecture as a PDF handout, PowerPoint slides or a directory of images."""

import os
import re
import sys
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QFile
from PySide6.QtWidgets import QApplication

from regviz.i18n import Language, UserError, create_message
from regviz.io.export_markers import is_exported_file
from regviz.io.lecture_file.files import read_lecture
from regviz.state.lecture import Lecture
from regviz.teaching.lesson import load_lesson
from regviz.teaching.lesson_ids import LessonId
from regviz.views.export.formats import ExportFormat, render_file, render_pdf
from regviz.views.export.page_layout import A4_SIZE, SLIDE_SIZE
from regviz.views.export.pages import compute_pages, create_page_drawing
from regviz.views.language import get_system_language
from regviz.views.saving import is_same_file, write_atomically
from regviz.views.tasks.gui_thread import call_on_gui_thread
from regviz.views.tasks.progress_steps import use_progress_range

type LectureFormat = ExportFormat | Literal["pptx", "gif"]

_SINGLE_FILE_FORMATS = ("pdf", "pptx")
_KNOWN_SUFFIXES = {".pdf", ".pptx", ".png", ".svg", ".gif", ".regviz"}


def export_lecture(
    source: Path | LessonId,
    output_path: Path,
    file_format: LectureFormat,
    language: Language | None,
    include_answers: bool,
    *,
    force: bool = False,
    include_notes: bool = False,
) -> None:
    """Export `source`: a lecture file, or a built-in lecture.

    `force` allows replacing files that regviz did not export. Those are never deleted.
    """
    if isinstance(source, Path):
        lecture_path, lecture = source, read_lecture(source)
    else:
        slides = load_lesson(source)
        lecture_path, lecture = None, Lecture(slides[0].scene, slides)
    _check_options(lecture, file_format, include_answers, include_notes)
    _prepare_output_path(output_path, file_format, lecture_path)
    scene_paths = _get_scene_paths(lecture, output_path, file_format)
    if not force:
        check_replaceable(list(scene_paths.values()) or [output_path], file_format)
    start_offscreen_application()
    language, title = language or get_system_language(), output_path.stem
    match file_format:
        case "pdf":
            write_atomically(output_path, render_handout(lecture, language, title, include_answers))
        case "pptx":
            from regviz.views.export.deck import render_deck

            deck = render_deck(
                lecture,
                language,
                title,
                include_answers=include_answers,
                include_notes=include_notes,
            )
            write_atomically(output_path, deck)
        case "gif":
            from regviz.views.export.animation import render_steps_gif

            for index, path in scene_paths.items():
                write_atomically(path, render_steps_gif(lecture.slides[index], language))
        case "png" | "svg":
            pages = compute_pages(lecture, language, include_answers, last_step_only=True)
            for path, page in zip(scene_paths.values(), pages, strict=True):
                write_atomically(
                    path, render_file(create_page_drawing(page, SLIDE_SIZE), file_format)
                )
    if scene_paths:
        _remove_stale_images(output_path, file_format, list(scene_paths.values()))


def _check_options(
    lecture: Lecture, file_format: LectureFormat, include_answers: bool, include_notes: bool
) -> None:
    if include_notes and file_format != "pptx":
        raise UserError(create_message("--notes applies only to --format pptx."))
    if file_format == "gif" and not include_answers:
        raise UserError(
            create_message("A GIF shows every step of a scene, so --no-answers cannot apply to it.")
        )
    if file_format == "gif" and not any(slide.later_steps for slide in lecture.slides):
        raise UserError(
            create_message("No scene has several steps, so there is nothing to animate.")
        )


def _get_scene_paths(
    lecture: Lecture, directory: Path, file_format: LectureFormat
) -> dict[int, Path]:
    """Return the image path for each slide index that gets one."""
    slide_count = max(len(lecture.slides), 1)
    digit_count = max(len(str(slide_count)), 2)
    return {
        index: directory / f"scene-{index + 1:0{digit_count}}.{file_format}"
        for index in range(0 if file_format in _SINGLE_FILE_FORMATS else slide_count)
        if file_format != "gif" or lecture.slides[index].later_steps
    }


def check_replaceable(paths: list[Path], file_format: str) -> None:
    for path in paths:
        if path.exists() and not is_exported_file(path, file_format):
            raise UserError(
                create_message(
                    "“{name}” exists and is not a regviz export. Give --force to replace it.",
                    name=str(path),
                )
            )


def _remove_stale_images(
    directory: Path, file_format: LectureFormat, current_paths: list[Path]
) -> None:
    """Delete the rest of an earlier, longer export, which may show answers."""
    for path in sorted(set(directory.glob(f"scene-*.{file_format}")) - set(current_paths)):
        if not re.fullmatch(r"scene-\d{2,3}", path.stem):
            continue
        if not is_exported_file(path, file_format):
            print(f"regviz: kept “{path}”, which is not part of this export.", file=sys.stderr)
        elif not QFile.remove(str(path)):
            raise UserError(
                create_message("The old picture “{name}” could not be removed.", name=path.name)
            )


def render_handout(
    lecture: Lecture, language: Language, title: str, include_answers: bool
) -> bytes:
    """Return an A4 PDF with one page per step. This may run on any thread."""
    with use_progress_range(0, 0.5):
        pages = compute_pages(lecture, language, include_answers)
    drawings = [call_on_gui_thread(partial(create_page_drawing, page, A4_SIZE)) for page in pages]
    with use_progress_range(0.5, 1):
        return render_pdf(drawings, title)


def _prepare_output_path(
    output_path: Path, file_format: LectureFormat, lecture_path: Path | None
) -> None:
    """Validate `output_path` before any page is computed, and create its directory."""
    name, is_single_file = str(output_path), file_format in _SINGLE_FILE_FORMATS
    try:
        if lecture_path and is_same_file(output_path, lecture_path):
            raise UserError(
                create_message("“{name}” is the lecture itself. Choose another name.", name=name)
            )
        if is_single_file and output_path.is_dir():
            raise UserError(
                create_message(
                    "“{name}” is a folder, but a {format} is one file.",
                    name=name,
                    format=file_format.upper(),
                )
            )
        if is_single_file and output_path.suffix.lower() in _KNOWN_SUFFIXES - {f".{file_format}"}:
            raise UserError(
                create_message(
                    "“{name}” is no name for a {format}. End it in .{suffix}, or give --format.",
                    name=name,
                    format=file_format.upper(),
                    suffix=file_format,
                )
            )
        if not is_single_file and output_path.is_file():
            raise UserError(
                create_message("“{name}” is a file, but pictures need a folder.", name=name)
            )
        (output_path.parent if is_single_file else output_path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = error.strerror or type(error).__name__
        raise UserError(
            create_message("“{name}” could not be saved: {reason}", name=name, reason=reason)
        ) from error


def start_offscreen_application() -> None:
    if not QApplication.instance():
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)  # GTK's theme exits if it finds no display
        QApplication(["regviz", "-platform", "offscreen"])
