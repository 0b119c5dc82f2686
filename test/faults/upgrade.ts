import { judge, record, trialCommand } from "./command.ts";
import type { FaultKind, PlannedWave } from "./plan.ts";
import { buildRelease } from "./release.ts";

const RELEASE_0_1_0 = "eea94aa31fe3b04513abb63846e68c13194ee97e";

/** One member of a role. Those in one wave have all stopped before any starts again. */
const upgrade = (kind: FaultKind, choice: number = 0): PlannedWave[number] => [
  { kind, afterMs: 0, holdMs: 1000, choice },
];

/** The steps of docs/upgrading.md. */
const STEPS: PlannedWave[] = [
  [upgrade("projector-upgrade"), upgrade("projector-upgrade"), upgrade("analytics-upgrade")],
  [upgrade("coach-upgrade", 0)],
  [upgrade("coach-upgrade", 1)],
  [upgrade("gateway-upgrade", 0)],
  [upgrade("gateway-upgrade", 1)],
  [upgrade("console-upgrade")],
];

const command = trialCommand(
  "pnpm faults:upgrade",
  "Upgrades a fleet of release 0.1.0 to this checkout under load, and checks the history.",
).parse();
const release = buildRelease(RELEASE_0_1_0, console.log);
judge(await record(command, { setup: "upgrade", brokers: 1, waves: STEPS, release, calmMs: 8000 }));
