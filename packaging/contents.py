"""The files that the installers exclude, and the license texts that they must include."""

import re
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path, PurePath

from packaging.requirements import Requirement

UNUSED_MODULES = (
    *("_hashlib", "_ssl", "ssl", "_sqlite3", "sqlite3", "_tkinter", "tkinter", "turtle"),
    *("_curses", "curses", "readline", "_uuid", "asyncio", "_asyncio", "xmlrpc", "pydoc_data"),
    "_zstd",
    *("ensurepip", "idlelib", "turtledemo", "test", "venv", "setuptools", "pkg_resources"),
    *("numpy.f2py", "numpy._pyinstaller"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter", "pyqtgraph.flowchart"),
    "PySide6.scripts",
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"),
    *(
        "PIL._imagingmorph",
        "PIL.AvifImagePlugin",
        "PIL.WebPImagePlugin",
        "PIL.ImageQt",
        "PIL.ImageTk",
    ),
    *("lxml.html", "lxml.isoschematron", "lxml.objectify", "lxml.sax", "lxml.includes"),
)
_UNUSED_FILES = re.compile(
    r"""(^|/)(tests|include|__pycache__)/
    | \.(pyi|pxd|lib|a|h|c|exe|pdb)$
    | ^PySide6/(Qt/)?(translations|qml|metatypes|typesystems|glue|doc|resources|lib/cmake)/
    | \.dist-info/(?!METADATA$) | ^pyqtgraph/icons/peegee/
    | ^instrumented/ | ^_(ctypes_)?test\w*\.pyd$  # CPython's profiling build and test modules
    # Only the excluded Pillow modules link to these libraries.
    | (^|/)lib(avif|brotli\w+|freetype|harfbuzz|lcms2|png16|sharpyuv|webp\w*)-[0-9a-f]{8}\.so
    | (vcamp|vccorlib|vcomp)140 | opengl32sw | pyside6qml""",
    re.VERBOSE,
)
# pyqtgraph imports the two OpenGL modules, though regviz draws without them.
_QT_LIBRARIES = {
    *("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets"),
    *("DBus", "XcbQpa", "WaylandClient"),
}
_QT_PLUGINS = {
    *("qwindows", "qcocoa", "qxcb", "qwayland", "qoffscreen"),  # `export` draws offscreen
    *("xdg-shell", "bradient", "adwaita", "qxdgdesktopportal"),
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),  # typing Vietnamese
    *("qsvg", "qsvgicon"),
}
# The distributions whose license is a file in regviz/resources/licences, and not in their wheel.
_VENDORED_LICENSE_FILES = {
    "PySide6_Essentials": "Qt.txt",
    "shiboken6": "Qt.txt",
    "latex2mathml": "latex2mathml.txt",
}


def is_bundled(path: PurePath) -> bool:
    """Return whether installers include a file. `path` is relative to an entry of sys.path."""
    if path.parts[0] == "regviz":
        return "__pycache__" not in path.parts
    module = ".".join(path.parts)
    if _UNUSED_FILES.search(path.as_posix()) or any(
        module.startswith(f"{name}.") for name in UNUSED_MODULES
    ):
        return False
    if path.parts[0] == "PySide6" and "plugins" in path.parts:
        return path.stem.removeprefix("lib") in _QT_PLUGINS
    qt_library = re.search(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w*)", path.as_posix())
    return path.parts[0] == "pyqtgraph" or not qt_library or qt_library[1] in _QT_LIBRARIES


def read_dependency_licenses(
    site_packages: Path, markers: dict[str, str] | None = None
) -> Iterator[tuple[str, str]]:
    """Yield a file name and the license text for each dependency whose license regviz lacks.

    `markers` overrides the environment markers when the target platform is not the current one.
    """
    names = _collect_dependencies("regviz", site_packages, {"extra": ""} | (markers or {}))
    for name in sorted(names):
        if file_name := _VENDORED_LICENSE_FILES.get(name):
            if not (site_packages / "regviz/resources/licences" / file_name).is_file():
                raise LookupError(
                    f"the license file {file_name} of {name} is not in regviz's wheel"
                )
            continue
        distribution = _find_distribution(name, site_packages)
        texts = [
            f"--- {file.as_posix().partition('.dist-info/')[2]}\n\n{file.read_text('utf-8')}"
            for file in distribution.files or ()
            if re.search(r"\.dist-info/.*(licen[cs]e|copying)", file.as_posix(), re.IGNORECASE)
        ]
        if not texts:
            raise LookupError(f"the distribution {name} in {site_packages} has no license file")
        heading = f"{name} {distribution.version}"
        yield f"{name.replace('_', '-')}.txt", "\n\n".join([heading, *texts])


def _collect_dependencies(name: str, site_packages: Path, markers: dict[str, str]) -> set[str]:
    """Return the names of a distribution's direct and transitive dependencies."""
    direct_names = {
        _find_distribution(requirement.name, site_packages).name
        for requirement in map(Requirement, _find_distribution(name, site_packages).requires or ())
        if not requirement.marker or requirement.marker.evaluate(markers)
    }
    return direct_names.union(
        *(_collect_dependencies(direct, site_packages, markers) for direct in direct_names)
    )


def _find_distribution(name: str, site_packages: Path) -> Distribution:
    return next(iter(distributions(name=name, path=[str(site_packages)])))
