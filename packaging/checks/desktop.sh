# shellcheck shell=bash disable=SC2154 # sourced by the checks
# Starts a private X server and window manager, and defines functions that wait for their state.
ensure_debian_packages openbox xdotool xvfb

# wait_until DESCRIPTION COMMAND...: polls COMMAND until it succeeds, with a timeout of 60 s.
wait_until() {
    local deadline=$((SECONDS + 60))
    until "${@:2}"; do
        ((SECONDS < deadline)) || {
            save_screenshot
            fail "timed out waiting for $1. dist/failed-check.png shows the screen."
        }
        sleep 0.2
    done
}

save_screenshot() {
    "$python" -c 'import sys
from PySide6.QtGui import QGuiApplication
QGuiApplication([]).primaryScreen().grabWindow(0).save(sys.argv[1])' "$project_root/dist/failed-check.png"
}

# try_focus_window PATTERN: succeeds if a window whose title matches has the keyboard focus.
# Otherwise it requests the focus, which Wine does not restore after a file dialog.
try_focus_window() {
    local window
    for window in $(xdotool search --onlyvisible --class regviz 2>/dev/null); do
        # shellcheck disable=SC2053 # a pattern
        [[ $(xdotool getwindowname "$window" 2>/dev/null) == $1 ]] || continue
        [[ $(xdotool getactivewindow 2>/dev/null) == "$window" ]] && return
        xdotool windowactivate "$window"
    done
    return 1
}

wait_for_window() { wait_until "the window [$1]" try_focus_window "$1"; }

is_full_screen() {
    [[ $(xdotool getactivewindow getwindowgeometry 2>/dev/null) == *"Geometry: $screen_size" ]]
}

is_windowed() { ! is_full_screen; }

has_exited() { ! kill -0 "$1" 2>/dev/null; }

report_pass() { echo "ok: $*"; }

unset WAYLAND_DISPLAY QT_QPA_PLATFORM QT_SCALE_FACTOR LANGUAGE "${!XDG_@}"
export LC_ALL=C.UTF-8
screen_size=1280x800
Xvfb -displayfd 3 -screen 0 "${screen_size}x24" -nolisten tcp -noreset 3>"$temp_directory/display" 2>/dev/null &
wait_until "the X server" test -s "$temp_directory/display"
DISPLAY=:$(<"$temp_directory/display")
export DISPLAY
HOME=$temp_directory openbox --startup "touch '$temp_directory/desktop-ready'" &>/dev/null &
wait_until "the window manager" test -e "$temp_directory/desktop-ready"
