# shellcheck shell=bash disable=SC2154 # sourced by package.sh
# Installs the built .deb in a minimal Debian root, tests it offline, and removes it.
((EUID == 0)) || fail "this check needs root, for debootstrap and chroot."
require_artifacts deb "$deb" "$tarball"
ensure_debian_packages debian-archive-keyring debootstrap desktop-file-utils weston
source packaging/checks/smoke-test.sh
chroot_directory="$temp_directory/system"
home_directory="$chroot_directory/home/student"

# A private mount namespace ensures that no mount remains when $temp_directory is deleted.
# run_in_chroot [NAME=VALUE]... COMMAND...
run_in_chroot() {
    # shellcheck disable=SC2016 # the inner shell expands these
    unshare --mount --pid --kill-child ${offline:+--net} bash -ec '
        mount -t proc proc "$0/proc"
        mount --bind /tmp/.X11-unix "$0/tmp/.X11-unix"
        exec chroot "$0" "$@"' "$chroot_directory" env -i PATH=/usr/sbin:/usr/bin LC_ALL=C.UTF-8 "$@"
}
run_apt_in_chroot() {
    run_in_chroot DEBIAN_FRONTEND=noninteractive apt-get -qq --no-install-recommends "$@" >"$temp_directory/apt.log" 2>&1 ||
        fail "$(tail "$temp_directory/apt.log")"
}
run_as_test_user() {
    offline=1 run_in_chroot setpriv --reuid student --regid student --clear-groups \
        env --chdir /home/student/Documents HOME=/home/student XDG_RUNTIME_DIR=/run/student "$@"
}
run_cli() { run_as_test_user regviz "$@"; }
start_regviz() { run_as_test_user DISPLAY="$DISPLAY" regviz; }
open_lecture_file() { run_as_test_user DISPLAY="$DISPLAY" regviz "$1"; }

release=${REGVIZ_DEBIAN_RELEASE:-bookworm}
debootstrap --variant=minbase "$release" "$chroot_directory" >"$temp_directory/debootstrap.log" ||
    fail "$(tail "$temp_directory/debootstrap.log")"
cp /etc/hosts "$chroot_directory/etc"
cp "$deb" "$chroot_directory/tmp/package.deb"
mkdir "$chroot_directory/tmp/.X11-unix"
run_in_chroot useradd --create-home student
run_in_chroot install -d -m 700 -o student /home/student/Documents /run/student

run_apt_in_chroot update
run_apt_in_chroot install /tmp/package.deb
! compgen -G "$chroot_directory/usr/bin/python*" || fail "the package pulled in a system Python."
! run_in_chroot LD_LIBRARY_PATH=/usr/lib/regviz/_internal find /usr/lib/regviz -type f -name '*.so*' \
    -exec ldd {} + | grep 'not found' || fail "the libraries above are missing from Depends."
desktop-file-validate "$chroot_directory/usr/share/applications/regviz.desktop"
grep -q 'application/x-regviz:\*.regviz' "$chroot_directory/usr/share/mime/globs2" || fail "the MIME type is not registered."
for command in fit export exercises; do
    zgrep -q "usage: regviz $command" "$chroot_directory/usr/share/man/man1/regviz.1.gz" || fail "the man page lacks regviz $command."
done
report_pass "installed in a minimal Debian $release with no Python, and every library is found"

run_smoke_test

XDG_RUNTIME_DIR="$chroot_directory/run/student" weston --backend=headless-backend.so --use-pixman \
    --socket=wayland-check &>/dev/null &
compositor_pid=$!
wait_until "the Wayland compositor" test -S "$chroot_directory/run/student/wayland-check"
run_in_chroot chown student /run/student/wayland-check
run_as_test_user WAYLAND_DISPLAY=wayland-check WAYLAND_DEBUG=client regviz --lesson 2>"$temp_directory/wayland.log" &
wait_until "the lesson on Wayland" grep -q 'set_title("Lesson' "$temp_directory/wayland.log"
wait_until "a frame on Wayland" grep -q 'wl_surface.*attach(wl_buffer' "$temp_directory/wayland.log"
kill "$compositor_pid"
report_pass "opened the lesson on Wayland"

run_apt_in_chroot purge regviz
! find "$chroot_directory" -iname '*regviz*' -not -path "$home_directory/*" | grep . || fail "the files above remain after the purge."
[[ -f $home_directory/Documents/check.regviz ]] || fail "the purge deleted the user's lecture."
report_pass "removed cleanly, keeping the user's files"

tar -xf "$tarball" -C "$home_directory"
run_cli() { run_as_test_user ../regviz/regviz "$@"; }
(cd "$home_directory/Documents" && test_cli)
report_pass "the portable tarball runs"
