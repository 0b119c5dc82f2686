#!/usr/bin/env bash
# Runs the trainer, after installing exactly the locked packages beside it.
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd)"
uv venv --quiet --allow-existing --project "$here" "$here/.venv"
uv pip install --quiet --python "$here/.venv" --require-hashes -r "$here/requirements.txt"
uv pip install --quiet --python "$here/.venv" --no-deps --editable "$here"
exec "$here/.venv/bin/onbook-trainer" "$@"
