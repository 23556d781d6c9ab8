# shellcheck shell=bash disable=SC2154 # sourced by package.sh
# regviz.app in a disk image, for the CPU architecture of the build machine.
[[ $OSTYPE == darwin* ]] || fail "the macOS installer can be built only on a Mac."
disk_image="$project_root/dist/regviz-$version-macos-$(uname -m).dmg"

freeze_application
mkdir "$temp_directory/image"
mv "$temp_directory/frozen/regviz.app" "$temp_directory/image"
"$temp_directory/image/regviz.app/Contents/MacOS/regviz" export --lesson --out "$temp_directory/lesson.pdf"
ln -s /Applications "$temp_directory/image/Applications"
hdiutil create -ov -volname regviz -format ULMO -srcfolder "$temp_directory/image" "$disk_image"
check_artifact_sizes 70 "$disk_image"
