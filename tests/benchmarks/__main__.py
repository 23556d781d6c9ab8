"""Print the benchmarks as Markdown tables: python -m tests.benchmarks [BENCHMARK ...]"""

import os
import sys
import tempfile
from importlib import import_module

BENCHMARK_NAMES = (
    "frames",
    "presenting_4k",
    "transitions",
    "start_up",
    "fitting",
    "subsets",
    "panels",
    "actions",
    "memory",
    "endurance",
)


def main(names):
    if unknown_names := set(names) - set(BENCHMARK_NAMES):
        print(
            f"regviz: no benchmark {min(unknown_names)}. Try: {', '.join(BENCHMARK_NAMES)}.",
            file=sys.stderr,
        )
        return 2
    with tempfile.TemporaryDirectory() as home_directory:
        # Set before NumPy and Qt are imported. Subprocesses inherit the thread counts.
        os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", QT_QPA_PLATFORM="xcb")
        os.environ.update(
            {f"XDG_{kind}_HOME": home_directory for kind in ("CONFIG", "DATA", "STATE")}
        )
        for name in names or BENCHMARK_NAMES:
            import_module(f"tests.benchmarks.{name}").main()
    return 0


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    sys.exit(main(sys.argv[1:]))
