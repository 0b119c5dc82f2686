import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openPglite } from "./pglite.ts";
import { scrubPglite } from "./pglite-scrub.ts";

test("deleted rows leave statistics, recycled WAL segments and orphaned files", {
  timeout: 180_000,
}, async () => {
  const folder = mkdtempSync(join(tmpdir(), "onbook-scrub-"));
  const database = await openPglite({ folder });
  onTestFinished(() => database.close().then(() => rmSync(folder, { recursive: true })));
  const holding = (text: string) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
      (name) => statSync(join(folder, name)).isFile() && readFileSync(join(folder, name)).includes(text),
    );
  await database.script("create table notes (text text); insert into notes values ('kept-note')");
  await database.script(
    "insert into notes select 'secret-note' from generate_series(1, 5000); analyze notes",
  );
  await database.script("select pg_switch_wal(); checkpoint");
  const [paths] = await database.query<{ notes: string; statistics: string }>(
    "select pg_relation_filepath('notes') as notes, pg_relation_filepath('pg_statistic') as statistics",
  );
  const orphan = join(dirname(paths.notes), "999999");
  writeFileSync(join(folder, orphan), "secret-note");
  await database.script("delete from notes where text = 'secret-note'");
  expect(holding("secret-note")).toEqual(
    expect.arrayContaining([paths.notes, paths.statistics, orphan, expect.stringContaining("pg_wal")]),
  );

  await scrubPglite(database, folder);
  expect(holding("secret-note")).toEqual([]);
  await database.script("insert into notes values ('later-note')");
  expect(await database.query("select text from notes")).toEqual([
    { text: "kept-note" },
    { text: "later-note" },
  ]);
});
