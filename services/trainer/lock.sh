#!/usr/bin/env bash
# Locks the dependencies of pyproject.toml. These files hold versions and hashes but no address, so any mirror serves them.
set -euo pipefail
cd "$(dirname "$0")"
lock() { uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate "$@" >/dev/null; }
lock pyproject.toml -o requirements.txt "$@"
lock --group dev --constraints requirements.txt -o requirements-check.txt "$@"
