# shellcheck shell=bash disable=SC2154 # sourced by package.sh
# Installs regviz with pip, pipx and uv, without the pinned versions, and tests each install.
source packaging/checks/smoke-test.sh

oldest_python=$(head -1 <<<"$supported_pythons")
newest_python=$(tail -1 <<<"$supported_pythons")
build_wheel
sources=("$wheel" "$project_root/dist/regviz-$version.tar.gz" "git+file://${project_root// /%20}")
for release in "$oldest_python" "$newest_python"; do
    uv venv --python "$release" "$temp_directory/$release"
done
uv venv --python "$python" "$temp_directory/pipx"
uv pip install --python "$temp_directory/pipx" pipx

# Each installs the command at $install_directory/bin/regviz. Arguments: PYTHON SOURCE.
install_with_pip() {
    "$1" -m venv "$install_directory"
    "$install_directory/bin/pip" install --quiet --no-compile "$2"
}
install_with_pipx() {
    PIPX_HOME=$install_directory PIPX_BIN_DIR=$install_directory/bin PIPX_MAN_DIR=$install_directory/man \
        "$temp_directory/pipx/bin/pipx" install --quiet --python "$1" "$2"
}
install_with_uv() {
    UV_TOOL_DIR=$install_directory/tools UV_TOOL_BIN_DIR=$install_directory/bin \
        uv tool install --python "$1" "$2"
}

# Nine installs pair every tool with every source, and each tool and source with both Pythons.
install_directory="$temp_directory/installed"
releases=("$newest_python" "$oldest_python")
install_count=0
for tool in pip pipx uv; do
    for source in "${sources[@]}"; do
        release=${releases[install_count++ % 2]}
        echo "== $tool, Python $release, ${source#"$project_root/"}"
        (cd "$temp_directory" && "install_with_$tool" "$temp_directory/$release/bin/python" "$source") >"$temp_directory/log" 2>&1 ||
            fail "$(tail "$temp_directory/log")"
        test_executable "$install_directory/bin/regviz"
        rm -rf "$install_directory"
    done
done

echo "== The lowest declared versions, Python $oldest_python"
uv venv --python "$temp_directory/$oldest_python/bin/python" "$install_directory"
uv pip install --python "$install_directory" --resolution lowest-direct --requirements pyproject.toml
uv pip install --python "$install_directory" --no-deps "$wheel"
uv pip freeze --python "$install_directory"
test_executable "$install_directory/bin/regviz"
