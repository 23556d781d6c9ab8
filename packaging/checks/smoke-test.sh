# shellcheck shell=bash disable=SC2154 # sourced by the checks
# Tests an installed regviz with real mouse and keyboard events. The caller sets home_directory
# to the test user's home, and defines three functions, which run in $home_directory/Documents:
#   start_regviz            opens the window, and returns when it has closed
#   open_lecture_file FILE  the same, as a double click on FILE would
#   run_cli ARG...          runs `regviz ARG...`
source packaging/checks/desktop.sh

run_smoke_test() {
    mkdir -p "$home_directory/Documents"
    pushd "$home_directory/Documents" >/dev/null || exit
    rm -f check.regviz table.regviz
    "$python" -c 'import openpyxl
workbook = openpyxl.Workbook()
for row in [("Diện tích", "Giá"), (10, 7), (20, 12), (30, 17)]:
    workbook.active.append(row)
workbook.save("table.xlsx")
open("table.csv", "w", encoding="utf-16").write("Diện tích;Giá\n10;7,0\n20;12,0\n30;17,0\n")'
    test_point_editing
    test_file_opening
    test_cli
    popd >/dev/null || exit
    ! find "$home_directory" -name errors.log -exec cat {} + | grep . || fail "regviz logged an error."
}

test_point_editing() {
    start_regviz &
    wait_for_window regviz
    wait_until "a click to add a point" try_add_point
    xdotool key ctrl+s
    choose_file Save check.regviz
    wait_for_window "check – regviz"
    assert_saved_points check.regviz 'len(rows) == 5 and rows[4][1] < 1'
    xdotool mousemove 520 580 mousedown 1 mousemove 520 400 mousemove 520 250 mouseup 1
    save_modified_lecture check
    assert_saved_points check.regviz 'len(rows) == 5 and rows[4][1] > 3'
    xdotool key F5
    wait_until "the presentation" is_full_screen
    xdotool key Escape
    wait_until "the presentation to end" is_windowed
    wait_for_window "check – regviz"
    quit_regviz $!
    report_pass "opened the window, added a point, dragged it, saved the lecture and presented it"
}

# A click before the first paint is ignored. The delay prevents a double click.
try_add_point() {
    xdotool mousemove 520 580 click 1 sleep 0.6
    try_focus_window 'regviz\*'
}

test_file_opening() {
    cp -p check.regviz "Bài giảng.regviz"
    open_lecture_file "Bài giảng.regviz" &
    wait_for_window "Bài giảng – regviz"
    xdotool key ctrl+o
    choose_file Open table.xlsx
    wait_for_window "Preview of table.xlsx*"
    xdotool key Return
    wait_for_window 'Bài giảng\* – regviz'
    xdotool key ctrl+s
    wait_for_window regviz # the table replaced the lecture's points, so Save offers Save as
    xdotool key Return
    choose_file Save table.regviz
    wait_for_window "table – regviz"
    assert_saved_points table.regviz 'rows == [[10, 7], [20, 12], [30, 17]]'
    cmp check.regviz "Bài giảng.regviz"
    quit_regviz $!
    report_pass "opened a lecture and an xlsx file"
}

test_cli() {
    local table
    for table in table.xlsx table.csv; do
        run_cli fit "$table" --predict 40 --json | "$python" -c 'import json, sys
fit = json.load(sys.stdin.buffer)
assert fit["target"] == "Giá" and abs(fit["predictions"][0] - 22) < 1e-9, fit'
    done
    run_cli export --lesson --lang vi --out "Bài học.pdf"
    [[ $(pdftotext "Bài học.pdf" -) == *"Diện tích"* ]] || fail "the lesson is not in Vietnamese."
    [[ $(pdffonts "Bài học.pdf") == *Inter* ]] || fail "the lesson is not set in Inter."
    run_cli export "Bài giảng.regviz" --lang vi --out "Bài giảng.pptx"
    "$python" -c 'import pptx, sys
(slide,) = pptx.Presentation(sys.argv[1]).slides
assert slide.shapes[-1].image.size[0] > 2000' "Bài giảng.pptx" || fail "the PPTX lacks its picture."
    report_pass "fitted xlsx and CSV files and exported a PDF and a PPTX from a terminal, in Vietnamese"
    run_cli exercises --student "Đức 01" --only ridge-slope --answers --format json | "$python" -c 'import json, sys
[exercise] = json.load(sys.stdin.buffer)
assert abs(exercise["answer"] - 0.021) < 1e-9, exercise'
    run_cli exercises --variants 2 --lang vi --format pdf --out "Bài tập.pdf"
    [[ $(pdftotext "Bài tập.pdf" -) == *"Độ dốc ridge"* ]] || fail "the sheets lack an exercise."
    run_cli exercises --only large-lambda --format moodle --out moodle.xml
    grep -q 'encoding="base64">iVBOR' moodle.xml || fail "the question bank lacks its PNG."
    report_pass "wrote a student's pinned exercise, sheets and a question bank"
    test_formula_and_gif_export
}

# A formula that cannot be typeset is drawn as its LaTeX source, with no error.
test_formula_and_gif_export() {
    "$python" -c 'import json
lecture = json.load(open("check.regviz", encoding="utf-8"))
scene = lecture["screen"]
words = {"en": {"text": r"Before \(\frac{\alpha}{2}\) after"}}
lecture["scenes"] = [{"words": words, "scene": scene, "steps": [{"scene": scene | {"degree": 2}}]}]
json.dump(lecture, open("formula.regviz", "w"))'
    run_cli export formula.regviz --lang en --out formula.pdf
    local pdf_text
    pdf_text=$(pdftotext formula.pdf -)
    [[ $pdf_text == *Before*after* && $pdf_text != *frac* ]] || fail "the formula was not typeset."
    run_cli export formula.regviz --lang en --format gif --out animations
    "$python" -c 'from PIL import Image
assert Image.open("animations/scene-01.gif").n_frames > 1' || fail "the GIF is not animated."
    report_pass "typeset a formula and exported an animated GIF"
}

# choose_file DIALOG NAME
choose_file() {
    wait_for_window "$1"
    xdotool key Home shift+End type --args 1 "$2" key Return
}

save_modified_lecture() {
    wait_for_window "$1\\* – regviz"
    xdotool key ctrl+s
    wait_for_window "$1 – regviz"
}

# assert_saved_points LECTURE CONDITION: asserts a Python expression over `rows`, the saved points.
assert_saved_points() {
    "$python" -c 'import json, sys
lecture = json.load(open(sys.argv[1], encoding="utf-8"))
rows = lecture["tables"][lecture["datasets"][lecture["screen"]["dataset"]]["table"]]
assert '"$2"', rows' "$1"
}

quit_regviz() {
    xdotool key ctrl+q
    wait_until "regviz to quit" has_exited "$1"
    wait "$1" || fail "regviz exited with status $?."
}

# test_executable PATH: runs the smoke test on a native executable, with a new home directory.
test_executable() {
    executable=$1
    home_directory=$(mktemp -d "$temp_directory/Người dùng XXXX")
    run_cli() { HOME=$home_directory "$executable" "$@"; }
    start_regviz() { run_cli; }
    open_lecture_file() { run_cli "$1"; }
    run_smoke_test
}
