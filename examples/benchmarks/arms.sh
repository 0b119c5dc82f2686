# shellcheck shell=bash
# What the two recipes share. Onbook takes its settings from ONBOOK_* variables, as always.

read -ra onbook <<<"${ONBOOK:-onbook}"
read -ra arms <<<"${ARMS:-off selective}"
mkdir -p "${OUT:=onbook-eval}"
OUT="$(cd "$OUT" && pwd)"
server=""

stop_onbook() {
  if [ -n "$server" ] && kill "$server" 2>/dev/null; then wait "$server" || true; fi
  server=""
}
trap stop_onbook EXIT

address_of() { sed -nE "s|^$1 +(http://[^ ]+).*|\1|p" "$OUT/onbook.log"; }

# The paper's agent waits for every review, so this one does unless ONBOOK_WAIT says otherwise. Under `off` it never
# waits, or the baseline's time would include some of Onbook's.
start_onbook() {
  local wait="${ONBOOK_WAIT:-always}"
  if [ "$1" = off ]; then wait=never; fi
  : >"$OUT/onbook.log"
  "${onbook[@]}" up --data "$OUT/data" --gateway-port 0 --console-port 0 --arm "$1" \
    --wait "$wait" --wait-deadline "${ONBOOK_WAIT_DEADLINE:-100s}" >>"$OUT/onbook.log" 2>&1 &
  server=$!
  until [ -n "$(address_of console)" ] && [ -n "$(address_of gateway)" ]; do
    kill -0 "$server" 2>/dev/null || { cat "$OUT/onbook.log" >&2; exit 1; }
    sleep 0.2
  done
}

# LiteLLM adds /v1 to an Anthropic address, and expects it in any other.
api_base() {
  case "$1" in
    anthropic/* | claude*) address_of gateway ;;
    *) echo "$(address_of gateway)/v1" ;;
  esac
}

# Calls `harness ARM FLAG...` for each arm. It must leave its results in $OUT/results/ARM.
compare_arms() {
  local arm status=0
  for arm in "${arms[@]}"; do
    stop_onbook
    start_onbook "$arm"
    harness "$arm" "$@"
    # A trial that has no run is named and fails the recipe, but costs no other arm its turn.
    "${onbook[@]}" attach "$OUT/results/$arm" --label "arm=$arm" --url "$(address_of console)" || status=1
  done
  local compare=(eval --by arm --baseline "${arms[0]}" --url "$(address_of console)")
  "${onbook[@]}" "${compare[@]}" --json >"$OUT/eval.json"
  "${onbook[@]}" "${compare[@]}"
  return "$status"
}
