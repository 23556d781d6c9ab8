# shellcheck shell=bash disable=SC2154 # sourced by package.sh
# The .deb and the portable tarball, from one PyInstaller output directory.
command -v dpkg-deb >/dev/null || fail "the .deb can be built only on Debian or Ubuntu."
ensure_debian_packages binutils dpkg-dev xz-utils
if [[ $(realpath "$python") == /usr/bin/* ]]; then # Debian packages libpython separately
    ensure_debian_packages "lib$(basename "$(realpath "$python")")"
fi
package_root="$temp_directory/tree"
share_directory="$package_root/usr/share"
app_directory="$package_root/usr/lib/regviz"

# The options are copied from --help, so that the man page cannot become outdated.
generate_man_page() {
    local command
    printf '%s\n' ".TH REGVIZ 1 $(date +%F) \"regviz $version\"" .SH\ NAME \
        'regviz \- drag points and watch overfitting, ridge, lasso and cross-validation respond'
    for command in "" fit export exercises; do
        printf '%s\n' ".SH ${command:-window}" .nf | sed '1s/.*/\U&/'
        COLUMNS=72 "$app_directory/regviz" ${command:+"$command"} --help | sed 's/\\/\\e/g; s/-/\\-/g; s/^/\\\&/'
        echo .fi
    done
    printf '%s\n' ".SH EXIT STATUS" "2 after an error, whose cause is printed on standard error."
}

# Prints the Debian packages, with minimum versions, of every library that the binaries link to.
list_library_dependencies() {
    # dpkg-shlibdeps reads debian/control in its working directory.
    mkdir "$temp_directory/debian"
    touch "$temp_directory/debian/control"
    (cd "$temp_directory" && find "$app_directory" -type f \( -name '*.so*' -o -name regviz \) \
        -exec dpkg-shlibdeps -O --warnings=0 -l"$app_directory/_internal" {} +) |
        # Debian 12 declares its own release as the minimum of these two libraries. Qt's wheel
        # is built for older ones, and Ubuntu 22.04 could not satisfy those minimums.
        sed -E 's/^shlibs:Depends=//; s/(libx11-xcb1|libzstd1) \([^)]*\)/\1/g'
}

freeze_application
mkdir -p "$package_root"/{DEBIAN,usr/{bin,lib}} "$share_directory"/{doc/regviz,man/man1}
mv "$temp_directory/frozen/regviz" "$app_directory"
# Python itself is often built with debugging symbols. Stripping can corrupt the wheels' libraries.
find "$app_directory/_internal" -type f \( -name 'libpython*' -o -path '*/lib-dynload/*' \) \
    -exec strip --strip-unneeded {} +
find "$app_directory/_internal" -type f -exec chmod 644 {} +
ln -s _internal/regviz/resources/licences "$app_directory/licences"
ln -s ../lib/regviz/regviz "$package_root/usr/bin/regviz"

install -Dm644 packaging/linux/regviz.desktop -t "$share_directory/applications"
install -Dm644 packaging/linux/mime.xml "$share_directory/mime/packages/regviz.xml"
install -Dm644 regviz/resources/icons/regviz.svg -t "$share_directory/icons/hicolor/scalable/apps"
for size in 16 24 32 48 64 128 256; do
    mkdir -p "$share_directory/icons/hicolor/${size}x$size/apps"
    rsvg-convert -w "$size" regviz/resources/icons/regviz.svg -o "$share_directory/icons/hicolor/${size}x$size/apps/regviz.png"
done
generate_man_page | gzip -9n >"$share_directory/man/man1/regviz.1.gz"
(cd "$app_directory/licences" && tail -n +1 -- *) >"$share_directory/doc/regviz/copyright"

library_dependencies=$(list_library_dependencies)
cat >"$package_root/DEBIAN/control" <<END
Package: regviz
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-regviz} <${DEBEMAIL:-regviz@localhost}>
Installed-Size: $(du -sk "$package_root/usr" | cut -f1)
Depends: $library_dependencies, hicolor-icon-theme, shared-mime-info
Section: education
Priority: optional
Description: interactive pictures of regularised regression
 Drag data points and watch overfitting, ridge, SVD shrinkage, the lasso and
 cross-validation respond. In Vietnamese and English; needs no network.
END
(cd "$package_root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)

if [[ ${REGVIZ_QUICK_BUILD:-} ]]; then
    dpkg-deb --root-owner-group -Zgzip -z1 --build "$package_root" "$deb" >/dev/null
    check_artifact_sizes 60 "$deb"
else
    dpkg-deb --root-owner-group -Zxz --build "$package_root" "$deb" >/dev/null
    XZ_OPT=-T0 tar --owner=0 --group=0 --numeric-owner -cJf "$tarball" -C "$package_root/usr/lib" regviz
    check_artifact_sizes 60 "$deb" "$tarball"
fi
