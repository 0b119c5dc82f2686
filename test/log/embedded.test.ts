import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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
