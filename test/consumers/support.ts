import { join } from "node:path";
import type { LogAddress } from "@onbook/client";
import { makeEvent } from "@onbook/schemas";
import { createContext } from "@onbook/service";
import { type Database, dropSchema, openPglite, openPostgres, schemaFor } from "@onbook/store";
import { onTestFinished } from "vitest";
import { kafkaOptions, openEmbedded, openKafka, scratch } from "../log/support.ts";
import { freshPrefix, services } from "../support/services.ts";
import type { Mode } from "../support/stack.ts";

/** A new log, and its address for a consumer. */
export async function newLog(mode: Mode, partitions = 2) {
  if (mode === "embedded") {
    const data = scratch();
    return { log: await openEmbedded(join(data, "log.db"), partitions), address: { data } as LogAddress };
  }
  const options = kafkaOptions({ partitions });
  const { kafka, registry, prefix } = options;
  return { log: await openKafka(options), address: { kafka, registry, prefix } as LogAddress };
}

/** New tables, in Postgres where there is one. */
export async function newTables(): Promise<Database> {
  const database = services
    ? await openPostgres(services.database, schemaFor(freshPrefix()), createContext("silent"))
    : await openPglite();
  onTestFinished(() => dropSchema(database, database.schema).finally(() => database.close()));
  return database;
}

export function reminded(runId: string, step: number, reminder: string, more: object = {}) {
  return makeEvent("ReviewCompleted", {
    ...{
      runId,
      at: 1,
      reviewId: `review-${step}`,
      generation: "live",
      trigger: "failure",
      verdict: "reminded",
    },
    ...{ firstStep: step, lastStep: step, readThrough: step, inputOffset: 0, sequence: 0, latencyMs: 1 },
    ...{ reminder, ...more },
  });
}

export function delivered(runId: string, reviewed: number, step: number) {
  const reviewId = `review-${reviewed}`;
  return makeEvent("ReminderDelivered", {
    runId,
    at: 2,
    reviewId,
    stepId: `s${step}`,
    text: "",
    placement: "stay",
  });
}

export const forgotten = (runId: string) => makeEvent("RunForgotten", { runId, at: 3 });

/** Every row of these tables or views, in a fixed order. */
export async function rowsOf(database: Database, names: string[]) {
  const read = (name: string) => database.query(`select * from ${name} t order by t::text`);
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await read(name)])));
}

export const FINDINGS = ["bi_failures", "bi_run_failures", "bi_loops", "bi_reminder_effects"];
