"""Students' codes and names from tables."""

import openpyxl
import pytest

from regviz.i18n import UserError
from regviz.io.homework.class_list import read_class_list

STUDENTS = [("007", "Nguyễn Văn An"), ("1e3", "Mã Thị Bình")]


def read_text(tmp_path, text):
    (tmp_path / "class.csv").write_text(text, encoding="utf-8")
    return read_class_list(tmp_path / "class.csv")


@pytest.mark.parametrize(
    "text",
    [
        "code,name\n007,Nguyễn Văn An\n1e3,Mã Thị Bình\n",
        "Name\tStudent ID\nNguyễn Văn An\t007\nMã Thị Bình\t1e3\n",
        "Danh sách lớp;;;;\n"
        "STT;Mã SV;Họ đệm;Tên;Lớp\n1;007;Nguyễn Văn;An;K1\n2;1e3;Mã Thị;Bình;K1\n",
        "STT,Họ và tên,MSSV\n1,Nguyễn Văn An,007\n2,Mã Thị Bình,1e3\nTổng,,\n",
        "007,Nguyễn Văn An\n1e3,Mã Thị Bình\n",
        "1,Nguyễn Văn An,007\n2,Mã Thị Bình,1e3\n",
        "Matrikel,Person\n007,Nguyễn Văn An\n1e3,Mã Thị Bình\n",
    ],
)
def test_codes_and_names_are_found_and_stay_text(tmp_path, text):
    assert read_text(tmp_path, text) == STUDENTS


@pytest.mark.parametrize(
    "codes", [["Văn An", "Thị Bình"], ["1", "2", "3"], ["A1"], [f"{n:05}" for n in range(300)]]
)
def test_single_column_holds_the_codes(tmp_path, codes):
    assert [student.code for student in read_text(tmp_path, "\n".join(codes))] == codes


def test_numeric_workbook_code_has_no_decimals(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [("MSSV", "Họ tên"), (20270001, "An"), ("0042", "Bình")]:
        workbook.active.append(row)
    workbook.save(tmp_path / "class.xlsx")
    assert read_class_list(tmp_path / "class.xlsx") == [("20270001", "An"), ("0042", "Bình")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("code,name\nab1,An\nAB1,Bình\n", "Lines 2 and 3 .* same code"),
        ("code,name\nab1,An\n,Bình\n", "Line 3 .* no code"),
        ("code,name\n", "has 0 students"),
        ("name\n", "has 0 students"),
    ],
)
def test_unusable_list_is_rejected(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read_text(tmp_path, text)
