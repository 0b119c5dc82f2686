import type { LessonsDrawn } from "@onbook/schemas";
import { tokensSpent } from "@onbook/store";
import { Counter, Gauge, Histogram, type Registry } from "prom-client";
import type { CoachContext } from "./context.ts";

function resultOf({ reason, lessonIds, refusals }: LessonsDrawn): string {
  if (reason !== null) return "failed";
  if (lessonIds.length > 0) return "kept";
  return refusals.length > 0 ? "refused" : "none";
}

/** Registers the gauges, and returns the function that counts a committed record of `memory.reviews`. */
export function coachMetrics(
  registry: Registry,
  gauges: Record<string, [help: string, read: () => number]>,
): CoachContext["count"] {
  const registers = [registry];
  for (const [name, [help, read]] of Object.entries(gauges)) {
    const gauge: Gauge = new Gauge({ name, help, registers, collect: () => gauge.set(read()) });
  }
  const verdicts = new Counter({
    name: "onbook_verdicts_total",
    help: "Verdicts, on live steps and on the backlog of imports and replays",
    labelNames: ["verdict", "work"],
    registers,
  });
  const checks = new Counter({
    name: "onbook_checks_total",
    help: "Checks, of live proposals and of the recorded actions of imports and replays",
    labelNames: ["outcome", "work"],
    registers,
  });
  const sections = new Counter({
    name: "onbook_digest_sections_total",
    help: "Sections of digests, written by the model or extracted when its reply was of no use",
    labelNames: ["by"],
    registers,
  });
  const drawings = new Counter({
    name: "onbook_lesson_drawings_total",
    help: "Calls that asked the model for lessons, by whether one was kept, all were refused, it gave none, or it failed",
    labelNames: ["kind", "result"],
    registers,
  });
  const lookUps = new Counter({
    name: "onbook_look_ups_total",
    help: "Look-ups of old steps by the memory agent",
    registers,
  });
  const seconds = new Histogram({
    name: "onbook_review_seconds",
    help: "How long reviews took, without those that were skipped",
    buckets: [0.01, 0.1, 0.5, 1, 2, 5, 10, 20, 40, 90],
    registers,
  });
  const tokens = new Counter({
    name: "onbook_memory_tokens_total",
    help: "Tokens of the memory model",
    registers,
  });
  const usd = new Counter({
    name: "onbook_memory_usd_total",
    help: "Their cost, where the price is known",
    registers,
  });
  return (record, backlog) => {
    const work = backlog ? "backlog" : "live";
    if (record.type === "DigestWritten") sections.inc({ by: record.reason === null ? "model" : "extract" });
    else if (record.type === "LessonsDrawn") drawings.inc({ kind: record.kind, result: resultOf(record) });
    else if (record.type === "CheckCompleted") checks.inc({ outcome: record.outcome, work });
    else {
      verdicts.inc({ verdict: record.verdict, work });
      if (record.lookUps.length > 0) lookUps.inc(record.lookUps.length);
      if (record.verdict !== "skipped") seconds.observe(record.latencyMs / 1000);
    }
    tokens.inc(tokensSpent(record.calls));
    usd.inc(Math.max(0, record.costUsd ?? 0));
  };
}
