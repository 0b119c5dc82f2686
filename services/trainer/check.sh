#!/usr/bin/env bash
# Lints, type-checks and tests the trainer. It needs neither torch nor a model.
set -euo pipefail
cd "$(dirname "$0")"
uv venv --quiet --allow-existing
uv pip install --quiet --python .venv --require-hashes -r requirements-check.txt
.venv/bin/ruff check
.venv/bin/ruff format --check
.venv/bin/mypy
.venv/bin/pytest -q
