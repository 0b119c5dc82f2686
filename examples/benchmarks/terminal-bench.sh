#!/usr/bin/env bash
# Runs Harbor's Terminus 2 under each arm and compares the outcomes. The flags after MODEL go to `harbor run`.
#   terminal-bench.sh anthropic/claude-sonnet-4-5 --dataset terminal-bench@2.0
set -euo pipefail
model="${1:?Usage: terminal-bench.sh MODEL [FLAG...]}"
shift
# shellcheck source=examples/benchmarks/arms.sh
source "$(dirname "$0")/arms.sh"

# The header names each run after its trial, which is how `onbook attach` finds it.
harness() {
  local arm="$1"
  shift
  harbor run --agent terminus-2 --model "$model" --jobs-dir "$OUT/results/$arm" \
    --agent-kwarg "api_base=$(api_base "$model")" --agent-kwarg 'session_id_headers=["x-onbook-run"]' "$@"
}

compare_arms "$@"
