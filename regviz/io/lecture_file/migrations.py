"""Upgrade the JSON of an older file format version to the current schema.

A new optional key needs no migration. For any other change, increment `schema.VERSION` and add
the function that converts the previous version to `MIGRATIONS`.
"""

from collections.abc import Callable

import msgspec

from regviz.teaching.formulas import escape_formula_delimiters

# Top-level values stay encoded, so that a migration decodes only those that it changes.
type RawLecture = dict[str, msgspec.Raw]


def _escape_strings(value: object, depth: int) -> object:
    """Escape the strings that are `depth` objects deep in `value`."""
    match value:
        case str() if depth == 0:
            return escape_formula_delimiters(value)
        case dict() if depth > 0:
            return {key: _escape_strings(item, depth - 1) for key, item in value.items()}
        case _:
            return value


def _migrate_version_1(lecture: RawLecture) -> RawLecture:
    """Version 1 has no formulas, so a formula delimiter in its text is literal."""
    slides = msgspec.json.decode(lecture.get("scenes", b"null"))
    if not isinstance(slides, list):
        return lecture  # the reader reports it
    for slide in slides:
        if isinstance(slide, dict) and "words" in slide:
            slide["words"] = _escape_strings(slide["words"], depth=2)
    return lecture | {"scenes": msgspec.Raw(msgspec.json.encode(slides))}


# The function at key N converts version N to version N + 1.
MIGRATIONS: dict[int, Callable[[RawLecture], RawLecture]] = {1: _migrate_version_1}


def migrate_json(content: bytes, source_version: int, target_version: int) -> bytes:
    """Return `content`, a file of `source_version`, converted to `target_version`."""
    if source_version == target_version:
        return content
    lecture = msgspec.json.decode(content, type=dict[str, msgspec.Raw])
    for version in range(source_version, target_version):
        lecture = MIGRATIONS[version](lecture)
    return msgspec.json.encode({**lecture, "version": target_version})
