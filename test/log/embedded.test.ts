import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lessonEvent } from "@onbook/lessons";
import { makeEvent } from "@onbook/schemas";
import { describe, expect, onTestFinished, test } from "vitest";
import { ended, hold, openEmbedded, read, scratch, textsOf, until } from "./support.ts";

describe("the embedded log's file", () => {
  test("finds its events and partition count again", async () => {
    const path = join(scratch(), "new folder", "log.db");
    const first = await openEmbedded(path, 3);
    await first.publish([ended("a", "kept")]);
    await first.close();
    const second = await openEmbedded(path, 1);
    expect(second.partitions).toBe(3);
    expect(await (await read(second, "agent.steps")).caughtUp()).toEqual(["kept"]);
  });

  test("keeps its offsets through an erasure, and erases what is written of the run afterwards", async () => {
    const path = join(scratch(), "log.db");
    const log = await openEmbedded(path, 1);
    const removed = (runId: string, expired: boolean) => makeEvent("RunForgotten", { runId, at: 5, expired });
    await log.publish([ended("a", "secret"), ended("b", "kept"), ended("c", "old")]);
    await log.publish([removed("a", false), removed("c", true)]);
    await log.close();

    const reopened = await openEmbedded(path, 1);
    const { eraser } = reopened;
    const pending = eraser.pending();
    expect(pending.map(({ runId, kind }) => `${runId} ${kind}`).sort()).toEqual(["a forgotten", "c expired"]);
    await eraser.erase(pending);
    await eraser.finish(pending);
    await eraser.dropExpired(6);
    expect([eraser.pending(), await reopened.ends("agent.steps")]).toEqual([[], [5]]);
    const reader = await read(reopened, "agent.steps");
    await reader.caughtUp();
    await reopened.publish([ended("a", "late secret")]);
    await reader.caughtUp();
    const records = reader.batches.flatMap((batch) => batch.records);
    expect(records.map(({ offset, event }) => [offset, event.reason ?? event.type])).toEqual([
      [0, "[forgotten]"],
      [1, "kept"],
      [3, "RunForgotten"],
      [5, "[forgotten]"],
    ]);
  });

  test("erases a withdrawn lesson's text, and keeps it apart from a run with the same id", async () => {
    const log = await openEmbedded(join(scratch(), "log.db"), 1);
    const proposal = (lessonId: string, content: string, runId: string) =>
      lessonEvent("LessonProposed", {
        lessonId,
        at: 1,
        content,
        source: "learned",
        evidence: [{ runId, taskHash: "t", at: 1 }],
      });
    await log.publish([
      proposal("x", "first", "a"),
      proposal("a", "namesake", "b"),
      makeEvent("RunForgotten", { runId: "a", at: 2 }),
      lessonEvent("LessonRetired", { lessonId: "x", at: 3, reason: "withdrawn" }),
      proposal("x", "repeat", "a"),
      proposal("x", "learned again", "c"),
      ended("x", "of the run"),
    ]);
    expect(log.eraser.pending()).toContainEqual({ runId: "x", kind: "lesson" });
    await log.eraser.erase(log.eraser.pending());
    expect(await (await read(log, "memory.lessons")).caughtUp()).toEqual([
      "[forgotten]",
      "namesake",
      "withdrawn",
      "[forgotten]",
      "learned again",
    ]);
    expect(await (await read(log, "agent.steps")).caughtUp()).toContain("of the run");
  });

  test("leaves a file that is not a log as it is", async () => {
    const path = join(scratch(), "notes.txt");
    writeFileSync(path, "my notes");
    await expect(openEmbedded(path)).rejects.toThrow(`Cannot open the log at ${path}`);
    expect(readFileSync(path, "utf8")).toBe("my notes");
  });

  test("passes its leases to another process, and takes them back when that is killed", async () => {
    const path = join(scratch(), "log.db");
    const log = await openEmbedded(path);
    await log.publish([ended("a", "theirs")]);
    const outputs = await read(log, "agent.deliveries");
    const holder = await hold(log, "coach");
    const old = await holder.on(0);
    const script = join(import.meta.dirname, "second-process.ts");
    const child = spawn(process.execPath, ["--import", "tsx", script, path], { env: {}, stdio: "inherit" });
    onTestFinished(() => void child.kill("SIGKILL"));
    await until(() => expect(outputs.texts()).toEqual(["from afar"]));
    await expect(old.commit([], 0)).rejects.toThrow("lost");

    child.kill("SIGKILL");
    const next = await holder.on(0);
    await log.publish([ended("a", "ours")]);
    await until(() => expect(textsOf(next.batches)).toEqual(["ours"]));
  });
});
