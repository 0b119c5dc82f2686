import type { Judgement } from "./check/check.ts";
import { committed, type Finding, grouped, overlap } from "./check/evidence.ts";
import { addedMs } from "./check/service.ts";
import type { History } from "./history.ts";

const EXAMPLES = 5;

function listed(title: string, findings: Finding[]): string[] {
  const groups = grouped(findings, ({ kind, excuse }) => (excuse ? `${kind}: ${excuse}` : kind));
  return [
    `${title}: ${findings.length}`,
    ...[...groups].flatMap(([name, same]) => [
      `  ${same.length} × ${name}`,
      ...same.slice(0, EXAMPLES).map(({ detail }) => `      ${detail}`),
    ]),
  ];
}

/** What each wave did to the agents and to memory, from its first strike until it had recovered. */
function effectsIn(history: History): string[] {
  const takenAt = new Map(committed(history, "StepObserved").map(({ event }) => [event.stepId, event.at]));
  const judged = committed(history, "VerdictIssued").flatMap(({ event, sentAt }) =>
    event.stepIds.map((id) => ({ from: takenAt.get(id) ?? sentAt, to: sentAt })),
  );
  const seconds = (values: number[]): string =>
    (values.reduce((a, b) => Math.max(a, b), 0) / 1000).toFixed(1);
  const rows = history.waves.map(({ kinds, from, to, recoveryMs }) => {
    const span = { from, to: to + (recoveryMs ?? 0) };
    const calls = history.calls.filter((call) => overlap(call, span) > 0);
    const answered = calls.filter((call) => call.replyId);
    return [
      kinds.length === 1 ? kinds[0] : kinds.length,
      seconds([to - from]),
      calls.length,
      calls.filter((call) => call.error !== null && !call.refusedBy).length,
      seconds(answered.filter((call) => !call.cued && !call.writes).map(addedMs)),
      seconds(answered.filter((call) => call.cued || call.writes).map(addedMs)),
      seconds(judged.filter((step) => overlap(step, span) > 0).map((step) => step.to - step.from)),
      recoveryMs === null ? "never" : seconds([recoveryMs]),
    ].join(" | ");
  });
  return [
    "faults | lasted | calls | failed | most added | most added on a cue or a write | slowest verdict | recovery",
    ...rows,
  ];
}

export function reportOf(history: History, { violations, excused, exercised }: Judgement): string {
  const kinds = [...grouped(history.faults, ({ kind }) => kind)].map(
    ([kind, same]) => `${same.length} ${kind}`,
  );
  const counts = Object.entries(exercised).map(([what, count]) => `${count} ${what}`);
  const minutes = ((history.waves.at(-1)?.to ?? 0) - (history.waves[0]?.from ?? 0)) / 60_000;
  return [
    ...effectsIn(history),
    `\nFaults, in ${minutes.toFixed(1)} minutes: ${kinds.join(", ")}`,
    `Checked: ${counts.join(", ")}\n`,
    ...listed("Excused", excused),
    ...listed("Violations", violations),
  ].join("\n");
}
