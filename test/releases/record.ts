import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { lessonEvent } from "@onbook/lessons";
import { deadLetter } from "@onbook/log";
import { DEFINITIONS, FLEET, LIVE, makeEvent, TOPICS } from "@onbook/schemas";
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
  const lessons = await teach(stack);
  await holdsEveryType(stack);

  const addresses = ["/runs", "/reminders", "/modes", "/generations", "/dead-letters", "/failures", "/loops"];
  for (const { id } of (await stack.api("/runs")).runs)
    addresses.push(...["", "/steps", "/reviews", "/bank", "/bank?at=2"].map((page) => `/runs/${id}${page}`));
  addresses.push("/runs/imported/bank?generation=again", "/runs/imported/reviews?generation=again");
  addresses.push("/runs/long/digest", ...lessons.map((id) => `/lessons/${id}`));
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
  const fork = { forkedFrom: { runId: "forgotten", stepId: "s2" } };
  await stack.publish([...failingRun(runId, 5, start), ...failingRun("forgotten", 3), outcome]);
  await stack.publish([...failingRun("fork", 2, fork), ...failingRun("long", 70)]);
  await stack.cli("replay", "--into", "again", "--run", runId, "--memory-model", "rules");
  await stack.cli("forget", "forgotten");
  await stack.cli("mode", "shadow", "--label", "team=search");

  const { id: reviewId } = (await stack.api("/reminders")).reminders.find((found) => found.runId === runId);
  const [{ id: entryId }] = (await stack.api(`/runs/${runId}/bank`)).knowledge;
  await stack.api(`/runs/${runId}/reviews/${reviewId}/rating`, { helpful: true, comment: "Right on time." });
  await stack.api(`/runs/${runId}/entries`, { kind: "knowledge", content: "Use ninja. 🥷" });
  await fetch(`${stack.url}/api/runs/${runId}/entries/${entryId}`, { method: "DELETE" });
  await stack.api(`/runs/${runId}/mute`, { muted: true });
  await stack.cli("stop", "fork");
  await stack.cli("stop", "fork", "--undo");
  await stack.cli("stop", "long", "--reason", "It loops.");

  const log = await logOf(stack);
  const refused = {
    offset: 900,
    reason: "it is not in the wire format",
    key: null,
    value: Buffer.from("{}"),
  };
  await log.publish([
    makeEvent("ReminderExpired", { runId, at, reviewId, reason: "stale" }),
    makeEvent("TokenAssigned", { runId: FLEET, at, owner: "0".repeat(32), team: "search" }),
    // Only a model draws lessons and writes digests.
    makeEvent("LessonsDrawn", { runId, at, kind: "rating", subject: reviewId }),
    makeEvent("DigestWritten", {
      runId: "long",
      at,
      generation: LIVE,
      layer: 1,
      firstStep: 1,
      lastStep: 16,
      step: 70,
      content: "make failed at every step.",
    }),
    deadLetter({ topic: "agent.steps", partition: 0 }, refused, "projector", at),
  ]);
  await eventually(async () => {
    expect((await stack.api(`/runs/${runId}/outline`)).operatorEdits).toHaveLength(2);
    expect((await stack.api("/dead-letters")).deadLetters).toHaveLength(1);
  });
}

/** Takes written lessons through each change, and returns their ids. Learned ones go stale, so their answers would not keep. */
async function teach(stack: Stack): Promise<string[]> {
  const when = { tool: "bash", arguments: "rm -rf /" };
  const { id: kept } = await stack.api("/lessons", { content: "Leave / alone.", when, enforce: true });
  const { id: changed } = await stack.api("/lessons", { content: "Build with ninja.", agentKind: "builder" });
  for (const change of ["retire", "approve", "widen"]) await stack.api(`/lessons/${changed}/${change}`, {});
  const about = { lessonId: changed, at: Date.now() };
  const evidence = ["imported", "fork"].map((runId) => ({
    runId,
    stepId: "s2",
    taskHash: runId,
    at: about.at,
  }));
  await (await logOf(stack)).publish([
    lessonEvent("LessonEvidenceAdded", { ...about, evidence }),
    lessonEvent("LessonEvidenceWithdrawn", { ...about, runIds: ["fork"] }),
  ]);
  return [kept, changed];
}

async function holdsEveryType(stack: Stack): Promise<void> {
  const log = await logOf(stack);
  await eventually(async () => {
    const events = await Promise.all(TOPICS.map((topic) => readTopic(log, topic)));
    const types = new Set(events.flat().map(({ type }) => type));
    expect(DEFINITIONS.map(({ type }) => type).filter((type) => !types.has(type))).toEqual([]);
  });
}
