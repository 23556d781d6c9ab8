"""Orange's times, from a script outside the repository that also installs Orange."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

TIMER_SCRIPT = Path(__file__).resolve().parents[3] / "shared" / "peers" / "orange_timing.py"


def measure_orange():
    """Return frame_ms for each case, start_s and resident_mib; None if there is no timer."""
    if not TIMER_SCRIPT.is_file():
        return None
    command = [sys.executable, "-m", "uv", "run", "--quiet", "--compile-bytecode", "--script"]
    return json.loads(subprocess.check_output([*command, TIMER_SCRIPT], cwd=TIMER_SCRIPT.parent))


@cache
def get_first_measurement():
    if (measurement := measure_orange()) is None:
        print(f"\nOrange is not measured, since {TIMER_SCRIPT} is missing.")
    return measurement
