"""Exported figures and handouts, parsed by programs that are independent of Qt."""

import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QComboBox, QMenu, QSpinBox

from regviz.cli.main import main
from regviz.io.lecture_file.files import serialize_lecture
from regviz.state.edits import open_tab, show_panels
from regviz.state.lecture import Lecture, SceneText, Slide
from regviz.state.presets import create_preset_scene
from regviz.teaching.lesson import load_lesson, load_named_slides
from regviz.views import language
from tests.support.lecture_helpers import (
    REPOSITORY_ROOT,
    TIMEOUT_SECONDS,
    VERSION_1_SAMPLE,
    answer_dialogs,
    press_keys,
)

SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"


def run_program(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    process = subprocess.run(
        [program, *map(str, arguments)], capture_output=True, timeout=TIMEOUT_SECONDS, check=True
    )
    assert not process.stderr
    return process.stdout


def read_pdf_pages(pdf):
    text = run_program("pdftotext", "-raw", pdf, "-").decode()
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def read_svg_texts(path):
    return [each.text.strip() for each in ElementTree.parse(path).iter(f"{SVG_NAMESPACE}text")]


def convert_to_grayscale(image):
    image = image.convertToFormat(QImage.Format.Format_Grayscale8)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1).astype(float)


def run_export(*arguments):
    return main(["export", *map(str, arguments)])


def write_lecture(path, *slides):
    path.write_bytes(serialize_lecture(Lecture(slides[0].scene, slides, 0)))
    return path


def save_figure(path, subject, size):
    def fill_dialog(dialog):
        dialog.findChild(QComboBox, "figure-panel").setCurrentText(subject)
        dialog.findChild(QComboBox, "format").setCurrentIndex(
            [".png", ".svg", ".pdf"].index(path.suffix)
        )
        for name, pixels in zip(("width", "height"), size, strict=True):
            dialog.findChild(QSpinBox, name).setValue(pixels)
        dialog.accept()

    with answer_dialogs(fill_dialog, path):
        press_keys("Ctrl+Shift+E")


def test_lesson_exports_headless_as_vectors_and_vietnamese_text(tmp_path):
    display_variables = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {
        name: value for name, value in os.environ.items() if name not in display_variables
    }
    pdf = tmp_path / "bài 9.pdf"
    command = [sys.executable, "-m", "regviz", "export", "--lesson", "--lang", "vi", "--out", pdf]
    process = subprocess.run(
        command, env=environment, cwd=REPOSITORY_ROOT, capture_output=True, timeout=TIMEOUT_SECONDS
    )
    assert (process.returncode, process.stderr) == (0, b"")
    assert b"/Subtype /Image" not in pdf.read_bytes()
    page_texts = read_pdf_pages(pdf)
    page_slides = [slide for slide in load_lesson() for _ in slide.steps]
    for page, slide in zip(page_texts, page_slides, strict=True):
        assert f"/ 24 {slide.texts['vi'].title}" in page and "phút" not in page
    assert "đoán 1,05 tỉ, còn đa thức bậc ba đoán 0 tỉ" in page_texts[2]


@pytest.mark.parametrize("has_answers", [True, False])
def test_handout_includes_answers_on_request_and_never_notes(driver, tmp_path, has_answers):
    driver.window.open_file(VERSION_1_SAMPLE)
    with answer_dialogs(tmp_path / "window.pdf"):
        driver.window.action_registry.actions[
            "handout" if has_answers else "handout-no-answers"
        ].trigger()
    flags = ["--lang", "en", *["--no-answers"] * (not has_answers)]
    assert run_export(VERSION_1_SAMPLE, "--out", tmp_path / "command.pdf", *flags) == 0
    assert run_export(VERSION_1_SAMPLE, "--out", tmp_path, "--format", "svg", *flags) == 0
    page_texts = read_pdf_pages(tmp_path / "window.pdf")
    assert page_texts == read_pdf_pages(tmp_path / "command.pdf") and len(page_texts) == 2
    for text in (page_texts[0], " ".join(read_svg_texts(tmp_path / "scene-01.svg"))):
        assert "With λ = 20 the slope is 0.12. What does least squares give?" in text
        assert ("give? 0.24" in text) == has_answers and "Wait for" not in text


@pytest.mark.parametrize(
    ("action", "name"),
    [("handout", "version-1 kèm đáp án.pdf"), ("handout-no-answers", "version-1.pdf")],
)
def test_a_handout_is_named_after_its_lecture(driver, action, name):
    language.set_language("vi")
    driver.window.open_file(VERSION_1_SAMPLE)
    suggested_paths = []
    with answer_dialogs(
        lambda dialog: (suggested_paths.extend(dialog.selectedFiles()), dialog.reject())
    ):
        driver.window.action_registry.actions[action].trigger()
    assert suggested_paths[0].endswith(f"/{name}")


def test_librsvg_rendering_matches_the_png(tmp_path):
    # The CV curve's labels follow a hollow symbol, whose brush they must not inherit.
    slides = load_named_slides("main")
    cv_curve_slide = slides["one-se"].with_steps(slides["one-se"].steps[:1])
    lecture = write_lecture(tmp_path / "a.regviz", slides["diagnosis"], cv_curve_slide)
    for file_format in ("png", "svg"):
        assert run_export(lecture, "--out", tmp_path, "--format", file_format, "--lang", "vi") == 0
    for name in ("scene-01", "scene-02"):
        svg = tmp_path / f"{name}.svg"
        assert not list(ElementTree.parse(svg).iter(f"{SVG_NAMESPACE}image"))
        librsvg_pixels = convert_to_grayscale(
            QImage.fromData(run_program("rsvg-convert", "-w", 1920, svg))
        )
        png_pixels = convert_to_grayscale(QImage(str(tmp_path / f"{name}.png")))
        tile_differences = (png_pixels - librsvg_pixels).reshape(27, 40, 48, 40).mean(axis=(1, 3))
        assert np.abs(tile_differences).max() < 14


def test_shorter_export_deletes_leftover_images(tmp_path):
    run_export(VERSION_1_SAMPLE, "--out", tmp_path, "--format", "svg")
    for name in ("scene-02.png", "scene-mine.svg"):
        (tmp_path / name).touch()
    run_export(
        write_lecture(tmp_path / "a.regviz", load_lesson()[0]), "--out", tmp_path, "--format", "svg"
    )
    remaining_names = {path.name for path in tmp_path.glob("scene-*")}
    assert remaining_names == {"scene-01.svg", "scene-02.png", "scene-mine.svg"}


def test_user_text_is_escaped(tmp_path):
    markup = '</text><script>a & "b"</script> <b>Giá</b> (\\) %1'
    slide = Slide(create_preset_scene("apartments"), {"en": SceneText(markup, f"\x01{markup}")})
    lecture = write_lecture(tmp_path / "a.regviz", slide)
    run_export(lecture, "--out", tmp_path, "--format", "svg")
    run_export(lecture, "--out", tmp_path / "a.pdf")
    assert read_svg_texts(tmp_path / "scene-01.svg").count(markup) == 1
    assert b"<script" not in (tmp_path / "scene-01.svg").read_bytes()
    assert read_pdf_pages(tmp_path / "a.pdf")[0].count(markup) == 2


def test_long_text_is_not_truncated(tmp_path):
    scene_text = SceneText("Essay", "\n".join(f"Line {number}." for number in range(60)))
    lecture = write_lecture(
        tmp_path / "a.regviz", Slide(create_preset_scene("apartments"), {"en": scene_text})
    )
    run_export(lecture, "--out", tmp_path / "a.pdf")
    assert " ".join(scene_text.text.split()) in read_pdf_pages(tmp_path / "a.pdf")[0]


def test_panel_is_saved_in_each_format_at_the_requested_size(driver, tmp_path):
    for file_format in ("png", "svg", "pdf"):
        save_figure(tmp_path / f"a.{file_format}", "Data and fit", (3000, 1200))
    assert QImage(str(tmp_path / "a.png")).size().toTuple() == (3000, 1200)
    assert ElementTree.parse(tmp_path / "a.svg").getroot().get("viewBox") == "0 0 3000 1200"
    for text in (" ".join(read_svg_texts(tmp_path / "a.svg")), *read_pdf_pages(tmp_path / "a.pdf")):
        assert "Price (billion đồng)" in text and "Coefficients" not in text


def test_tab_and_panel_are_copied_to_the_clipboard(driver):
    clipboard = QApplication.clipboard()
    press_keys("Ctrl+Shift+C")
    tab = clipboard.image()
    driver.window.findChild(QMenu, "copy-panel").actions()[1].trigger()
    panel = clipboard.image()
    clipboard.clear()
    assert (tab.size().toTuple(), panel.size().toTuple()) == ((1920, 1080), (1500, 1000))
    assert all(0.002 < np.mean(convert_to_grayscale(each) < 128) < 0.1 for each in (tab, panel))


def test_an_export_waits_for_unfinished_results(driver, tmp_path):
    slow_scene = show_panels(open_tab(create_preset_scene("noise"), "cv"), ("optimism",))
    driver.window.document.edit(lambda _: slow_scene)
    assert not driver.window.panel_grid.is_current
    with answer_dialogs(tmp_path / "a.pdf"):
        driver.window.action_registry.actions["handout"].trigger()
    assert "nested CV" in read_pdf_pages(tmp_path / "a.pdf")[0]


@pytest.mark.parametrize(
    ("output_name", "file_format", "cause"),
    [
        ("a.regviz", "pdf", "the lecture itself"),
        (".", "pdf", "is a folder"),
        ("b.png", "pdf", "no name for a PDF"),
        ("taken", "svg", "need a folder"),
        ("taken/b.pdf", "pdf", "could not be saved"),
    ],
)
def test_invalid_output_path_is_reported_and_not_modified(
    tmp_path, capsys, output_name, file_format, cause
):
    lecture = shutil.copy(VERSION_1_SAMPLE, tmp_path / "a.regviz")
    (tmp_path / "taken").write_text("mine")
    assert run_export(lecture, "--out", tmp_path / output_name, "--format", file_format) == 2
    assert cause in capsys.readouterr().err
    assert (
        lecture.read_bytes() == VERSION_1_SAMPLE.read_bytes() and len(list(tmp_path.iterdir())) == 2
    )
