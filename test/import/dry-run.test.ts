import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { readRuns } from "@onbook/transcripts";
import { describe, expect, test } from "vitest";
import { runs } from "../support/runs.ts";
import { onbook } from "../support/stack.ts";
import { folder, save, session } from "./files.ts";

async function dryRun(args: string[], input?: string | Buffer) {
  const result = await onbook(["import", "--dry-run", "--json", ...args], { input });
  return { ...result, runs: result.stdout && JSON.parse(result.stdout).runs };
}

test("counts a gzipped transcript on standard input, with no running system", async () => {
  const { code, runs } = await dryRun(["-"], gzipSync(session("s", 3)));
  expect({ code, runs }).toEqual({ code: 0, runs: [{ id: "s", parent: null, steps: 3, toolCalls: 3 }] });
});

test("a bad file is named, imports nothing, and does not stop the others", async () => {
  save("good/subagents/agent-1.jsonl", "");
  const cut = save("cut.jsonl", session("cut", 3).slice(0, -20));
  const { code, runs, stderr } = await dryRun([
    cut,
    join(folder, "absent"),
    save("good.jsonl", session("good", 1)),
  ]);
  expect({ code, runs }).toMatchObject({ code: 1, runs: [{ id: "good" }] });
  expect(stderr).toContain(
    `${cut}, line 7: the file ends in the middle of a record. 6 records were read; pass --partial to import them.`,
  );
  expect(stderr).toContain("subagents holds sub-agents; name it to import them too.");
  expect(stderr).toContain("absent: there is no such file or folder.");
  expect(await dryRun([cut, "--partial"])).toMatchObject({
    code: 0,
    runs: [{ id: "cut", steps: 3 }],
    stderr: expect.stringContaining("line 7"),
  });
});

test("--partial goes past a damaged line and names it, and another agent's log is refused even so", async () => {
  const damaged = save(
    "damaged.jsonl",
    session("d", 2).split("\n").with(2, '{"type":"user","mess').join("\n"),
  );
  const droid = save("droid.jsonl", '{"type":"session_start"}\n');
  const { code, runs, stderr } = await dryRun([damaged, droid, "--partial"]);
  expect({ code, runs }).toMatchObject({ code: 1, runs: [{ id: "d", steps: 2 }] });
  expect(stderr).toContain(`skipped ${damaged}, line 3:`);
  expect(stderr).toContain("this is a Droid log, a format that Onbook does not read");
});

test("in a folder, passes over files of other kinds and reports damaged runs", async () => {
  save("mixed/a/run.log", session("a", 1));
  save("mixed/README.md", "# Runs");
  save("mixed/config.json", "{}");
  save("mixed/broken.json", '{"steps": [');
  const { code, runs, stderr } = await dryRun([join(folder, "mixed")]);
  expect({ code, runs }).toMatchObject({ code: 1, runs: [{ id: "a" }] });
  expect(stderr).toContain("broken.json, line 1: the file ends in the middle of a record.");
  expect(stderr).toContain("passed over 2 files with no run");
});

test("keeps apart two runs that claim one id, and counts one run given twice once", async () => {
  const files = [session("s", 2), session("s", 3), session("s", 3, "other")].map((text, n) =>
    save(`same${n}`, text),
  );
  expect((await dryRun(files)).runs).toMatchObject([
    { id: "s", steps: 3 },
    { id: expect.stringMatching(/^s-\w{8}$/), steps: 3 },
  ]);
});

test("streams: a transcript larger than the heap is read", { timeout: 180_000 }, async () => {
  const big = save("big.jsonl", session("big", 500, "x".repeat(200_000)));
  const env = { NODE_OPTIONS: "--max-old-space-size=80" };
  const { stdout } = await onbook(["import", "--dry-run", "--json", big], { env });
  expect(JSON.parse(stdout).runs).toMatchObject([{ steps: 500 }]);
});

describe.skipIf(runs === null)("public runs", () => {
  const manifest = runs === null ? "" : readFileSync(join(runs, "MANIFEST.tsv"), "utf8");
  const rows = manifest.trim().split("\n").slice(1);

  test.each(rows.map((row) => row.split("\t").slice(0, 5)))("%s has its counts", async (file, ...listed) => {
    const counts = { runs: 0, steps: 0, toolCalls: 0, rewards: [] as number[] };
    const embedded = new Set<string>();
    for await (const event of readRuns(join(runs as string, file))) {
      // The list counts a file's own runs, and not the sub-agents inside them.
      if (event.type === "RunStarted" && event.parentRunId && counts.runs > 0) embedded.add(event.runId);
      if (embedded.has(event.runId)) continue;
      if (event.type === "RunStarted") counts.runs += 1;
      if (event.type === "StepActed") counts.steps += 1;
      if (event.type === "StepActed") counts.toolCalls += event.toolCalls.length;
      if (event.type === "OutcomeReported") counts.rewards.push(event.reward);
    }
    // A compaction is not work, and mini-swe-agent's files say that a patch was submitted, not that it passed.
    if (file.includes("acompact")) listed.fill("0", 0, 3);
    if (file.startsWith("mini-swe-agent")) listed[3] = "";
    expect(Object.values(counts).map(String)).toEqual(listed);
  });
});
