# shellcheck shell=bash disable=SC2154 # sourced by package.sh
# Installs, tests, upgrades and uninstalls the built Windows setup under Wine, then tests the zip.
require_artifacts windows "$windows_installer" "$portable_zip"
source packaging/checks/smoke-test.sh
source packaging/checks/wine.sh

home_directory="$temp_directory/home" # Wine links the Windows user's Documents to this directory's
mkdir -p "$home_directory/Documents"
"$python" -m zipfile --extract "$portable_zip" "$temp_directory/Ổ USB"
create_wine_prefix "$temp_directory/Ổ USB/regviz"

windows_directory='C:\Chương trình học\regviz'
install_directory="$WINEPREFIX/drive_c/Chương trình học/regviz"
uninstall_key='HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\regviz'
profile_directory="$WINEPREFIX/drive_c/users/$(id -un)"
shortcut="$profile_directory/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/regviz.lnk"
query_registry() { wine reg query "$@" 2>/dev/null; }
start_regviz() { run_wine_with_utf8 start /unix "$shortcut" && wineserver --wait; }
open_lecture_file() { wine start /wait "$1"; }
run_cli() { wine cmd /c regviz "$@"; }

wine reg add 'HKCU\Environment' /f /v Path /t REG_EXPAND_SZ /d '%USERPROFILE%\tools' >/dev/null
# shellcheck disable=SC2086 # NSIS reads /D to the end of the line, and rejects quotes
run_wine_with_utf8 "$windows_installer" /S /D=$windows_directory
wineserver --wait # a new session reads the new PATH
[[ $(query_registry "$uninstall_key" /v DisplayVersion) == *"$version"* ]] || fail "$uninstall_key has no DisplayVersion $version."
[[ $(x86_64-w64-mingw32-objdump -p "$install_directory/regviz.exe") == *"(Windows GUI)"* ]] ||
    fail "regviz.exe would open a console."
[[ -s $install_directory/licences/Qt.txt ]] || fail "the licences are missing."
report_pass "installed silently in $windows_directory"

# Wine ignores per-user file associations, so copy them to the machine-wide key.
for type in .regviz regviz.lecture; do
    wine reg copy "HKCU\\Software\\Classes\\$type" "HKCR\\$type" /s /f >/dev/null
done
run_smoke_test
! find "$profile_directory/AppData" -name errors.log -exec cat {} + | grep . || fail "regviz logged an error."

cp "$home_directory/Documents/check.regviz" "$install_directory/của tôi.regviz"
echo "an earlier version" >"$install_directory/licences/Qt.txt"
wine "$windows_installer" /S
wineserver --wait
cmp "$install_directory/licences/Qt.txt" "$temp_directory/Ổ USB/regviz/licences/Qt.txt"
cmp "$install_directory/của tôi.regviz" "$home_directory/Documents/check.regviz"
[[ $(query_registry 'HKCU\Software\regviz' /s) == *check.regviz* ]] || fail "the upgrade deleted the settings."
[[ $(run_cli --version) == "regviz $version"* ]] || fail "the upgrade does not run."
report_pass "upgraded in place, keeping the user's files and settings"

wine "$install_directory/uninstall.exe" /S
wineserver --wait
[[ $(ls -A "$install_directory") == "của tôi.regviz" ]] || fail "the install directory contains: $(ls -A "$install_directory")"
cmp "$install_directory/của tôi.regviz" "$home_directory/Documents/check.regviz"
[[ ! -e $shortcut ]] || fail "the uninstaller did not delete $shortcut."
for key in "$uninstall_key" 'HKCU\Software\Classes\.regviz' 'HKCU\Software\Classes\regviz.lecture'; do
    ! query_registry "$key" >/dev/null || fail "the uninstaller did not delete $key."
done
[[ $(query_registry 'HKCU\Environment' /v Path) == *' %USERPROFILE%\tools'$'\r'* ]] ||
    fail "the uninstaller did not restore PATH."
report_pass "uninstalled, keeping the user's files"

start_regviz() { wine "$temp_directory/Ổ USB/regviz/regviz.exe" "$@"; }
open_lecture_file() { start_regviz "$1"; }
run_cli() { wine "$temp_directory/Ổ USB/regviz/bin/regviz.exe" "$@"; }
run_smoke_test
report_pass "the portable zip runs"
