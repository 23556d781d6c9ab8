"""`regviz export` replaces and deletes only the files that it wrote."""

import shutil

import pytest
from PySide6.QtGui import QImage

from regviz.cli.main import main
from regviz.io.lecture_file.files import serialize_lecture
from regviz.state.lecture import Lecture, SceneText, Slide
from regviz.state.presets import create_preset_scene
from tests.support.lecture_helpers import VERSION_1_SAMPLE


def run_export(output_path, file_format, *options, lecture_path=VERSION_1_SAMPLE):
    return main(
        ["export", str(lecture_path), "--out", str(output_path), "--format", file_format, *options]
    )


def write_foreign_file(path):
    if path.suffix == ".png":
        image = QImage(4, 4, QImage.Format.Format_RGB32)
        image.fill(0)
        assert image.save(str(path))
    else:
        path.write_text("%PDF-1.4 <svg><desc>regviz</desc></svg>")
    return path.read_bytes()


@pytest.mark.parametrize(
    ("file_format", "name"),
    [("pdf", "grades.csv"), ("pdf", "a.pdf"), ("png", "scene-02.png"), ("svg", "scene-02.svg")],
)
def test_foreign_file_is_replaced_only_with_force(tmp_path, capsys, file_format, name):
    path = tmp_path / name
    content = write_foreign_file(path)
    output_path = path if file_format == "pdf" else tmp_path
    assert run_export(output_path, file_format) == 2
    message = capsys.readouterr().err
    assert name in message and "--force" in message
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == content
    assert run_export(output_path, file_format, "--force") == 0
    assert path.read_bytes() != content
    assert run_export(output_path, file_format) == 0


@pytest.mark.parametrize("file_format", ["png", "svg"])
def test_only_exported_leftovers_are_deleted_even_with_force(tmp_path, capsys, file_format):
    run_export(tmp_path, file_format)
    shutil.copy(tmp_path / f"scene-01.{file_format}", tmp_path / f"scene-03.{file_format}")
    write_foreign_file(tmp_path / f"scene-42.{file_format}")
    assert run_export(tmp_path, file_format, "--force") == 0
    assert {path.stem for path in tmp_path.iterdir()} == {"scene-01", "scene-02", "scene-42"}
    assert "scene-42" in capsys.readouterr().err


@pytest.mark.parametrize("title", ["", "<ộ&>" * 1250], ids=len)
def test_export_is_recognized_with_any_title(tmp_path, title):
    slide = Slide(create_preset_scene("apartments"), {"en": SceneText(title)})
    lecture_path = tmp_path / "a.regviz"
    lecture_path.write_bytes(serialize_lecture(Lecture(slide.scene, (slide,), 0)))
    assert [run_export(tmp_path, "svg", lecture_path=lecture_path) for _ in range(2)] == [0, 0]
