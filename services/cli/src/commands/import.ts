import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LIVE } from "@onbook/schemas";
import { label, OnbookError, setting, splitLabel, toggle } from "@onbook/service";
import { BadFile } from "@onbook/transcripts";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { growHeapSlowly } from "../heap.ts";
import { confirm, describeCost, findCoach } from "../import/cost.ts";
import { planImport } from "../import/plan.ts";
import { awaitReviews, Publisher, type Reviewed } from "../import/publish.ts";
import { type Plan, remainderOf } from "../import/remainder.ts";
import { reportDryRun, reportFiles, reportImport, sum, type Tally, tally, warn } from "../import/report.ts";
import { type Source, sourcesOf, subagentsLeftOut } from "../import/sources.ts";
import { type Survey, survey } from "../import/survey.ts";
import { requireReviewed } from "../import/unreviewed.ts";
import { wavesOf } from "../import/waves.ts";
import { progressBar } from "../output.ts";

/** Work that is over sooner than this shows no bar. */
const BAR_AFTER_MS = 500;

const importSettings = consoleClientSettings.extend({
  label: setting(z.array(label).prefault([]), {
    value: "KEY=VALUE",
    repeat: true,
    help: "add it to every run",
  }),
  dryRun: setting(toggle.prefault(false), { help: "only read and count; needs no running Onbook" }),
  partial: setting(toggle.prefault(false), { help: "import a bad file without its damaged records" }),
  yes: setting(toggle.prefault(false), { help: "do not ask before spending money on reviews" }),
  detach: setting(toggle.prefault(false), { help: "do not wait for the reviews" }),
  ...jsonSetting,
});
type Settings = z.output<typeof importSettings>;

export const importRuns = defineCommand({
  name: "import",
  summary: "publish recorded runs from files, folders or - (standard input), and wait for their reviews",
  operands: "<file...>",
  settings: importSettings,
  async run(settings, names) {
    // Reading makes garbage fast.
    growHeapSlowly();
    const scratch = await mkdtemp(join(tmpdir(), "onbook-import-"));
    process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));
    // Without these, a signal would leave the copy of standard input behind.
    process.once("SIGINT", () => process.exit(130)).once("SIGTERM", () => process.exit(143));

    const sources = await sourcesOf(names, scratch);
    for (const folder of subagentsLeftOut(sources))
      warn(`${folder} holds sub-agents; name it to import them too.`);
    const surveys = await surveyAll(sources, settings.partial);
    reportFiles(surveys);
    const outlines = surveys.flatMap((one) => [...one.outlines.values()]);
    if (surveys.every(({ foreign }) => foreign))
      throw new OnbookError(`Found no run in ${names.join(", ")}.`);

    const client = new ConsoleClient(settings);
    const plan = await planImport(
      outlines,
      settings.dryRun ? null : client,
      Object.fromEntries(settings.label.map(splitLabel)),
    );
    const runs = tally(plan);
    if (settings.dryRun) reportDryRun(runs, settings.json);
    else {
      const reviewed = runs.length > 0 ? await carryOut(client, surveys, plan, runs, settings) : new Map();
      reportImport(runs, reviewed, settings.json);
      await requireReviewed(client, [...reviewed.values()], LIVE);
    }
    return surveys.some(({ problem }) => problem) ? 1 : 0;
  },
});

async function withBar<T>(
  title: string,
  total: number,
  work: (show: (done: number) => void) => Promise<T>,
): Promise<T> {
  const bar = progressBar(title);
  const began = Date.now();
  try {
    return await work((done) => {
      if (Date.now() - began > BAR_AFTER_MS) bar.update(Math.min(done, total), total);
    });
  } finally {
    bar.stop();
  }
}

function surveyAll(sources: Source[], partial: boolean): Promise<Survey[]> {
  const megabytes = (bytes: number): number => Math.ceil(bytes / 1e6);
  return withBar("Reading (MB)", megabytes(sum(sources, ({ size }) => size)), async (show) => {
    const surveys: Survey[] = [];
    let read = 0;
    const onBytes = (bytes: number): void => {
      read += bytes;
      show(megabytes(read));
    };
    for (const source of sources) surveys.push(await survey(source, partial, onBytes));
    return surveys;
  });
}

async function carryOut(
  client: ConsoleClient,
  surveys: Survey[],
  plan: Plan,
  runs: Tally[],
  { yes, detach }: Settings,
): Promise<Map<string, Reviewed>> {
  const fresh = sum(runs, (run) => run.fresh);
  const coaching = await findCoach(client);
  const cost = await describeCost(coaching, surveys, plan, fresh);
  if (cost && yes) warn(cost);
  else if (cost) await confirm(cost);

  const publisher = new Publisher(client);
  const tallyOf = new Map(runs.map((run) => [run.id, run]));
  const reviewed = new Map<string, Reviewed>();
  for (const placements of wavesOf(plan.placements)) {
    const ids = [...new Set([...placements.values()].map(({ id }) => id))];
    const wave = ids.flatMap((id) => tallyOf.get(id) ?? []);
    await withBar(
      "Publishing",
      sum(wave, (run) => run.fresh),
      (show) => publish(publisher, surveys, { ...plan, placements }, show),
    );
    if (detach || !coaching.running) continue;
    const observed = sum(wave, (run) => run.observed);
    const done = await withBar("Reviewing", observed, (show) =>
      awaitReviews(client, ids, publisher.offsets, show),
    );
    for (const [id, run] of done) reviewed.set(id, run);
  }
  return reviewed;
}

async function publish(
  publisher: Publisher,
  surveys: Survey[],
  plan: Plan,
  show: (steps: number) => void,
): Promise<void> {
  let published = 0;
  for (const one of surveys) {
    try {
      for await (const event of remainderOf(one, plan)) {
        await publisher.add(event);
        if (event.type === "StepObserved") show(++published);
      }
    } catch (error) {
      if (!(error instanceof BadFile)) throw error;
      one.problem = error.message;
      warn(error.message);
    }
  }
  await publisher.flush();
}
