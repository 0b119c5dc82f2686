import { type Estimate, memorySettings, overrides, replaySettings } from "@onbook/memory";
import { duration, groupLabels, setting, toggle } from "@onbook/service";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { confirm } from "../import/cost.ts";
import { awaitReviews } from "../import/publish.ts";
import { requireReviewed } from "../import/unreviewed.ts";
import { counted, dollars, print, printJson, progressBar } from "../output.ts";
import { runChoiceSettings } from "../run-choice.ts";

interface Planned {
  runs: string[];
  steps: number;
  estimate: Estimate | null;
  offsets: number[];
}

const moment = z.union(
  [
    duration.transform((ago) => new Date(Math.max(0, Date.now() - ago))),
    z.union([z.iso.date(), z.iso.datetime({ offset: true })]).transform((text) => new Date(text)),
  ],
  "must be a time such as 2026-03-01 or 2026-03-01T12:00:00Z, or how long ago, such as 2h",
);

const CHANGEABLE = Object.keys(overrides.shape) as (keyof typeof overrides.shape)[];
const changes = memorySettings
  .extend(replaySettings.shape)
  .pick(
    Object.fromEntries(CHANGEABLE.map((key) => [key, true])) as Record<(typeof CHANGEABLE)[number], true>,
  );

export const replay = defineCommand({
  name: "replay",
  summary: "review logged steps again under other settings, into a generation that reaches no agent",
  settings: consoleClientSettings.extend({
    into: setting(z.string().min(1), { value: "GENERATION", help: "the name of the new generation" }),
    ...runChoiceSettings,
    since: setting(moment.optional(), { value: "TIME", help: "only runs active since then" }),
    until: setting(moment.optional(), { value: "TIME", help: "only runs that started before then" }),
    missed: setting(z.string().min(1).optional(), {
      value: "GENERATION",
      help: "only runs that it left unreviewed for a spent budget or a failing model",
    }),
    ...changes.shape,
    yes: setting(toggle.prefault(false), { help: "do not ask before spending money on reviews" }),
    detach: setting(toggle.prefault(false), { help: "do not wait for the reviews" }),
    ...jsonSetting,
  }),
  async run(settings) {
    const client = new ConsoleClient(settings);
    const generation = settings.into;
    const request = {
      ...{ generation, since: settings.since, until: settings.until, missed: settings.missed },
      runs: settings.run.length > 0 ? settings.run : undefined,
      labels: groupLabels(settings.label),
      settings: Object.fromEntries(CHANGEABLE.map((key) => [key, settings[key]])),
    };
    const plan = await client.post<Planned>("/api/replays", { ...request, dryRun: true });
    const cost = costOf(plan);
    if (cost && settings.yes) console.error(cost);
    else if (cost) await confirm(cost);

    const { runs, steps, offsets } = await client.post<Planned>("/api/replays", request);
    const what = `${counted(steps, "step")} of ${counted(runs.length, "run")} into ${generation}`;
    if (settings.detach || plan.estimate === null) {
      if (settings.json) printJson({ generation, runs: runs.map((id) => ({ id })) });
      else print(`Queued ${what}.`);
      return 0;
    }

    const bar = progressBar("Reviewing");
    const show = (covered: number): void => bar.update(Math.min(covered, steps), steps);
    const reviewed = [
      ...(await awaitReviews(client, runs, offsets, show, generation).finally(bar.stop)).values(),
    ];
    const total = (key: "reminders" | "failed"): number =>
      reviewed.reduce((sofar, run) => sofar + run[key], 0);
    const outcome = `${counted(total("reminders"), "reminder")}, ${counted(total("failed"), "failed review")}`;
    if (settings.json) printJson({ generation, runs: reviewed });
    else print(`Replayed ${what}: ${outcome}. See onbook diff ${generation}`);
    await requireReviewed(client, reviewed, generation);
    return 0;
  },
});

/** What the user must agree to, or null if the reviews are free. */
function costOf({ steps, estimate }: Planned): string | null {
  if (steps === 0 || estimate?.usd === 0) return null;
  if (estimate === null) return "No coach is running, so what the reviews will cost is unknown.";
  const price = estimate.usd === null ? "at an unknown price" : `or ${dollars(estimate.usd)}`;
  return `Reviewing ${counted(steps, "step")} again takes about ${counted(estimate.tokens, "token")}, ${price}.`;
}
