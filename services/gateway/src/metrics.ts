import { Counter, Gauge, Histogram, type Registry } from "prom-client";

export interface Metrics {
  calls: Counter<"api" | "kind">;
  unparsed: Counter<"side">;
  upstreamErrors: Counter;
  reminders: Counter<"outcome">;
  waits: Histogram<"outcome">;
  checks: Counter<"resolution" | "reason">;
  checkHolds: Histogram;
  changedCalls: Counter;
  oversizedReplies: Counter;
  refusedCalls: Counter<"cause">;
  unpricedCalls: Counter;
  dropped: Counter<"reason">;
  ledgerFailures: Counter;
  thinkingDrops: Counter;
  gauge(name: string, help: string, read: () => number): void;
}

const HOLD_SECONDS = [0.01, 0.05, 0.25, 1, 5, 15, 30, 60];

export function createMetrics(registry: Registry): Metrics {
  const named = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
    name: `onbook_gateway_${name}`,
    help,
    registers: [registry],
  });
  const counter = <Label extends string>(
    name: string,
    help: string,
    ...labelNames: Label[]
  ): Counter<Label> => new Counter({ ...named(`${name}_total`, help), labelNames });
  const metrics: Metrics = {
    calls: counter("calls", "Model calls, by API and by what they were taken for.", "api", "kind"),
    unparsed: counter("unparsed_bodies", "Bodies that were relayed but not understood.", "side"),
    upstreamErrors: counter("upstream_errors", "Calls whose provider was out of reach or broke off."),
    reminders: counter("reminders", "Reminders delivered, or expired for the reason given.", "outcome"),
    waits: new Histogram({
      ...named("wait_seconds", "Time that calls were held for a verdict."),
      labelNames: ["outcome"],
      buckets: HOLD_SECONDS,
    }),
    checks: counter("checks", "Proposals, by what the agent got and why.", "resolution", "reason"),
    checkHolds: new Histogram({
      ...named("check_hold_seconds", "Time that replies waited for a check."),
      buckets: HOLD_SECONDS,
    }),
    changedCalls: counter("changed_calls", "Redos whose reply gave up or altered what was proposed."),
    oversizedReplies: counter(
      "oversized_replies",
      "Replies that were too large to hold, and so were not checked.",
    ),
    refusedCalls: counter(
      "refused_calls",
      "Calls that a stop, a cap or an enforced lesson refused.",
      "cause",
    ),
    unpricedCalls: counter(
      "unpriced_calls",
      "Agents' calls with no known cost, which no cap in dollars counts.",
    ),
    dropped: counter("dropped_events", "Events that will never reach the log.", "reason"),
    ledgerFailures: counter("ledger_failures", "Database operations that failed or took too long."),
    thinkingDrops: counter("thinking_drops", "Calls that let the provider drop mismatched thinking."),
    gauge(name, help, read): void {
      new Gauge({
        ...named(name, help),
        collect(): void {
          this.set(read());
        },
      });
    },
  };
  // An alert on a counter's increase misses the first one unless the series starts at zero.
  for (const side of ["request", "reply"]) metrics.unparsed.inc({ side }, 0);
  for (const reason of ["spool_full", "disk", "unfit"]) metrics.dropped.inc({ reason }, 0);
  metrics.reminders.inc({ outcome: "delivered" }, 0);
  return metrics;
}
