# shellcheck shell=bash disable=SC2154 # sourced by windows.sh
# Creates a Wine prefix that emulates Windows 10. Nothing built here is included in an installer.
ensure_debian_packages gcc-mingw-w64-x86-64-win32 wine wine64

export WINEPREFIX="$temp_directory/prefix" WINEDEBUG=-all
# With no mscoree and mshtml, Wine does not offer to download them.
# Python's `platform` module aborts in Wine's incomplete WMI, and has a fallback without wbemprox.
export WINEDLLOVERRIDES="mscoree,mshtml,wbemprox,winemenubuilder.exe=;ucrtbase,icuuc,mscms=n,b"
system32="$WINEPREFIX/drive_c/windows/system32"

# Python rejects the handles that Wine creates for Unix files, so its output goes through pipes.
wine() { env HOME="$home_directory" "${locale[@]}" wine "$@" </dev/null 2> >(cat >&2) | cat; }
locale=()

# Wine 8 stores a shortcut's target in the legacy code page, which lacks most Vietnamese letters.
# Under a locale named for Hindi that code page is UTF-8. Only shortcuts are handled this way.
run_wine_with_utf8() {
    local locale=(LOCPATH="$temp_directory/locales" LC_ALL=hi_IN.UTF-8)
    wine "$@"
}

run_cleanup_hook() { wineserver --kill || true; }

# list_dll_imports DLL APP_DIRECTORY: prints the functions that Qt's libraries import from DLL.
list_dll_imports() {
    find "$2/runtime/packages/PySide6" -name '*.dll' -exec x86_64-w64-mingw32-objdump -p {} + |
        awk -v library="$1" '/DLL Name:/ { is_match = tolower($3) == library; next }
            !NF { is_match = 0 }
            is_match && $2 ~ /^[0-9]+$/ { print $3 }' | sort -u
}

# create_wine_prefix APP_DIRECTORY. Wine 8 lacks four libraries that Windows 10 has and regviz needs.
create_wine_prefix() {
    local icu name
    create_conda_environment "$temp_directory/windows-libraries" --platform win-64 icu ucrt
    wine wineboot --init &>/dev/null
    wine winecfg -v win10
    wineserver --wait
    mkdir "$temp_directory/locales"
    cp -r /usr/lib/locale/C.utf8 "$temp_directory/locales/hi_IN.UTF-8"

    # A C runtime with the complex functions that NumPy calls.
    cp --remove-destination "$temp_directory/windows-libraries/ucrtbase.dll" "$system32"

    # Windows' ICU, whose functions have no version in their names.
    cp "$temp_directory/windows-libraries"/{Library/bin/{icuuc,icudt}[0-9]*,msvcp140,vcruntime140*}.dll "$system32"
    icu=$(basename "$system32"/icuuc[0-9]*.dll .dll)
    for name in $(list_dll_imports icuuc.dll "$1"); do
        echo "$name = $icu.${name}_${icu#icuuc}"
    done | link_library icuuc ""

    # Colour management, which may fail as long as its functions exist.
    list_dll_imports mscms.dll "$1" | sed 's/$/ = return_failure/' | link_library mscms "int return_failure(void) { return 0; }"

    # The random number generator that the workbook reader's Rust runtime imports.
    echo ProcessPrng | link_library bcryptprimitives '#include <windows.h>
#include <ntsecapi.h>
BOOL ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }'
}

# link_library NAME C_SOURCE: standard input lists the exports.
link_library() {
    { echo EXPORTS && cat; } >"$temp_directory/$1.def"
    echo "$2" >"$temp_directory/$1.c"
    rm -f "$system32/$1.dll"
    x86_64-w64-mingw32-gcc -shared "$temp_directory/$1.c" "$temp_directory/$1.def" -o "$system32/$1.dll"
}
