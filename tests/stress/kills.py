"""Kill the process while it writes a lecture: python -m tests.stress.kills COUNT"""

import hashlib
import multiprocessing
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from regviz.io.lecture_file.files import read_lecture, serialize_lecture
from regviz.state.dataset import create_dataset
from regviz.state.lecture import Lecture
from regviz.state.point_edits import shift_y
from regviz.state.presets import create_preset_scene, create_table_scene
from regviz.views.lecture import file_controller
from regviz.views.main_window import MainWindow

TIMEOUT_SECONDS = 120
FORK = multiprocessing.get_context("fork")  # so that each window starts without importing


def save_repeatedly(path, pipe):
    """Edit and save in a loop. Send each content's digest, then the duration of its write."""

    def write_and_report(path, content, write=file_controller.write_atomically):
        pipe.send(compute_digest(content))
        start = time.monotonic()
        write(path, content)
        pipe.send(time.monotonic() - start)

    file_controller.write_atomically = write_and_report
    qInstallMessageHandler(lambda *_: None)
    QApplication([])
    window = MainWindow(create_preset_scene("apartments"))
    window.open_file(path)
    while True:
        window.document.edit(lambda scene: shift_y(scene, 1.0))
        window.action_registry.actions["save"].trigger()


def compute_digest(content):
    return hashlib.sha256(content).hexdigest()


def receive_message(connection):
    if not connection.poll(TIMEOUT_SECONDS):
        raise TimeoutError(f"the saving process sent nothing for {TIMEOUT_SECONDS} s")
    return connection.recv()


def kill_during_write(path, rng):
    """Return the file's content after a kill: "old", "new", "neither", or "late" if written."""
    receiver, sender = FORK.Pipe(duplex=False)
    process = FORK.Process(target=save_repeatedly, args=(path, sender))
    process.start()
    sender.close()
    try:
        old_digest, write_seconds, new_digest = (receive_message(receiver) for _ in range(3))
        time.sleep(rng.uniform(0, write_seconds))
    finally:
        process.kill()
        process.join(TIMEOUT_SECONDS)
    read_lecture(path)
    with suppress(EOFError):
        receive_message(receiver)
        return "late"
    return {old_digest: "old", new_digest: "new"}.get(compute_digest(path.read_bytes()), "neither")


def main(kill_count, directory):
    cells = np.random.RandomState(0).standard_normal((10_000, 4))
    scene = create_table_scene(create_dataset(cells[:, :3], cells[:, 3], ("a", "b", "c"), "y"))
    (path := directory / "lecture.regviz").write_bytes(serialize_lecture(Lecture(scene)))
    outcomes, rng = Counter(), random.Random(0)
    while outcomes.total() - outcomes["late"] < kill_count:
        outcomes[kill_during_write(path, rng)] += 1
    temporary_file_count = len(list(directory.iterdir())) - 1
    print(f"{kill_count} kills: {dict(outcomes)}; {temporary_file_count} temporary files left")
    return bool(outcomes["neither"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as lecture_directory:
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        sys.exit(main(int(sys.argv[1]), Path(lecture_directory)))
