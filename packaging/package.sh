#!/usr/bin/env bash
# Builds an installer into dist/, or checks one. See docs/packaging.md.
# shellcheck disable=SC2034 # the sourced scripts use these variables
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

case "$*" in
wheel) script="" ;;
deb) script=linux/build.sh ;;
windows | macos) script=$1/build.sh ;;
"check wheel" | "check python" | "check deb" | "check deb-start" | "check windows") script=checks/$2.sh ;;
*) fail "usage: ./run package wheel|deb|windows|macos, or ./run package check wheel|python|deb|deb-start|windows" ;;
esac

ensure_environment dev
cd "$project_root"
umask 022
version=$("$python" -c 'import regviz; print(regviz.__version__, end="")')
wheel="$project_root/dist/regviz-$version-py3-none-any.whl"
deb="$project_root/dist/regviz_${version}_$(dpkg --print-architecture 2>/dev/null || true).deb"
tarball="$project_root/dist/regviz-$version-linux-$(uname -m).tar.xz"
windows_installer="$project_root/dist/regviz-$version-windows-setup.exe"
portable_zip="$project_root/dist/regviz-$version-windows-portable.zip"
supported_pythons=$(sed -n 's/.*Python :: \(3\.[0-9]*\)".*/\1/p' pyproject.toml)
mkdir -p dist
temp_directory=$(mktemp -d)

run_cleanup_hook() { :; } # a sourced script may override it
clean_up() {
    run_cleanup_hook
    # shellcheck disable=SC2046 # one word for each process id
    kill $(jobs -p) 2>/dev/null || true
    rm -rf "$temp_directory"
}
trap clean_up EXIT

uv() { "$python" -m uv --quiet "$@"; }

# The wheel is built from the sdist, which excludes stale files from earlier builds.
build_wheel() {
    uv build --python "$python" --build-constraints packaging/constraints.txt --out-dir dist
}

# install_pinned UV_OPTION... REQUIREMENT. uv would split a constraints path at its spaces.
install_pinned() { uv pip install --constraints packaging/constraints.txt "$@"; }

# create_conda_environment DIRECTORY OPTION... PACKAGE...
create_conda_environment() {
    command -v micromamba >/dev/null || fail "micromamba is required. See docs/packaging.md."
    micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@" >&2
}

# Writes the application, with its bundled interpreter, to $temp_directory/frozen.
freeze_application() {
    build_wheel
    uv venv --python "$python" "$temp_directory/venv"
    install_pinned --python "$temp_directory/venv" "${wheel}[freeze]"
    "$temp_directory/venv/bin/pyinstaller" --log-level WARN --distpath "$temp_directory/frozen" \
        --workpath "$temp_directory/work" packaging/regviz.spec
}

# require_artifacts TARGET FILE...
require_artifacts() {
    ls "${@:2}" >/dev/null || fail "run ./run package $1 first."
}

# check_artifact_sizes MAX_MEGABYTES INSTALLER OTHER_FILE...
check_artifact_sizes() {
    local file
    for file in "${@:2}"; do
        echo "${file#"$project_root/"}: $((($(wc -c <"$file") + 500000) / 1000000)) MB"
    done
    [[ ${REGVIZ_QUICK_BUILD:-} ]] || (($(wc -c <"$2") <= $1 * 1000000)) || fail "$2 exceeds the limit of $1 MB."
}

if [[ $script ]]; then
    # shellcheck source=/dev/null
    source "packaging/$script"
else
    build_wheel
fi
