import { createContext } from "@onbook/service";
import { dropSchema, insert, openPostgres, schemaFor } from "@onbook/store";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { bulkInsert } from "../../packages/store/src/project/bulk-insert.ts";
import { freshPrefix, services } from "../support/services.ts";

test.skipIf(!services).each([
  ["fails", "select 1 / 0", /division by zero/],
  ["loses the connection", "select pg_terminate_backend(pg_backend_pid())", /terminating connection/],
])(
  "when one of several statements sent together %s, none lands and all can be sent again",
  async (_, fault, cause) => {
    const database = await openPostgres(services.database, schemaFor(freshPrefix()), createContext("silent"));
    onTestFinished(() => dropSchema(database, database.schema).finally(() => database.close()));
    const send = (between) =>
      database.transaction((sql) =>
        Promise.all([
          insert(sql, "forgotten", [{ hash: "a" }]),
          sql.query(between),
          insert(sql, "offsets", [{ topic: "b", partition: 0 }]),
        ]),
      );
    const stored = () => database.query("select hash from forgotten union all select topic from offsets");

    await expect(send(fault)).rejects.toThrow(cause);
    expect(await stored()).toEqual([]);
    await send("select 1");
    expect(await stored()).toEqual([{ hash: "a" }, { hash: "b" }]);
  },
);

test.skipIf(!services)("rows sent as binary arrays are stored as those sent as JSON are", async () => {
  const database = await openPostgres(services.database, schemaFor(freshPrefix()), createContext("silent"));
  onTestFinished(() => dropSchema(database, database.schema).finally(() => database.close()));
  await database.script(`create table as_json (n int, words text, list text[], nested json, amount float8, at timestamptz);
    create table as_arrays (like as_json)`);
  const words = fc.string({ unit: fc.constantFrom(...'a "\\{},\n\0é日😀', "\ud800", "NULL", "\\u0000") });
  const row = fc.record({
    words: fc.option(words),
    list: fc.array(words),
    nested: fc.option(fc.dictionary(words, words)),
    amount: fc.oneof(fc.double({ min: 0 }), fc.constant(Number.NaN)),
    at: fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }),
  });
  const rows = fc.sample(row, { numRuns: 450, seed: 1 }).map((sample, n) => ({ n, ...sample }));
  const columns = {
    int: ["n"],
    "text[]": ["list"],
    json: ["nested"],
    float8: ["amount"],
    timestamptz: ["at"],
  };
  await database.transaction((sql) => bulkInsert(sql, { name: "as_arrays", columns }, rows));
  await insert(database, "as_json", rows);
  const stored = (table: string) => database.query(`select t::text from ${table} t order by n`);
  expect(await stored("as_arrays")).toHaveLength(450);
  expect(await stored("as_arrays")).toEqual(await stored("as_json"));
});
