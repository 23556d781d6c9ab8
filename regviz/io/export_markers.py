"""Recognize the files that regviz exported, by a marker in each."""

import re
from pathlib import Path
from zipfile import BadZipFile, ZipFile

CREATOR = "regviz"
PNG_CREATOR_KEY = "Software"

_HEADER_BYTE_COUNT = 65_536  # a marker follows the title, which can have 5,000 characters

# Each pattern also matches the header that regviz writes, which other editors rewrite.
_MARKER_BY_FORMAT = {
    "csv": rb"\xef\xbb\xbfstudent(.)name\1id\1answer\1tolerance\1minimum\1maximum\r\n",
    "json": rb'\[\n\{"id": "[a-z-]+", "student": "[^\n]*", "kind": "[a-z]+", "question": ',
    "moodle": rb"<\?xml [^>]*>\n<quiz>\s*<!--%b-->" % CREATOR.encode(),
    "gif": rb"GIF89a.{,1000}?!\xfe\x%02x%b\x00" % (len(CREATOR), CREATOR.encode()),
    "pdf": rb"%%PDF-.*?\n1 0 obj\n<<\n/Title \(.*?\)\n/Creator \(\xfe\xff%b\)\n"
    % CREATOR.encode("utf-16-be"),
    "png": rb"\x89PNG\r\n.{,200}?tEXt%b\x00%b" % (PNG_CREATOR_KEY.encode(), CREATOR.encode()),
    "svg": rb"<\?xml [^>]*>\n<svg [^>]*>\s*(<title>[^<]*</title>\s*)?<desc>%b</desc>"
    % CREATOR.encode(),
}


def is_exported_file(path: Path, file_format: str) -> bool:
    """Return whether `path` is a regular file of `file_format` that has regviz's marker."""
    try:
        if not path.is_file():  # reading a pipe would block
            return False
        if file_format == "pptx":
            # An editor keeps the document's properties when it saves, but not the ZIP comment.
            with ZipFile(path) as archive:
                return archive.comment == CREATOR.encode()
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTE_COUNT)
    except OSError, BadZipFile:
        return False
    return re.match(_MARKER_BY_FORMAT[file_format], header, re.DOTALL) is not None
