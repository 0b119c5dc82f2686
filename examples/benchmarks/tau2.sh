#!/usr/bin/env bash
# Runs τ²-Bench under each arm and compares the outcomes. The flags after MODEL go to `tau2 run`.
#   tau2.sh anthropic/claude-sonnet-4-5 --domain retail --num-trials 4
set -euo pipefail
model="${1:?Usage: tau2.sh MODEL [FLAG...]}"
shift
# shellcheck source=examples/benchmarks/arms.sh
source "$(dirname "$0")/arms.sh"

# Only the agent gets the gateway's address. In a variable such as OPENAI_BASE_URL it would reach the simulated user too.
harness() {
  local arm="$1"
  shift
  tau2 run --agent-llm "$model" --agent-llm-args "{\"temperature\": 0, \"api_base\": \"$(api_base "$model")\"}" \
    --save-to "$OUT/results/$arm/$(date +%Y%m%dT%H%M%S)" "$@"
}

compare_arms "$@"
