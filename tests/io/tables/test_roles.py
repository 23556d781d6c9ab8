"""The default target, features and split."""

import pytest

from regviz.i18n import UserError
from regviz.io.tables.roles import infer_roles
from regviz.io.tables.selection import select_data
from tests.io.tables.helpers import get_names, get_notes, read_selection, read_table


def create_table(heading, cells):
    rows = (f"{index},{index * index + 3},{cell}" for index, cell in enumerate(cells.split()))
    return "\n".join([f"x,y,{heading}", *rows])


@pytest.mark.parametrize(
    "heading",
    ["id", "productId", "PRODUCT_ID", "userid", "Serial No.", "row.names", "Mã căn hộ", "MSSV"],
)
@pytest.mark.parametrize("cells", ["7 3 7 9", "a b a b"])
def test_identifier_is_unused_even_if_last_and_repeated(heading, cells):
    selection = read_selection(create_table(heading, cells))
    assert get_names(selection) == ["x", "y"]
    assert f"{heading} (identifier)" in get_notes(selection)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Mã lực", "70 30 75 90"),
        ("cancer_no", "7 3 5 9"),
        ("acid", "7 3 5 9"),
        ("No. of rooms", "1 2 3 4"),
        ("NO", "0.5 1.5 2 3"),
        ("index", "100 104 104 109"),
        ("train", "10 20 0 1"),
        ("test", "1 1 0 1"),
    ],
)
def test_measurement_with_similar_name_is_used(heading, cells):
    assert get_names(read_selection(create_table(heading, cells))) == ["x", "y", heading]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("train", "1 0 1 1"),
        ("isTrain", "True False True True"),
        ("is_test", "0 1 0 0"),
        ("test", "F T F F"),
        ("set", "Train Test train train"),
        ("Tập", "training validation training training"),
    ],
)
def test_split_column_marks_held_out_rows(heading, cells):
    selection = read_selection(create_table(heading, cells))
    assert get_names(selection) == ["x", "y"]
    assert selection.is_held_out.tolist() == [False, True, False, False]
    assert get_notes(selection) == f"Rows that “{heading}” marks as held out: 1."


def test_unmarked_row_is_excluded():
    assert "line 3: “train” is empty" in get_notes(read_selection("x,y,train\n1,2,T\n2,3,\n3,5,F"))


def test_split_can_be_chosen_and_disabled():
    table = read_table("x,y,fold,train\n1,2,1,0\n2,5,0,1\n3,4,1,1\n")
    x, y, fold, train = table.columns
    assert infer_roles(table, split="none").target is train
    assert infer_roles(table, features=[train]).split is None
    selection = select_data(table, infer_roles(table, y, [x], fold))
    assert selection.is_held_out.tolist() == [False, True, False]
    with pytest.raises(UserError, match="“x” cannot mark the training rows"):
        select_data(table, infer_roles(table, split=x))


def test_text_target_needs_two_levels():
    table = read_table("x,ok,size\n1,no,s\n2,yes,m\n3,no,l\n")
    x, ok, size = table.columns
    assert get_names(select_data(table, infer_roles(table, ok, [x]))) == ["x", "ok: yes"]
    with pytest.raises(UserError, match="“size” holds no numbers"):
        select_data(table, infer_roles(table, size, [x]))


def test_indicators_count_toward_feature_limit():
    table = read_table("who,y\n" + "".join(f"n{index},{index}\n" for index in range(600)))
    with pytest.raises(UserError, match="more than 500 features"):
        select_data(table, infer_roles(table, features=table.columns[:1]))
