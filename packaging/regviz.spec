# The PyInstaller spec for Linux and macOS. It requires regviz installed from its wheel.
import sys
import sysconfig
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.append(SPECPATH)
from contents import UNUSED_MODULES, is_bundled, read_dependency_licenses

from regviz import __version__

IS_MACOS = sys.platform == "darwin"
site_packages = Path(sysconfig.get_path("platlib"))

license_directory = Path(workpath, "licences")
license_directory.mkdir(parents=True)
python_license = Path(sysconfig.get_path("stdlib"), "LICENSE.txt").read_text("utf-8")
for name, text in [("Python.txt", python_license), *read_dependency_licenses(site_packages)]:
    (license_directory / name).write_text(text, "utf-8")

analysis = Analysis(
    ["launch.py"],
    datas=[
        *collect_data_files("regviz.resources"),
        # Fonts and the table of LaTeX symbols.
        *collect_data_files("ziamath"),
        *collect_data_files("ziafont"),
        *collect_data_files("latex2mathml"),
        *collect_data_files("pptx", subdir="templates"),
        (str(license_directory), "regviz/resources/licences"),
    ],
    # chardet is compiled, so PyInstaller cannot read its imports.
    hiddenimports=[
        *collect_submodules("regviz"),
        *collect_submodules("chardet"),
        "ziamath.fonts",
        "ziafont.fonts",
    ],
    excludes=list(UNUSED_MODULES),
    # python-pptx opens oxml/../templates, which needs its directories to exist.
    module_collection_mode={"pptx": "pyc"},
)
if not IS_MACOS:
    # The system's own X11, font and C++ libraries are the ones that match its drivers.
    analysis.exclude_system_libraries(["libpython*"])
    # A conda Python has private copies of the GCC libraries, which would shadow the system's.
    analysis.binaries = [
        entry for entry in analysis.binaries if not entry[0].startswith(("libgcc_s.", "libstdc++."))
    ]
    # Its pyexpat needs its own Expat, but PyInstaller finds the system's through Fontconfig.
    for library in Path(sys.base_prefix, "lib").glob("libexpat.so.1"):
        analysis.binaries.append((library.name, str(library), "BINARY"))


def filter_entries(entries):
    return [
        (name, source, entry_type)
        for name, source, entry_type in entries
        if is_bundled(Path(name)) and (entry_type != "SYMLINK" or is_bundled(Path(source)))
    ]


executable = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="regviz",
    console=not IS_MACOS,
    argv_emulation=IS_MACOS,  # Finder names the double-clicked file in an event, not an argument
)
collection = COLLECT(
    executable, filter_entries(analysis.binaries), filter_entries(analysis.datas), name="regviz"
)

if IS_MACOS:
    from PySide6.QtGui import QImage

    icon_path = str(Path(workpath, "regviz.icns"))
    icon_image = QImage(str(site_packages / "regviz/resources/icons/regviz.svg"))
    if not icon_image.save(icon_path):
        raise SystemExit(f"could not convert regviz.svg to {icon_path}")
    BUNDLE(
        collection,
        name="regviz.app",
        icon=icon_path,
        bundle_identifier="regviz.app",
        version=__version__,
        info_plist={
            "CFBundleLocalizations": ["en", "vi"],
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "regviz lecture",
                    "CFBundleTypeExtensions": ["regviz"],
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                }
            ],
        },
    )
