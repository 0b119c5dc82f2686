import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Agent, working } from "../gateway/agent.ts";
import { startProvider } from "../support/provider/index.ts";
import { eventually, type Onbook, Stack } from "../support/stack.ts";

const STEP_BYTES = 50_000;

/** `onbook up`, with agents to run through it. */
async function embedded() {
  const [stack, provider] = [Stack.forTest("embedded"), await startProvider(working)];
  onTestFinished(() => provider.stop());
  const runs: string[] = [];
  return {
    stack,
    start: () => stack.start("up", ["--anthropic-upstream", provider.url, "--wait", "never"]),
    /** Runs of two steps each, which throw if a call fails. */
    async work(count: number) {
      for (let left = count; left > 0; left--) {
        const run = `run-${runs.length}`;
        const agent = new Agent("messages", stack.gatewayUrl, { "x-onbook-run": run });
        for (const _ of [1, 2]) await agent.say(randomBytes(STEP_BYTES / 2).toString("hex"));
        runs.push(run);
      }
    },
    /** Every run has both steps, each with a verdict, and the tables equal the log. */
    async expectWhole() {
      await eventually(async () => {
        const found = (await stack.api("/runs?limit=200")).runs.filter((run) => run.steps === 2);
        expect(found.map((run) => run.id).sort()).toEqual([...runs].sort());
      });
      await stack.settled(runs);
      expect(await stack.cli("rebuild", "--verify")).toContain("no differences");
    },
  };
}

/** The same with its data folder on a small file system of its own. */
async function onSmallDisk() {
  const system = await embedded();
  const { stack } = system;
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=120m", "tmpfs", stack.data]);
  onTestFinished(() => void execFileSync("umount", ["--lazy", stack.data]));
  const filler = join(stack.data, "filler");
  return {
    ...system,
    fill(spared = 0) {
      const { bavail, bsize } = statfsSync(stack.data);
      writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - spared)));
    },
    free: () => rmSync(filler),
  };
}

const says = (running: Onbook, words: RegExp) =>
  eventually(() => expect(running.stderr + running.stdout).toMatch(words));

// Linux can limit the size of a running process's files. Every write then fails, as on a full disk.
test.runIf(spawnSync("prlimit", ["--version"]).status === 0)(
  "a disk that takes nothing fails no call, shows in Health, and loses nothing once it has room",
  async () => {
    const { stack, start, work, expectWhole } = await embedded();
    const { child } = await start();
    const limitFiles = (bytes: string) =>
      execFileSync("prlimit", [`--pid=${child.pid}`, `--fsize=${bytes}:`]);
    const problems = async () => (await stack.api("/health")).problems;
    await work(1);
    limitFiles("0");
    await work(3);
    await eventually(async () =>
      expect(await problems()).toContainEqual(expect.objectContaining({ level: "error", code: "disk" })),
    );
    limitFiles("unlimited");
    await expectWhole();
    await eventually(async () => expect(await problems()).toEqual([]));
  },
);

// Mounting needs root, so these run only when asked for.
describe.runIf(process.env.ONBOOK_TEST_MOUNT)("a full disk", { timeout: 240_000 }, () => {
  test("fails no call, is named by the spool and the log, and loses nothing once there is room", async () => {
    const disk = await onSmallDisk();
    const running = await disk.start();
    await disk.work(3);
    await disk.expectWhole();
    disk.fill();
    await disk.work(60);
    await says(running, /Cannot write to \S+spool.*no space left/);
    await says(running, /Cannot publish.*disk is full/);
    disk.free();
    await disk.expectWhole();
    expect(await running.stop()).toBe(0);
  });

  test("under the tables alone is named, and they catch up once there is room", async () => {
    const disk = await onSmallDisk();
    const running = await disk.start();
    // SQLite reuses its write-ahead file, so after this the log has room that the tables lack.
    await disk.work(50);
    await disk.expectWhole();
    disk.fill();
    await disk.work(10);
    await says(running, /Cannot get on with.*No space left/);
    disk.free();
    await disk.expectWhole();
  });

  test.each(["SIGTERM", "SIGKILL"] as const)(
    "after %s stops the next start with one line, and the tables are kept",
    async (signal) => {
      const disk = await onSmallDisk();
      const running = await disk.start();
      await disk.work(5);
      await disk.expectWhole();
      disk.fill();
      await running.stop(signal);
      disk.free();
      disk.fill();
      await expect(disk.start().then((it) => it.stderr)).rejects.toThrow(
        /^onbook: .*(?:disk is full|disk full|no space left)/im,
      );
      disk.free();
      const again = await disk.start();
      await disk.work(1);
      await disk.expectWhole();
      expect(again.stderr).not.toContain("damaged");
    },
  );
});
