import { groupLabels, OnbookError, setting, toggle } from "@onbook/service";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings, runPath } from "../console-client.ts";
import { confirm } from "../import/cost.ts";
import { counted, print, printJson } from "../output.ts";
import { runChoiceSettings } from "../run-choice.ts";

interface Forgotten {
  runs: string[];
  forks: string[];
  steps: number;
  lessons: string[];
  erasure: { waitingFor: string[]; erased: boolean; removedBy: string | null; lessons: LostLesson[] } | null;
}

interface LostLesson {
  id: string;
  remindedRuns: string[];
}

const MOST_NAMED = 5;

export const forget = defineCommand({
  name: "forget",
  summary: "erase a run, or the runs with a label, and their sub-agents",
  operands: "[run]",
  settings: consoleClientSettings.extend({
    label: runChoiceSettings.label,
    dryRun: setting(toggle.prefault(false), { help: "only list what would be forgotten" }),
    yes: setting(toggle.prefault(false), { help: "do not ask before forgetting by label" }),
    detach: setting(toggle.prefault(false), { help: "do not wait until it is done" }),
    ...jsonSetting,
  }),
  async run(settings, [runId]) {
    const isByLabel = settings.label.length > 0;
    if (isByLabel === (runId !== undefined))
      throw new OnbookError("Name either one run, or its runs' label with --label KEY=VALUE.");
    const client = new ConsoleClient(settings);
    const request = (options: { dryRun?: boolean; wait?: boolean }): Promise<Forgotten> =>
      runId === undefined
        ? client.post("/api/forget", { labels: groupLabels(settings.label), ...options })
        : client.post(`${runPath(runId)}/forget`, options);

    if (settings.dryRun || (isByLabel && !settings.yes)) {
      const plan = await request({ dryRun: true });
      if (settings.dryRun) return showPlan(plan, settings.json);
      if (plan.runs.length > 0) await confirm(`This erases ${sizeOf(plan)}, for good.`);
    }
    const { runs, forks, lessons, erasure } = await request({ wait: !settings.detach });
    if (runs.length === 0) throw new OnbookError("No run has those labels. See onbook runs.");
    if (settings.json)
      printJson({
        runs,
        ...(forks.length > 0 && { forks }),
        ...(lessons.length > 0 && { lessons, withdrawnLessons: erasure?.lessons }),
      });
    else
      print(`Forgot ${named(runs)}.${forks.length > 0 ? ` Cleared what ${named(forks)} had copied.` : ""}`);
    if (!erasure) return 0;
    for (const line of [...lessonLines(lessons, erasure), outlookOf(erasure)])
      (settings.json ? console.error : print)(line);
    if (erasure.waitingFor.length === 0) return 0;
    throw new OnbookError(
      `The tables still hold the text, until this catches up: ${erasure.waitingFor.join(", ")}. See onbook doctor.`,
    );
  },
});

function showPlan(plan: Forgotten, asJson: boolean): number {
  const { runs, forks, steps, lessons } = plan;
  if (asJson) printJson({ runs, forks, steps, ...(lessons.length > 0 && { lessons }) });
  else {
    for (const id of runs) print(`forget  ${id}`);
    for (const id of forks) print(`fork    ${id}`);
    for (const id of lessons) print(`lesson  ${id}`);
    print(`This would erase ${sizeOf(plan)}. Nothing was done.`);
  }
  return 0;
}

function sizeOf({ runs, forks, steps, lessons }: Forgotten): string {
  const copies = forks.length > 0 ? `, and the copies in ${counted(forks.length, "fork")}` : "";
  const evidence = lessons.length > 0 ? `, and evidence for ${counted(lessons.length, "lesson")}` : "";
  return `${counted(runs.length, "run")} with ${counted(steps, "step")}${copies}${evidence}`;
}

function lessonLines(
  resting: string[],
  { lessons, erased, waitingFor }: NonNullable<Forgotten["erasure"]>,
): string[] {
  const kept = waitingFor.length > 0 ? 0 : resting.length - lessons.length;
  const lines = lessons.map(({ id, remindedRuns }) => {
    const copies = remindedRuns.length > 0 ? ` Reminders that quoted it stay in ${named(remindedRuns)}.` : "";
    return `Took back lesson ${id}, which had too little evidence left.${copies}`;
  });
  if (kept > 0)
    lines.push(`${counted(kept, "lesson")} lost evidence, and still ${kept > 1 ? "have" : "has"} enough.`);
  if (lessons.length > 0 && !erased)
    lines.push("Kafka keeps the text of every lesson, as memory.lessons never expires.");
  return lines;
}

function named(ids: string[]): string {
  const rest = ids.length > MOST_NAMED ? ` and ${counted(ids.length - MOST_NAMED, "other run")}` : "";
  return ids.slice(0, MOST_NAMED).join(", ") + rest;
}

function outlookOf({ erased, removedBy }: NonNullable<Forgotten["erasure"]>): string {
  if (erased) return "No file in the data folder holds the text any more.";
  return removedBy
    ? `Kafka's retention will have removed the records by ${removedBy}.`
    : "Kafka will never remove the records, because its topics have no retention. Set retention.ms on all of them.";
}
