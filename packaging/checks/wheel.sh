# shellcheck shell=bash disable=SC2154 # sourced by package.sh
# Builds the wheel, then installs and tests it outside the checkout on each supported Python.
source packaging/checks/smoke-test.sh

build_wheel
missing_files=$(comm -23 <(git ls-files regviz | sort) \
    <("$python" -m zipfile --list "$wheel" | cut -d' ' -f1 | sort))
[[ -z $missing_files ]] || fail "the wheel lacks: $missing_files"
report_pass "the wheel holds every module and resource"

for release in $supported_pythons; do
    echo "== Python $release"
    uv venv --python "$release" "$temp_directory/$release"
    install_pinned --python "$temp_directory/$release" "$wheel"
    test_executable "$temp_directory/$release/bin/regviz"
done
