import { createContext } from "@onbook/service";
import { dropSchema, insert, openPostgres, schemaFor } from "@onbook/store";
import { expect, onTestFinished, test } from "vitest";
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
