import { setTimeout as sleep } from "node:timers/promises";
import { holdersOf, type Match, matchClaims } from "@onbook/evaluation";
import { label, OnbookError, printable, setting, splitLabel } from "@onbook/service";
import { type Judged, readRewards } from "@onbook/transcripts";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { counted, print, printJson } from "../output.ts";

const TRIALS_A_REQUEST = 200;
/** A harness can finish a moment before its last steps reach the tables. */
const LOOKS = 3;
const PAUSE_MS = 1000;
const MOST_POLLS = 300;
const POLL_MS = 100;

export const attach = defineCommand({
  name: "attach",
  summary: "attach the rewards in τ²-Bench's or Harbor's results to the gateway's runs",
  operands: "<results...>",
  settings: consoleClientSettings.extend({
    label: setting(z.array(label).prefault([]), {
      value: "KEY=VALUE",
      repeat: true,
      help: "add it to each run",
    }),
    ...jsonSetting,
  }),
  async run(settings, paths) {
    const client = new ConsoleClient(settings);
    const read: Judged[][] = [];
    for (const path of paths) read.push(await readRewards(path));
    const trials = [...new Map(read.flat().map((trial) => [trial.name, trial])).values()];

    let matches = await match(client, trials);
    for (let look = 1; look < LOOKS && matches.some((found) => "fault" in found); look += 1) {
      await sleep(PAUSE_MS);
      matches = await match(client, trials);
    }
    const extra = Object.fromEntries(settings.label.map(splitLabel));
    const events: object[] = [];
    const attached: { trial: string; runId: string; taskKey: string | null; reward: number }[] = [];
    const unmatched: { trial: string; taskKey: string | null; reason: string }[] = [];
    for (const [index, { name: trial, taskKey, reward, source, labels }] of trials.entries()) {
      const found = matches[index] as Match;
      if ("fault" in found) unmatched.push({ trial, taskKey, reason: found.fault });
      else if (reward === null) unmatched.push({ trial, taskKey, reason: "it has no reward" });
      else {
        const outcome = { runId: found.runId, taskKey, reward };
        attached.push({ trial, ...outcome });
        events.push({
          type: "OutcomeReported",
          at: Date.now(),
          source,
          labels: { ...labels, ...extra },
          ...outcome,
        });
      }
    }
    for (const some of batches(events)) await publish(client, some);

    if (settings.json) printJson({ attached, unmatched });
    else {
      for (const { trial, taskKey, reason } of unmatched)
        console.error(printable(`${trial} (${taskKey}): ${reason}.`));
      print(`Attached the rewards of ${attached.length} of ${counted(trials.length, "trial")}.`);
    }
    return unmatched.length > 0 ? 1 : 0;
  },
});

function* batches<T>(items: T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += TRIALS_A_REQUEST)
    yield items.slice(start, start + TRIALS_A_REQUEST);
}

async function match(client: ConsoleClient, trials: Judged[]): Promise<Match[]> {
  const known = new Set<string>();
  const runsOf = new Map<string, string[]>();
  for (const some of batches(trials)) {
    const { runs, traces } = await client.post<{
      runs: string[];
      traces: { trace: string; runs: string[] }[];
    }>("/api/attach/runs", {
      runs: some.flatMap(({ runId }) => runId ?? []),
      traces: some.flatMap(({ agent, user }) => [...Object.values(agent), ...Object.values(user)].flat()),
    });
    for (const runId of runs) known.add(runId);
    for (const { trace, runs: runIds } of traces) runsOf.set(trace, runIds);
  }
  const users = trials.flatMap(({ user }) => (user.texts.length > 0 ? [user] : []));
  // In most trials, since a few could be ids that a server used twice.
  if (users.filter((user) => holdersOf(user, runsOf).length > 0).length * 2 > users.length) {
    throw new OnbookError(
      "The simulated user's calls went through the gateway, so it was coached too. Nothing was attached. Run the benchmark again with the provider's own api_base in --user-llm-args.",
    );
  }
  return matchClaims(
    trials.map(({ runId, agent }) => ({ runId, ...agent })),
    known,
    runsOf,
  );
}

/** Returns once the tables have the events, so that an `onbook eval` that follows sees them. */
async function publish(client: ConsoleClient, events: object[]): Promise<void> {
  const { offsets } = await client.post<{ offsets: number[] }>("/api/events", { events });
  for (let poll = 0; poll < MOST_POLLS; poll += 1) {
    if ((await client.post<{ projected: boolean }>("/api/progress", { offsets })).projected) return;
    await sleep(POLL_MS);
  }
  console.error("The rewards are in the log, and not yet in the tables. Is a projector running?");
}
