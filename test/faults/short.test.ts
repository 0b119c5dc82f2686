import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { canLaunch } from "../support/launcher.ts";
import { check, findingsIn } from "./check/check.ts";
import type { History } from "./history.ts";
import { FAULT_KINDS, type FaultKind, type Planned, plan } from "./plan.ts";
import { OPERATOR_PLANTS } from "./plants/operators.ts";
import { PIPELINE_PLANTS } from "./plants/pipeline.ts";
import { reportOf } from "./report.ts";
import { runTrial } from "./trial.ts";

const lane = (kind: FaultKind, afterMs: number, holdMs: number) => [{ kind, afterMs, holdMs, choice: 1 }];

const WAVES = [
  [
    lane("coach-zombie", 0, 11_000),
    lane("model-nonsense", 0, 6000),
    lane("gateway-stop", 1000, 0),
    lane("projector-stop", 2000, 0),
    lane("coach-add", 3000, 0),
  ],
  [
    lane("broker-kill", 0, 0),
    lane("postgres-kill", 0, 0),
    lane("registry-kill", 0, 0),
    lane("gateway-kill", 500, 0),
  ],
];

/** The first fault of each lane, in so many waves. */
function firstFaults(seed: number, setup: "kafka" | "embedded", waves: number): Planned[] {
  const all = plan(seed, setup);
  return Array.from({ length: waves }, () => all.next().value.map(([first]) => first as Planned)).flat();
}

test.each(["kafka", "embedded"] as const)(
  "a seed fixes the %s plan, and eight waves hold every kind",
  (setup) => {
    expect(firstFaults(7, setup, 8)).toEqual(firstFaults(7, setup, 8));
    expect(firstFaults(7, setup, 8)).not.toEqual(firstFaults(8, setup, 8));
    expect(new Set(firstFaults(7, setup, 8).map(({ kind }) => kind))).toEqual(new Set(FAULT_KINDS[setup]));
  },
);

describe.skipIf(!canLaunch)("a short trial", () => {
  let folder: string;
  let history: History;
  let saved: string;
  let isSound = false;
  // A history that fails is kept for `pnpm faults --check`, with the services' output.
  afterAll(() => isSound && rmSync(folder, { recursive: true, force: true }));
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "onbook-faults-"));
    // Other tests share the machine, so checks get long to answer, and only a hold that is far too long counts.
    const limits = { waitMs: 5000, ledgerMs: 1000, graceMs: 10_000 };
    const load = { seed: 1, agents: 12, paceMs: 800 };
    history = await runTrial({
      ...load,
      setup: "kafka",
      waves: WAVES,
      brokers: 1,
      limits,
      calmMs: 0,
      folder,
      report() {},
    });
    saved = JSON.stringify(history);
    writeFileSync(join(folder, "history.json"), saved);
  }, 600_000);

  test("breaks no promise", () => {
    const judgement = check(history);
    expect(judgement.violations, `${folder}\n${reportOf(history, judgement)}`).toEqual([]);
    isSound = true;
  });

  test("has agents served while Kafka, Postgres and the registry are all down", () => {
    const struck = history.faults.filter(({ kind }) => /^(?:broker|postgres|registry)/.test(kind));
    const [from, to] = [Math.max(...struck.map((it) => it.from)), Math.min(...struck.map((it) => it.to))];
    expect(history.calls.filter((call) => call.replyId && call.from > from && call.to < to)).not.toEqual([]);
  });

  test.each([...PIPELINE_PLANTS, ...OPERATOR_PLANTS])(
    "is failed by the checker if %s",
    (_fault, violation, plant) => {
      const planted: History = JSON.parse(saved);
      plant(planted);
      for (const { kind, excuse } of findingsIn(planted)) if (kind === violation && !excuse) return;
      expect.fail(`The checker reports no "${violation}".`);
    },
  );
});
