#!/usr/bin/env bash
# Lints, type-checks and tests the trainer. It needs neither torch nor a model.
set -euo pipefail
cd "$(dirname "$0")"
run() { uv run --quiet --locked --only-group dev "$@"; }
run ruff check
run ruff format --check
run mypy
run pytest -q
