import { cpSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { openPglite } from "@onbook/store";
import { expect, inject, onTestFinished, test } from "vitest";
import { command } from "../../infra/build.ts";
import { scratch } from "../gateway/rig.ts";

const OUTGROW_THE_LOG = "select pg_logical_emit_message(true, 'test', repeat('x', 17000000))";

// A full disk does the same to it, but takes root to arrange.
test("embedded tables that could not write their log come back with what was committed", async () => {
  const folder = scratch();
  cpSync(inject("emptyTables"), folder, { recursive: true });
  const database = await openPglite({
    folder,
    worker: pathToFileURL(join(dirname(command), "pglite-worker.js")),
  });
  onTestFinished(() => database.close());
  await database.script("create table notes as select 'committed' as text");

  const [wal, away] = [join(folder, "pg_wal"), join(folder, "away")];
  renameSync(wal, away);
  const writing = database.transaction(async (sql) => {
    await sql.query("insert into notes values ('torn')");
    await sql.query(OUTGROW_THE_LOG);
  });
  await expect(writing).rejects.toThrow(/pg_wal/);
  renameSync(away, wal);
  expect(await database.query("select * from notes")).toEqual([{ text: "committed" }]);
}, 120_000);
