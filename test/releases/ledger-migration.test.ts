import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "@onbook/service";
import { readPosition } from "@onbook/store";
import { expect, onTestFinished, test } from "vitest";
import { openTables } from "../gateway/rig.ts";

const MIGRATIONS = join(import.meta.dirname, "../../packages/store/migrations");
const RELEASED = 4;

// The pinned release has no rows from hooks and no open claim, and the log cannot bring those back.
test("what 0.1.0's gateways noted of hooks and claims is kept by the migrations", async () => {
  const database = await openTables();
  onTestFinished(() => database.close());
  const files = readdirSync(MIGRATIONS).sort();
  const apply = async (names: string[]) => {
    for (const name of names) await database.script(readFileSync(join(MIGRATIONS, name), "utf8"));
  };
  await database.script(`drop schema ${database.schema} cascade; create schema ${database.schema}`);
  await apply(files.slice(0, RELEASED));

  const note = (name: string, stepId: string, seconds: number) =>
    database.query("insert into replies values ($1, 'r', $2, null, 0, false, to_timestamp($3))", [
      hashOf("", "r", name),
      stepId,
      seconds,
    ]);
  await note("step s1", "s1", 1);
  for (const name of ["owned", "step s2", "compacted r s2", "failed call-7"]) await note(name, "s2", 2);
  await database.script(`insert into replies values ('reply', 'proxied', 'p1', null, 1, false, now());
    insert into claims values ('review', 'proxied', 'p1')`);
  await apply(files.slice(RELEASED));

  expect(await readPosition(database, { id: "r", owner: null }, "s1")).toMatchObject({
    ...{ hasStep: true, isReported: true, proxiedAt: null },
    newest: {
      ...{ stepId: "s2", at: 2000, compacted: true },
      failedCalls: expect.arrayContaining([hashOf("", "r", "failed call-7")]),
    },
  });
  expect(await database.query("select step_id from reported_steps where not compacted")).toEqual([
    { step_id: "s1" },
  ]);
  expect(await database.query("select handle from replies")).toEqual([{ handle: "reply" }]);
  expect(await database.query("select step_id, review_id from claimed_steps")).toEqual([
    { step_id: "p1", review_id: "review" },
  ]);
});
