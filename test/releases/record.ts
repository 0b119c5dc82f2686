import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { deadLetter } from "@onbook/log";
import { DEFINITIONS, makeEvent, TOPICS } from "@onbook/schemas";
import Sqlite from "libsql";
import { expect } from "vitest";
import { failingRun } from "../support/events.ts";
import { logOf, readTopic } from "../support/log.ts";
import { eventually, Stack } from "../support/stack.ts";
import { answersAt, publicNames } from "./observe.ts";
import { dumpTables, viewColumns } from "./tables.ts";

/** Fills a data folder with every type of event, and keeps it in `folder` with what the API said of it. */
export async function recordRelease(folder: string): Promise<void> {
  const stack = Stack.forTest("embedded");
  const up = await stack.start("up", ["--demo"]);
  await eventually(() => expect(up.stdout).toContain("ANTHROPIC_BASE_URL="), 150_000);
  await operate(stack);

  const addresses = ["/runs", "/reminders", "/modes", "/generations", "/dead-letters", "/failures", "/loops"];
  for (const { id } of (await stack.api("/runs")).runs)
    addresses.push(...["", "/steps", "/reviews", "/bank", "/bank?at=2"].map((page) => `/runs/${id}${page}`));
  addresses.push("/runs/imported/bank?generation=again", "/runs/imported/reviews?generation=again");
  await eventually(async () => {
    const { lag } = (await stack.api("/health")).readings;
    expect(lag.filter(({ records }) => records > 0)).toEqual([]);
  });
  const answers = await answersAt(stack, addresses);
  const names = await publicNames(stack);
  await up.stop();

  const tables = join(stack.data, "tables");
  const save = (name: string, value: unknown) =>
    writeFileSync(join(folder, name), gzipSync(JSON.stringify(value)));
  mkdirSync(folder);
  save("answers.json.gz", answers);
  // Heartbeats name the machine, and matter only while their processes run.
  save("tables.json.gz", { ...(await dumpTables(tables)), gateways: [], coaches: [] });
  writeFileSync(join(folder, "names.txt"), `${[...names, ...(await viewColumns(tables))].join("\n")}\n`);
  const copy = join(stack.data, "copy.db");
  new Sqlite(join(stack.data, "log.db")).exec(`vacuum into '${copy}'`);
  writeFileSync(join(folder, "log.db.gz"), gzipSync(readFileSync(copy)));
}

/** Adds the events that the demo's agents do not cause. */
async function operate(stack: Stack): Promise<void> {
  const [runId, at] = ["imported", Date.now()];
  const outcome = makeEvent("OutcomeReported", { runId, at, reward: 0.5 });
  const start = { labels: { team: "données" }, taskKey: "make/1" };
  await stack.publish([...failingRun(runId, 5, start), ...failingRun("forgotten", 3), outcome]);
  await stack.cli("replay", "--into", "again", "--run", runId, "--memory-model", "rules");
  await stack.cli("forget", "forgotten");
  await stack.cli("mode", "shadow", "--label", "team=search");

  const { id: reviewId } = (await stack.api("/reminders")).reminders.find((found) => found.runId === runId);
  const [{ id: entryId }] = (await stack.api(`/runs/${runId}/bank`)).knowledge;
  await stack.api(`/runs/${runId}/reviews/${reviewId}/rating`, { helpful: true, comment: "Right on time." });
  await stack.api(`/runs/${runId}/entries`, { kind: "knowledge", content: "Use ninja. 🥷" });
  await fetch(`${stack.url}/api/runs/${runId}/entries/${entryId}`, { method: "DELETE" });
  await stack.api(`/runs/${runId}/mute`, { muted: true });

  const log = await logOf(stack);
  const refused = {
    offset: 900,
    reason: "it is not in the wire format",
    key: null,
    value: Buffer.from("{}"),
  };
  await log.publish([
    makeEvent("ReminderExpired", { runId, at, reviewId, reason: "stale" }),
    deadLetter({ topic: "agent.steps", partition: 0 }, refused, "projector", at),
  ]);
  await eventually(async () => {
    const events = await Promise.all(TOPICS.map((topic) => readTopic(log, topic)));
    expect(new Set(events.flat().map(({ type }) => type))).toEqual(
      new Set(DEFINITIONS.map(({ type }) => type)),
    );
    expect((await stack.api(`/runs/${runId}/outline`)).operatorEdits).toHaveLength(2);
    expect((await stack.api("/dead-letters")).deadLetters).toHaveLength(1);
  });
}
