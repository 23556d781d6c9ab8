"""Drive the window at random: python -m tests.stress.window STEPS [FIRST_SEED]"""

import os
import sys
import tempfile
import traceback
import warnings
from collections import Counter


def main(step_count, first_seed):
    from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
    from hypothesis.stateful import run_state_machine_as_test
    from PySide6.QtCore import qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    from tests.support.window_state_machine import WindowStateMachine

    failures = Counter()

    def record_failure(text, details=""):
        failures[text] += 1
        if failures[text] == 1:
            print(f"seed {current_seed}: {text}\n{details}", flush=True)

    def record_exception(_type, error, trace):
        frame = traceback.extract_tb(trace)[-1]
        details = "".join(traceback.format_exception(error, limit=-5))
        record_failure(f"{type(error).__name__} at {frame.filename}:{frame.lineno}", details[:2500])

    def record_qt_message(_type, _context, text):
        if not text.startswith("This plugin does not support"):
            record_failure(text)

    app = QApplication(["regviz"])
    warnings.simplefilter("error")
    sys.excepthook = record_exception
    qInstallMessageHandler(record_qt_message)
    run_settings = settings(
        max_examples=4,
        stateful_step_count=150,
        phases=[Phase.generate],
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    current_seed = first_seed
    while WindowStateMachine.step_count < step_count:
        try:
            run_state_machine_as_test(seed(current_seed)(WindowStateMachine), settings=run_settings)
        except Exception:
            record_exception(*sys.exc_info())
        current_seed += 1
        if current_seed % 10 == 0:
            print(f"{WindowStateMachine.step_count} steps", flush=True)
    print(
        f"{WindowStateMachine.step_count} steps, {failures.total()} failures, "
        f"{len(failures)} distinct"
    )
    app.quit()
    return bool(failures)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(QT_QPA_PLATFORM="offscreen", OPENBLAS_NUM_THREADS="1")
        os.environ["WAKEPY_FAKE_SUCCESS"] = "1"  # do not inhibit the desktop's screen saver
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        sys.exit(main(int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0))
