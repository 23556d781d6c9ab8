# shellcheck shell=bash disable=SC2154 # sourced by package.sh
# The Windows setup program and the portable zip, built on Linux from one directory.
ensure_debian_packages gcc-mingw-w64-x86-64-win32 icoutils nsis zip
app_directory="$temp_directory/regviz"
# The build string excludes the free-threaded interpreter.
python_spec="python=$python_version.*=*_cp${python_version/./}"

build_wheel
create_conda_environment "$temp_directory/windows" --platform win-64 "$python_spec"
create_conda_environment "$temp_directory/host" "$python_spec"
install_pinned --python "$temp_directory/host" --python-platform x86_64-pc-windows-msvc \
    --only-binary :all: --target "$temp_directory/site-packages" "$wheel"
install_pinned --python "$temp_directory/host" packaging

mkdir -p "$app_directory/bin"
for size in 16 24 32 48 64 256; do
    rsvg-convert -w "$size" regviz/resources/icons/regviz.svg -o "$temp_directory/$size.png"
done
icotool --create -o "$temp_directory/regviz.ico" "$temp_directory"/{16,24,32,48,64}.png --raw "$temp_directory/256.png"
x86_64-w64-mingw32-windres -I "$temp_directory" -I packaging/windows -DVERSION="$version" \
    -DVERSION_NUMBERS="${version//./,},0" packaging/windows/launcher.rc "$temp_directory/resources.o"
compile_launcher() {
    # The stack is as large as python.exe's, which Python's recursion limit assumes.
    x86_64-w64-mingw32-gcc -O2 -s -Wall -Werror -municode -Wl,--stack,4194304 \
        -DPYTHON_DLL="L\"python${python_version/./}.dll\"" \
        packaging/windows/launcher.c "$temp_directory/resources.o" "$@"
}
compile_launcher -Wl,--subsystem,windows -o "$app_directory/regviz.exe"
compile_launcher -DCONSOLE -o "$app_directory/bin/regviz.exe"

PYTHONPATH=packaging "$temp_directory/host/bin/python" packaging/windows/assemble.py \
    "$temp_directory/windows" "$temp_directory/site-packages" "$app_directory" "$temp_directory/uninstall-commands.nsh"

rm -f "$portable_zip"
# At level 9, zip also compresses the standard library's archive.
(cd "$temp_directory" && zip -qr -9 ${REGVIZ_QUICK_BUILD:+-1} "$portable_zip" regviz)
LC_ALL=C.UTF-8 makensis -V2 -WX -INPUTCHARSET UTF8 ${REGVIZ_QUICK_BUILD:+-DQUICK} -DVERSION="$version" \
    -DAPP_DIRECTORY="$app_directory" -DUNINSTALL_COMMANDS="$temp_directory/uninstall-commands.nsh" -DICON="$temp_directory/regviz.ico" \
    -DOUTPUT="$windows_installer" packaging/windows/setup.nsi
check_artifact_sizes 45 "$windows_installer" "$portable_zip"
