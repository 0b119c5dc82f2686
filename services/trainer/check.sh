#!/usr/bin/env bash
# Lints, type-checks and tests the trainer. It needs no model.
set -euo pipefail
cd "$(dirname "$0")"
uv run --locked ruff check
uv run --locked ruff format --check
uv run --locked mypy
uv run --locked pytest -q
