"""Compare `regviz fit` with a pandas and LassoCV script, as whole processes on one CSV file."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.report import format_ratio, print_heading, print_row
from tests.model.datasets import generate_correlated_table

TABLE_SHAPES = [(263, 19), (21_000, 18), (100_000, 19), (1460, 80), (200, 500), (4000, 400)]
REPEAT_COUNT = 2

PEER_SCRIPT = """
import sys
import pandas as pd
from sklearn.linear_model import LassoCV
from sklearn.preprocessing import StandardScaler
table = pd.read_csv(sys.argv[1])
y = table.pop("y")
model = LassoCV(cv=10).fit(StandardScaler().fit_transform(table), y)
print(model.alpha_, model.coef_)
"""
# Linux counts the parent's resident memory at the fork in a child's peak, so a small process
# starts the measured one.
MEASURING_SCRIPT = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure_process(arguments):
    """Run Python with `arguments`; return the elapsed ms and the peak resident memory in MiB."""
    command = [sys.executable, "-c", MEASURING_SCRIPT, sys.executable, *arguments]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if process.returncode:
        raise RuntimeError(f"python {arguments} failed:\n{process.stderr}")
    seconds, peak_kib = map(float, process.stdout.split())
    return 1000 * seconds, peak_kib / 1024


def print_process_comparison(random):
    print_heading(
        "From a CSV file to a tuned lasso, as whole processes",
        *("Data", "regviz, ms", "Script, ms", "Faster", "regviz, MiB", "Script, MiB", "Smaller"),
    )
    with tempfile.TemporaryDirectory() as directory:
        path = str(Path(directory, "table.csv"))
        commands = [
            ["-m", "regviz", "fit", path, "--model", "lasso", "--cv", "10", "--lambda", "best"],
            ["-c", PEER_SCRIPT, path],
        ]
        for n, d in TABLE_SHAPES:
            table = np.column_stack(generate_correlated_table(random, n, d, is_dense=True))
            header = ",".join([*(f"x{index + 1}" for index in range(d)), "y"])
            np.savetxt(path, table, fmt="%.6g", delimiter=",", header=header, comments="")
            runs = [list(map(measure_process, commands)) for _ in range(REPEAT_COUNT)]
            (own_ms, own_mib), (peer_ms, peer_mib) = np.min(runs, axis=0).tolist()
            print_row(
                f"{n:,} × {d}",
                *(own_ms, peer_ms, format_ratio(peer_ms / own_ms, 2)),
                *(own_mib, peer_mib, format_ratio(peer_mib / own_mib, 1)),
            )
