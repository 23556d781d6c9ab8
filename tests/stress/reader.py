"""Fuzz the lecture reader: python -m tests.stress.reader FILES [FIRST_SEED]

A mutated file must either be rejected with a `UserError`, or be saved, computed and painted.
"""

import json
import random
import sys
import traceback
import warnings
from collections import Counter
from dataclasses import astuple

from PySide6.QtCore import QSize, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from regviz.i18n import UserError
from regviz.io.lecture_file.files import parse_and_validate_lecture, serialize_lecture
from regviz.state.edits import open_tab, show_panels
from regviz.state.lecture import Lecture
from regviz.state.unsaved_changes import has_unsaved_changes
from regviz.tabs.registry import TABS
from regviz.teaching.lesson import load_lesson
from regviz.teaching.placeholders import fill_placeholders
from regviz.views.drawing.style import get_style
from regviz.views.export.formats import render_image
from regviz.views.export.page_layout import create_tab_drawing
from regviz.views.plotting.tab_layout import TabSnapshot
from regviz.views.theme import THEMES
from tests.support.lecture_helpers import VERSION_1_SAMPLE

NUMBERS = [0, 1, -1, 2, 3, 19, 20, 200, 100_000, 2**31, 2**53, 2**64, 0.5]
NUMBERS += [5e-324, 1e-300, 1e-100, 1e-12, 1e12, 1e100, -1e100, 1e200, 1e300]
TEXTS = ["", "\x00", "{x:1e9}", "wave", "blank", "data", "hold-out", "repeated", "time-ordered"]
TEXTS += ["elastic-net", "ols", *TABS]


def iter_json_entries(parent):
    for key in parent if isinstance(parent, dict) else range(len(parent)):
        yield parent, key
        if isinstance(parent[key], dict | list):
            yield from iter_json_entries(parent[key])


def mutate_values(text, rng):
    document = json.loads(text)
    for _ in range(rng.randint(1, 3)):
        parent, key = rng.choice(list(iter_json_entries(document)))
        value = parent[key]
        if rng.random() < 0.1:
            del parent[key]
        elif rng.random() < 0.1:
            parent[key] = rng.choice([None, [], {}, [value], "x", 1, True])
        elif isinstance(value, bool):
            parent[key] = not value
        elif isinstance(value, list):
            parent[key] = rng.choices(value, k=rng.randint(0, len(value) + 1) * bool(value))
        else:
            parent[key] = rng.choice(TEXTS if isinstance(value, str) else NUMBERS)
    return json.dumps(document).encode()


def mutate_bytes(text, rng):
    start, source_offset = rng.randrange(len(text)), rng.randrange(len(text))
    replacement = rng.choice(
        [b"", rng.randbytes(2), text[source_offset : source_offset + 9], b"9", b"-", b"e99"]
    )
    return text[:start] + replacement + text[start + rng.choice([0, 1, 30]) :]


def exercise_lecture(lecture, rng):
    """Save and reopen `lecture`, fill its placeholders and render its scenes."""
    has_unsaved_changes(lecture, parse_and_validate_lecture(serialize_lecture(lecture)))
    for slide in lecture.slides:
        for text in astuple(slide.get_text("vi")):
            fill_placeholders(text, slide.scene, "vi")
    for scene in (lecture.scene, *(slide.scene for slide in lecture.slides)):
        tab = rng.choice(list(TABS))
        panels = ("data", *rng.sample(list(TABS[tab].panels)[1:], 2))
        for rendered_scene in (scene, show_panels(open_tab(scene, tab), panels)):
            style = get_style(THEMES["light"], "vi", 1.0)
            render_image(
                create_tab_drawing(TabSnapshot.from_scene(rendered_scene), QSize(550, 300), style)
            )


def main(file_count, first_seed):
    counts, failures = Counter(), Counter()

    def record_failure(failure, details=""):
        failures[failure] += 1
        if failures[failure] == 1:
            print(f"seed {seed}: {failure}\n{details}", flush=True)

    QApplication(["regviz", "-platform", "offscreen"])
    qInstallMessageHandler(lambda _kind, _context, text: record_failure(text))
    warnings.simplefilter("error")
    sample_slides = [load_lesson()[index] for index in (1, 2, 7)]
    originals = [VERSION_1_SAMPLE.read_bytes()] * 3 + [
        serialize_lecture(Lecture(slide.scene, (slide,), 0)) for slide in sample_slides
    ]
    for seed in range(first_seed, first_seed + file_count):
        rng = random.Random(seed)
        mutate = rng.choice([mutate_values, mutate_bytes])
        try:
            try:
                lecture = parse_and_validate_lecture(mutate(rng.choice(originals), rng))
            except UserError:
                counts["refused"] += 1
            else:
                counts["accepted"] += 1
                exercise_lecture(lecture, rng)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            details = "".join(traceback.format_exception(error, limit=-4))
            record_failure(f"{type(error).__name__} at {frame.filename}:{frame.lineno}", details)
    print(
        f"{file_count} files: {dict(counts)}; {failures.total()} failures, {len(failures)} distinct"
    )
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0))
