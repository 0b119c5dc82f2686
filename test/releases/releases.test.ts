import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { eventually, Stack } from "../support/stack.ts";
import { answersAt, publicNames } from "./observe.ts";
import { recordRelease } from "./record.ts";
import { restoreTables, viewColumns } from "./tables.ts";

const recording = process.env.ONBOOK_TEST_RELEASE;
const releases = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));

if (recording)
  test(`records ${recording}`, { timeout: 300_000 }, () =>
    recordRelease(join(import.meta.dirname, recording)),
  );

function filesOf(version: string) {
  const read = (name: string) => readFileSync(join(import.meta.dirname, version, name));
  return { read, unpack: (name: string) => JSON.parse(gunzipSync(read(`${name}.json.gz`)).toString()) };
}

describe.each(releases)("what %s stored", (version) => {
  const { read, unpack } = filesOf(version);

  async function open(withTables: boolean) {
    const stack = Stack.forTest("embedded");
    writeFileSync(join(stack.data, "log.db"), gunzipSync(read("log.db.gz")));
    if (withTables) await restoreTables(join(stack.data, "tables"), unpack("tables"));
    const up = await stack.start("up", ["--memory-model", "rules"]);
    const answers = unpack("answers");
    await eventually(async () => expect(await answersAt(stack, Object.keys(answers))).toMatchObject(answers));
    return { stack, up };
  }

  test("gives the same answers from its log alone, and no public name is gone", async () => {
    const { stack, up } = await open(false);
    const names = await publicNames(stack);
    await up.stop();
    names.push(...(await viewColumns(join(stack.data, "tables"))));
    const released = read("names.txt").toString().trim().split(/\r?\n/);
    expect(released.filter((name) => !names.includes(name))).toEqual([]);
  });

  test("keeps its tables through the migrations since, with the rows that a rebuild gives", async () => {
    const { stack, up } = await open(true);
    expect(await stack.cli("rebuild", "--verify")).toContain("no differences");
    // Tables that fail to migrate would be rebuilt, with a warning.
    expect(up.stderr).not.toContain("Rebuilding");
  });
});

test("the runs that a plain token opened in 0.1.0 pass to the team that lists it", async () => {
  const { read, unpack } = filesOf("0.1.0");
  // The recording was made without tokens, so one of its runs is given the owner that 0.1.0 wrote for this token.
  const [token, owner] = ["plain-0123456789abcdef", "03af54947e1ebc1f9e379649d2806bec"];
  const stack = Stack.forTest("embedded");
  const tables = unpack("tables");
  tables.runs[0].owner = owner;
  writeFileSync(join(stack.data, "log.db"), gunzipSync(read("log.db.gz")));
  await restoreTables(join(stack.data, "tables"), tables);
  const headers = { "x-onbook-token": "console-0123456789abcdef" };
  await stack.start("up", [
    "--memory-model",
    "rules",
    "--team",
    `old=${token}`,
    "--team-console",
    `old=${headers["x-onbook-token"]}`,
  ]);
  const get = async (path: string) => (await fetch(`${stack.url}/api${path}`, { headers })).json();
  const { id, observed } = tables.runs[0];
  await eventually(async () => expect((await get("/runs")).runs).toMatchObject([{ id, team: "old" }]));
  expect((await get(`/runs/${id}/steps`)).steps).toHaveLength(observed);
});
