"""PowerPoint, GIF and handout exports of a lecture with steps."""

import time
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pptx
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QSize, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from regviz.cli.main import main
from regviz.io.lecture_file.files import serialize_lecture
from regviz.state.lecture import SceneText
from regviz.views.export import animation
from regviz.views.export.formats import render_file
from regviz.views.export.page_layout import A4_SIZE
from regviz.views.export.pages import compute_pages, create_page_drawing
from tests.support.lecture_helpers import answer_dialogs, trigger_action, wait_until_worker_idle
from tests.support.presentation_input import create_steps_lecture
from tests.support.window_driver import LEFT


@pytest.fixture
def run_export(tmp_path):
    def run(name, *options, lecture=None):
        path = tmp_path / "lecture.regviz"
        path.write_bytes(serialize_lecture(lecture or create_steps_lecture()))
        return main(["export", str(path), "--lang", "en", "--out", str(tmp_path / name), *options])

    return run


@pytest.fixture
def small_gifs(monkeypatch):
    monkeypatch.setattr(animation, "GIF_SIZE", QSize(320, 180))
    monkeypatch.setattr(animation, "_TRANSITION_FRAME_MS", 250)


def read_archive(path):
    with ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def get_texts(slide):
    return [shape.text for shape in slide.placeholders if shape.has_text_frame]


def test_pptx_has_a_slide_for_each_step(run_export, tmp_path):
    assert run_export("deck.pptx") == 0
    deck = pptx.Presentation(tmp_path / "deck.pptx")
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert list(map(get_texts, deck.slides)) == [
        ["Ridge <b>&amp;</b>", "Four apartments.\nWhat if λ grows?"],
        ["Ridge <b>&amp;</b>", "What if λ grows?\nSECRET slope 0.12"],  # 4.8/(20 + 20)
        ["Ridge <b>&amp;</b>", "What if λ grows?\nSECRET last\nand a second line"],
        ["Summary", "The slope is z/(1 + λ).\nIt shrinks."],
        ["Degree 2"],
    ]
    pictures = [
        shape for slide in deck.slides for shape in slide.shapes if not shape.has_text_frame
    ]
    assert len({picture.image.sha1 for picture in pictures}) == 4
    for picture in pictures:
        width, height = picture.image.size
        assert width > 2500 and width / height == pytest.approx(picture.width / picture.height)
        assert picture.top + picture.height <= deck.slide_height
        assert "Data and fit" in picture.element.nvPicPr.cNvPr.get("descr")
    assert b"PRIVATE" not in read_archive(tmp_path / "deck.pptx")


def test_pptx_without_answers_has_only_first_steps(run_export, tmp_path):
    assert run_export("deck.pptx", "--no-answers") == 0
    slides = pptx.Presentation(tmp_path / "deck.pptx").slides
    assert len(slides) == 3 and b"SECRET" not in read_archive(tmp_path / "deck.pptx")
    alt_text = slides[0].shapes[-1].element.nvPicPr.cNvPr.get("descr")
    assert alt_text.endswith("\nThe results are shown together with the answer.")


def test_pptx_notes_on_request_and_replacing_only_own_files(run_export, tmp_path):
    lecture, path = create_steps_lecture(), tmp_path / "deck.pptx"
    slide = replace(lecture.slides[1], texts={"en": SceneText("a\x07b", notes="PRIVATE {y:1}")})
    lecture = replace(lecture, slides=(slide,))
    assert run_export("deck.pptx", lecture=lecture) == 0
    assert run_export("deck.pptx", "--notes", lecture=lecture) == 0
    deck = pptx.Presentation(path)
    assert deck.slides[0].notes_slide.notes_text_frame.text.startswith("PRIVATE 1")
    deck.save(path)  # as an editor would
    edited_bytes = path.read_bytes()
    assert run_export("deck.pptx", lecture=lecture) == 2 and path.read_bytes() == edited_bytes
    assert run_export("deck.pptx", "--force", lecture=lecture) == 0


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["a.pdf", "--notes"], "--notes applies only"),
        (["a.pptx", "--format", "pdf"], "is no name for a PDF"),
        (["a", "--format", "gif", "--no-answers"], "--no-answers cannot apply"),
    ],
)
def test_conflicting_options_write_nothing(run_export, tmp_path, capsys, arguments, expected):
    assert run_export(*arguments) == 2 and expected in capsys.readouterr().err
    assert not (tmp_path / arguments[0]).exists()


def test_gif_has_transitions_between_the_steps(run_export, tmp_path, small_gifs):
    for _ in range(2):  # the second run recognizes the first one's file
        assert run_export("gifs", "--format", "gif") == 0
    (path,) = (tmp_path / "gifs").iterdir()
    assert path.name == "scene-01.gif"
    with Image.open(BytesIO(path.read_bytes())) as image:
        frames = [
            (frame.info["duration"], np.array(frame.convert("RGB")))
            for frame in ImageSequence.Iterator(image)
        ]
    is_step = [duration >= 2000 for duration, _ in frames]
    assert sum(is_step) == 3 and is_step[0] and is_step[-1] and len(frames) >= 7
    assert all(pixels[0, 0].min() >= 250 for _, pixels in frames)
    Image.new("P", (2, 2)).save(path)
    assert run_export("gifs", "--format", "gif") == 2


@pytest.mark.parametrize(("include_answers", "expected_lambda"), [(True, 460), (False, 0.1)])
def test_scene_image_shows_the_last_or_the_first_step(include_answers, expected_lambda):
    pages = compute_pages(create_steps_lecture(), "en", include_answers, last_step_only=True)
    assert pages[0].snapshot.scene.penalty.lam == expected_lambda and pages[1].snapshot is None
    svg = render_file(create_page_drawing(pages[0], A4_SIZE), "svg").decode()
    assert ("SECRET" in svg) == include_answers and "PRIVATE" not in svg and "Drag" not in svg


def test_handout_has_a_page_for_each_step():
    pages = compute_pages(create_steps_lecture(), "en", True)
    assert [page.snapshot.scene.penalty.lam for page in pages[:3]] == [0.1, 20, 460]
    assert [index for index, page in enumerate(pages) if "slope 0.12" in page.text.answer] == [1]
    assert [page.page_label for page in pages] == ["1 / 3"] * 3 + ["2 / 3", "3 / 3"]


def test_window_exports_slides_and_play(driver, tmp_path, small_gifs):
    with answer_dialogs(tmp_path / "play.gif", tmp_path / "deck.pptx"):
        trigger_action(driver, "gif-play")
        trigger_action(driver, "deck")
    with Image.open(tmp_path / "play.gif") as image:
        assert {frame.info["duration"] for frame in ImageSequence.Iterator(image)} == {800}
        assert image.n_frames >= 6  # up to the cubic and back
    assert len(pptx.Presentation(tmp_path / "deck.pptx").slides) == 1


def test_long_export_shows_progress_and_can_be_cancelled(driver, tmp_path):
    driver.window.document.reset(create_steps_lecture())
    cancel_times = []

    def cancel_after_progress():
        dialog = QApplication.activeModalWidget()
        if dialog and dialog.inherits("QProgressDialog") and dialog.value() > 10:
            cancel_times.append(time.monotonic())
            QTest.mouseClick(dialog.findChild(QPushButton), LEFT)

    timer = QTimer(interval=10)
    timer.timeout.connect(cancel_after_progress)
    timer.start()
    with answer_dialogs(tmp_path / "play.gif"):
        trigger_action(driver, "gif-play")
    timer.stop()
    wait_until_worker_idle(10)
    assert cancel_times and not list(tmp_path.glob("*.gif"))
