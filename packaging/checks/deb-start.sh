# shellcheck shell=bash disable=SC2154 # sourced by package.sh
# Extracts the built .deb and runs the smoke test. Unlike deb.sh, it needs no root or debootstrap.
source packaging/checks/smoke-test.sh

require_artifacts deb "$deb"
dpkg-deb --extract "$deb" "$temp_directory/unpacked"
test_executable "$temp_directory/unpacked/usr/bin/regviz"
