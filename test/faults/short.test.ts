import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { canLaunch } from "../support/launcher.ts";
import { check } from "./check/check.ts";
import type { History } from "./history.ts";
import { FAULT_KINDS, type FaultKind, plan } from "./plan.ts";
import { PLANTS } from "./plants.ts";
import { reportOf } from "./report.ts";
import { runTrial } from "./trial.ts";

const fault = (kind: FaultKind, afterMs: number, holdMs: number, choice = 1) => ({
  kind,
  afterMs,
  holdMs,
  choice,
});

const WAVES = [
  [
    fault("coach-zombie", 0, 12_000),
    fault("model-nonsense", 0, 12_000),
    fault("gateway-stop", 1000, 0),
    fault("projector-stop", 2000, 0),
    fault("coach-add", 3000, 0),
  ],
  [
    fault("broker-kill", 0, 3000),
    fault("postgres-kill", 0, 4000),
    fault("registry-kill", 0, 3000),
    fault("gateway-kill", 1000, 0),
  ],
];

test("a seed fixes the plan, and forty faults hold every kind", () => {
  expect(plan(7, 40, 7)).toEqual(plan(7, 40, 7));
  expect(plan(7, 40, 7)).not.toEqual(plan(8, 40, 7));
  const kinds = plan(7, 40, 7).flatMap((wave) => wave.map(({ kind }) => kind));
  expect(kinds).toHaveLength(40);
  expect(new Set(kinds)).toEqual(new Set(FAULT_KINDS));
});

describe.skipIf(!canLaunch)("a short trial", () => {
  const folder = mkdtempSync(join(tmpdir(), "onbook-faults-"));
  let history: History;
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  beforeAll(async () => {
    // Other tests share the machine, so only a hold that is far too long counts here.
    const limits = { waitMs: 2000, ledgerMs: 1000, graceMs: 10_000 };
    const load = { seed: 1, agents: 30, paceMs: 800 };
    history = await runTrial({
      ...load,
      waves: WAVES,
      brokers: 1,
      limits,
      calmMs: 2000,
      folder,
      report() {},
    });
  }, 420_000);

  test("breaks no promise", () => {
    const judgement = check(history);
    expect(judgement.violations, reportOf(history, judgement)).toEqual([]);
  });

  test("has agents served while Kafka, Postgres and the registry are all down", () => {
    const struck = history.faults.filter(({ kind }) => /^(?:broker|postgres|registry)/.test(kind));
    const [from, to] = [Math.max(...struck.map((it) => it.from)), Math.min(...struck.map((it) => it.to))];
    expect(history.calls.filter((call) => call.replyId && call.from > from && call.to < to)).not.toEqual([]);
  });

  test.each(PLANTS)("is failed by the checker if %s", (_fault, violation, plant) => {
    const kindsIn = (it: History) => check(it).violations.map(({ kind }) => kind);
    const planted: History = JSON.parse(JSON.stringify(history));
    plant(planted);
    expect(kindsIn(planted)).toContain(violation);
  });
});
