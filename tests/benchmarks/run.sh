#!/usr/bin/env bash
# Installs the peers' tools, then runs the benchmarks on a virtual screen. See docs/performance.md.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../packaging/setup.sh"

ensure_debian_packages xvfb xauth xdotool r-cran-glmnet r-cran-leaps
command -v xvfb-run >/dev/null || fail "the benchmarks need xvfb-run and xdotool."
# Without -noreset the server restarts whenever its last client leaves, which slows each start.
exec xvfb-run --auto-servernum --server-args="-screen 0 1920x1080x24 -noreset" \
    "$python" -m tests.benchmarks "$@"
