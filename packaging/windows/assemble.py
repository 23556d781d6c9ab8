"""Assemble the Windows "runtime" directory, and write the uninstaller's delete commands.

Usage: assemble.py PYTHON_PREFIX SITE_PACKAGES APP_DIRECTORY UNINSTALL_SCRIPT. Run it with the
Python version being bundled: modules are stored as bytecode, which a read-only drive cannot cache.
"""

import json
import py_compile
import shutil
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from contents import is_bundled, read_dependency_licenses

PACKAGING_DIRECTORY = Path(__file__).parents[1]
PYTHON_NAME = "python{}{}".format(*sys.version_info)
# The files of each conda package that Python needs, outside Lib and DLLs.
NATIVE_FILES = {
    "python": [f"{PYTHON_NAME}.dll", "python3.dll"],
    "vc14_runtime": ["vcruntime140.dll", "vcruntime140_1.dll"],
    "bzip2": ["Library/bin/libbz2.dll"],
    "libexpat": ["Library/bin/libexpat.dll"],
    "libffi": ["Library/bin/ffi-8.dll"],
    "liblzma": ["Library/bin/liblzma.dll"],
    "libmpdec": ["Library/bin/libmpdec-4.dll"],
    "libzlib": ["Library/bin/zlib.dll"],
}
WINDOWS_MARKERS = {"os_name": "nt", "sys_platform": "win32", "platform_system": "Windows"}


def copy_bundled_files(source_directory: Path, target_directory: Path) -> None:
    for file in source_directory.rglob("*"):
        relative_path = file.relative_to(source_directory)
        if relative_path.parts[0] in ("site-packages", "bin"):
            continue
        if not file.is_file() or not is_bundled(relative_path):
            continue
        (target_directory / relative_path).parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".py":
            compile_module(file, relative_path, target_directory)
        else:
            shutil.copyfile(file, target_directory / relative_path)


def compile_module(file: Path, relative_path: Path, target_directory: Path) -> None:
    bytecode_path = target_directory / relative_path.with_suffix(".pyc")
    py_compile.compile(str(file), str(bytecode_path), relative_path.as_posix(), doraise=True)


def read_native_licenses(python_prefix: Path) -> Iterator[tuple[str, str]]:
    """Yield a file name and the license text for each conda package in NATIVE_FILES."""
    for record in (python_prefix / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text("utf-8"))
        if package["name"] in NATIVE_FILES:
            license_directory = Path(package["extracted_package_dir"], "info", "licenses")
            texts = [
                file.read_text("utf-8", "replace")
                for file in sorted(license_directory.rglob("*"))
                if file.is_file() and file.suffix.lower() != ".rtf"
            ]
            heading = f"{package['name']} {package['version']}: {package['license']}"
            yield f"{package['name'].replace('_', '-')}.txt", "\n\n".join([heading, *texts])


def generate_uninstall_commands(app_directory: Path) -> Iterator[str]:
    """Yield NSIS commands that delete only the installed files, and then empty directories."""
    for path in sorted(app_directory.rglob("*"), reverse=True):
        name = "\\".join(path.relative_to(app_directory).parts).replace("$", "$$")
        yield f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n'


def main(
    python_prefix: Path, site_packages: Path, app_directory: Path, uninstall_script: Path
) -> None:
    runtime_directory = app_directory / "runtime"
    package_directory = runtime_directory / "packages"
    stdlib_directory = site_packages.with_name("standard-library")
    copy_bundled_files(python_prefix / "DLLs", runtime_directory)
    for names in NATIVE_FILES.values():
        for name in names:
            shutil.copy(python_prefix / name, runtime_directory)
    copy_bundled_files(python_prefix / "Lib", stdlib_directory)
    # The archive is uncompressed, because the installer compresses it.
    with zipfile.ZipFile(runtime_directory / f"{PYTHON_NAME}.zip", "w") as archive:
        for file in sorted(stdlib_directory.rglob("*.pyc")):
            archive.write(file, file.relative_to(stdlib_directory))
    # With this file, Python ignores environment variables, the registry and other installations.
    (runtime_directory / f"{PYTHON_NAME}._pth").write_text(f"{PYTHON_NAME}.zip\n.\npackages\n")

    copy_bundled_files(site_packages, package_directory)
    for script in ("launch.py", "windows/windows_launch.py"):
        file = PACKAGING_DIRECTORY / script
        compile_module(file, Path(file.name), package_directory)
    license_directory = package_directory / "regviz" / "resources" / "licences"
    for name, text in (
        *read_native_licenses(python_prefix),
        *read_dependency_licenses(site_packages, WINDOWS_MARKERS),
    ):
        (license_directory / name).write_text(text, "utf-8")
    shutil.copytree(license_directory, app_directory / "licences")
    uninstall_script.write_text("".join(generate_uninstall_commands(app_directory)), "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
