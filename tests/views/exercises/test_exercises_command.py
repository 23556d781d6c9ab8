"""`regviz exercises`, in each format."""

import base64
import csv
import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from regviz.cli.main import main
from regviz.teaching.exercises.registry import EXERCISES
from regviz.views import application

STUDENTS = [("007", "<b>An</b> & {x}"), ("=1+1", "@Bình")]


@pytest.fixture
def run_exercises(tmp_path, monkeypatch, capsys):
    """Return a function that returns standard output, or the error if `expected_status` is 2."""
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("code", "name"), *STUDENTS])

    def run_command(options, expected_status=0):
        assert main(["exercises", "--lang", "en", *options.split(" ")]) == expected_status
        output = capsys.readouterr()
        return output.err if expected_status else output.out

    return run_command


def read_pages(path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    text = subprocess.check_output(["pdftotext", "-raw", path, "-"], timeout=60).decode()
    return text.split("\f")[:-1]


def test_json_has_answers_only_on_request(run_exercises):
    records = json.loads(run_exercises("--variants 2 --format json"))
    assert [(each["student"], each["id"]) for each in records] == [
        (code, name) for code in "12" for name in EXERCISES
    ]
    assert not any({"answer", "mistakes", "solution"} & set(each) for each in records)
    [record] = json.loads(run_exercises("--student 2 --only ridge-slope --answers --format json"))
    assert record["given"] in [each["given"] for each in records]
    assert set(record["given"]) == {"x", "y", "center", "scale", "lambda"}
    assert "±0.001" in record["question"]
    assert f"{record['answer']:.5g}" in record["solution"]
    assert set(record["mistakes"][0]) == {"value", "feedback"}


def test_answer_key_matches_json_and_keeps_names_as_text(run_exercises, tmp_path):
    options = "--students class.csv --assignment A --only leave-one-out,large-lambda --format"
    run_exercises(f"{options} csv --out key.csv")
    records = json.loads(run_exercises(f"{options} json --answers"))
    rows = list(csv.DictReader((tmp_path / "key.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["student"], row["name"]) for row in rows[::2]] == [
        ("'007", STUDENTS[0][1]),
        ("'=1+1", "'@Bình"),
    ]
    assert float(rows[2]["answer"]) == records[2]["answer"]
    assert rows[3]["answer"] == "ABCD"[records[3]["answer"] - 1]


def test_each_sheet_starts_a_page_and_has_answers_only_on_request(run_exercises, tmp_path):
    options = "--students class.csv --only ridge-slope,fit-diagnosis,touch-edge --format pdf"
    run_exercises(f"{options} --out a.pdf")
    run_exercises(f"{options} --out b.pdf --answers")
    for page, (code, name) in zip(read_pages(tmp_path / "a.pdf"), STUDENTS, strict=True):
        assert name in page and f"Student code: {code}" in page
        assert "Data and fit" in page and "The answer is" not in page
    assert "The answer is" in read_pages(tmp_path / "b.pdf")[0]


def test_moodle_bank_has_pictures_tolerances_feedback_and_solutions(run_exercises, tmp_path):
    options = "--students class.csv --assignment a/<b> --format"
    run_exercises(f"{options} moodle --out bank.xml")
    records = {
        f"{each['id']} – {each['student']}": each
        for each in json.loads(run_exercises(f"{options} json --answers"))
        if each["kind"] != "goal"
    }
    for question in ElementTree.parse(tmp_path / "bank.xml").getroot():
        if question.get("type") == "category":
            category = question.findtext("category/text")
            continue
        record, answers = records.pop(question.findtext("name/text")), question.findall("answer")
        assert category == f"$course$/top/regviz/a∕<b>/{record['id']}"
        assert question.findtext("generalfeedback/text").startswith("<p>")
        assert all(answer.findtext("feedback/text") for answer in answers)
        fractions = [answer.get("fraction") for answer in answers]
        assert fractions.count("100") == 1
        if record["kind"] == "choice":
            assert fractions.index("100") + 1 == record["answer"]
            assert question.find("questiontext/file") is not None
        else:
            values = [record["answer"], *(each["value"] for each in record["mistakes"]), "*"]
            assert [answer.findtext("text") for answer in answers] == list(map(str, values))
            assert float(answers[0].findtext("tolerance")) == record["tolerance"]
        for file in question.findall("questiontext/file"):
            assert f"@@PLUGINFILE@@/{file.get('name')}" in question.findtext("questiontext/text")
            assert QImage.fromData(base64.b64decode(file.text)).width() == 480
    assert not records


@pytest.mark.parametrize("file_format", ["json", "pdf", "moodle", "csv"])
def test_only_its_own_files_are_replaced_without_force(run_exercises, tmp_path, file_format):
    options, path = f"--only ridge-slope --format {file_format} --out notes", tmp_path / "notes"
    path.write_text("student,grade\n")
    assert "--force" in run_exercises(options, 2)
    assert path.read_text() == "student,grade\n"
    run_exercises(f"{options} --force")
    content = path.read_bytes()
    run_exercises(f"{options} --student other")
    assert path.read_bytes() != content


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--format json --only nope", "no exercise “nope”"),
        ("--format json --variants 0", "number of variants is 0"),
        ("--format json --student a\x07", "printable"),
        ("--format json --students none.csv", "no such file"),
        ("--format pdf", "needs --out"),
        ("--format pdf --out .", "is a folder"),
        ("--format moodle --only touch-edge --out a.xml", "Moodle cannot check"),
        ("--format csv --students class.csv --out class.csv --force", "class list itself"),
    ],
)
def test_bad_input_names_its_cause(run_exercises, options, message):
    assert message in run_exercises(options, 2)


def test_sheets_need_no_display(tmp_path, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    options = [
        "--only",
        "large-lambda",
        "--lang",
        "vi",
        "--format",
        "pdf",
        "--out",
        tmp_path / "a.pdf",
    ]
    subprocess.run([sys.executable, "-m", "regviz", "exercises", *options], check=True, timeout=120)
    assert "Diện tích" in read_pages(tmp_path / "a.pdf")[0]


def test_exercises_option_opens_the_list_with_the_code(driver, monkeypatch):
    monkeypatch.setattr(
        application,
        "run_application",
        lambda _scene, _language, on_started: on_started(driver.window),
    )
    assert main(["--exercises", "--student", "ab1", "--assignment", "Week 9"]) == 0
    driver.window.recovery_controller.stop_autosave()
    window = driver.window.findChild(QWidget, "exercise-window")
    assert window.isVisible()
    assert [window.findChild(QWidget, name).text() for name in ("student", "assignment")] == [
        "ab1",
        "Week 9",
    ]
    assert main(["--student", "ab1"]) == 2
