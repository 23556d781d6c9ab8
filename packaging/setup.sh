# shellcheck shell=bash
# Sourced by every script of the project. Progress messages go to standard error, so that
# standard output holds only the command's result. Compatible with macOS's bash 3.2.
project_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
constraints_file="$project_root/packaging/constraints.txt"
venv_directory="$project_root/.venv"
# The oldest supported Python, for which every dependency has a wheel. The installers bundle it.
python_version=$(tr -d '[:space:]' <"$project_root/.python-version")
# pip runs with --no-compile, so Python must write bytecode on first import.
unset PYTHONDONTWRITEBYTECODE
case "$OSTYPE" in
msys* | cygwin*) python="$venv_directory/Scripts/python.exe" ;;
*) python="$venv_directory/bin/python" ;;
esac

# The packages that, with their dependencies, provide Qt's system libraries.
qt_libraries=(
    libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxkbcommon0
    libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-randr0 libxcb-shape0
    libxcb-sync1 libxcb-xfixes0 libxkbcommon-x11-0
    libwayland-client0 libwayland-cursor0
)

fail() {
    echo "regviz: $*" >&2
    exit 2
}

run_as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# ensure_debian_packages NAME...: does nothing on a system without apt.
ensure_debian_packages() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    local name states missing=()
    # Debian 13 and Ubuntu 24.04 added "t64" to the names of some libraries.
    states=$(dpkg-query -W -f '<${Package} ${db:Status-Status}>' "$@" "${@/%/t64}" 2>/dev/null) || true
    for name in "$@"; do
        [[ $states == *"<$name installed>"* || $states == *"<${name}t64 installed>"* ]] || missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 -o Acquire::Retries=3)
    # One broken third-party source fails the update, but not the install.
    run_as_root "${apt[@]}" update >&2 || true
    run_as_root "${apt[@]}" install --no-install-recommends "${missing[@]}" >&2 && return
    echo "regviz: could not install them. As root, run: apt-get install ${missing[*]}" >&2
    return 2
}

# ensure_environment app|dev: creates the virtual environment of $python. dev adds the test tools.
ensure_environment() {
    if [[ $1 == dev ]]; then
        ensure_debian_packages "${qt_libraries[@]}" librsvg2-bin poppler-utils
    fi
    _is_environment_current "$1" && return
    (
        # Without the lock, concurrent first runs would clear each other's environment.
        if command -v flock >/dev/null; then flock 9; fi
        _is_environment_current "$1" || _install_environment "$1"
    ) 9<"$constraints_file" >&2 </dev/null
}

_get_environment_fingerprint() {
    echo "$project_root" # a virtual environment is not relocatable
    cat "$project_root"/{.python-version,pyproject.toml} "$constraints_file"
}

_is_environment_current() {
    local stamp="$venv_directory/complete-$1"
    [[ -x $python && -f $stamp && $(<"$stamp") == "$(_get_environment_fingerprint)" ]]
}

# The stamp files are absent while pip runs, so an interrupted install restarts from scratch.
_install_environment() {
    local base_python requirement=. fingerprint
    fingerprint=$(_get_environment_fingerprint)
    echo "Setting up $venv_directory; this takes about a minute, once."
    if _is_environment_current app; then
        rm "$venv_directory/complete-app"
    else
        base_python=$(_find_python) || fail "Python $python_version or newer is required, and none was found."
        _ensure_python_packages "$base_python" || exit
        rm -f "$venv_directory"/complete-*
        "$base_python" -m venv --clear "$venv_directory" || fail "could not create $venv_directory."
    fi
    [[ $1 == app ]] || requirement=".[dev]"
    cd "$project_root" || exit
    "$python" -m pip install --quiet --disable-pip-version-check --no-compile \
        --constraint "$constraints_file" --editable "$requirement" ||
        fail "pip could not install the dependencies. The first run needs the internet, and on a Python newer than $python_version a C compiler."
    echo "$fingerprint" | tee "$venv_directory/complete-app" >"$venv_directory/complete-$1"
}

# _ensure_python_packages PYTHON: installs what Debian packages separately from the interpreter.
_ensure_python_packages() {
    local name packages=()
    name=$("$1" -c 'import sys; print("python%d.%d" % sys.version_info[:2], end="")')
    "$1" -c "import ensurepip" 2>/dev/null || packages+=("$name-venv")
    if [[ $name != "python$python_version" ]]; then # pip compiles the dependencies that have no wheel
        packages+=(gcc libc6-dev)
        [[ $1 != /usr/bin/* ]] || packages+=("$name-dev")
    fi
    ((${#packages[@]} == 0)) || ensure_debian_packages "${packages[@]}"
}

# Prints the path of Python $python_version if it is installed, or else that of a newer one.
_find_python() {
    local directory name
    # Inside the checkout, pyenv's shims run only the Python that .python-version names.
    for directory in "$project_root" /; do
        for name in "python$python_version" python3 python $(compgen -c python3. | grep -Ex 'python3\.[0-9]+'); do
            # The base interpreter, since `python3` may be that of the environment being replaced.
            (cd "$directory" && "$name" -c "import sys
if sys.version_info < (${python_version/./, }): sys.exit(1)
sys.stdout.write(sys._base_executable)") 2>/dev/null && return
        done
    done
    return 1
}
